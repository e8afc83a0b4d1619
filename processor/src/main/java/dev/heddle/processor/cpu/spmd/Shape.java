package dev.heddle.processor.cpu.spmd;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a value changes from lane to lane.
 *
 * @param samples its values for the lanes of two neighbouring vectors of typical elements, where it follows a pattern
 */
record Shape(Kind kind, List<Const> samples) {
    /** From the most that can be known to the least. */
    enum Kind {
        /** The same in all active lanes. */
        UNIFORM,
        /** Certain to grow by one step with each lane, so the first lane's value stands for all. */
        AFFINE,
        /** Likely to repeat the samples' pattern, as {@code x / 2} or a clamped {@code x + 1} does. Code must test it. */
        LIKELY,
        VARYING
    }

    static final Shape UNIFORM = new Shape(Kind.UNIFORM, List.of());
    static final Shape VARYING = new Shape(Kind.VARYING, List.of());

    /** A whole number of vectors from 0, and far enough from it for an offset to leave it positive. */
    private static final int TYPICAL_INDEX = 128;

    /** Stands for an extent, from which an index is subtracted. */
    private static final Const TYPICAL_LAST = Const.of(1023);

    /** That of the index along which the lanes lie. */
    static Shape ofIndex(int lanes) {
        return new Shape(
                Kind.AFFINE,
                IntStream.range(0, 2 * lanes)
                        .mapToObj(lane -> Const.of(TYPICAL_INDEX + lane))
                        .toList());
    }

    /** That of an operation whose operands have these shapes. */
    static Shape of(Expr operation, List<Shape> operands) {
        if (operands.stream().allMatch(Shape::isUniform)) {
            return UNIFORM;
        }
        if (operation instanceof Expr.Call call
                && (call.function() == Intrinsic.MIN || call.function() == Intrinsic.MAX)) {
            return operands.get(0).or(operands.get(1)).guessed();
        }
        Shape sampled = sampled(operation, operands);
        if (sampled.kind != Kind.VARYING) {
            return sampled;
        } else if (operation instanceof Expr.Select && operation.type() == Type.INT) {
            Shape either = operands.get(1).or(operands.get(2));
            return operands.get(0).isUniform() ? either : either.guessed();
        }
        boolean wrapsIndex = operation instanceof Expr.Binary binary
                && (binary.op() == BinaryOp.REMAINDER || binary.op() == BinaryOp.AND)
                && binary.type() == Type.INT
                && operands.get(1).isUniform();
        return wrapsIndex ? operands.get(0).guessed() : VARYING;
    }

    boolean isUniform() {
        return kind == Kind.UNIFORM;
    }

    /** Whether it has to be kept as a vector. */
    boolean isVector() {
        return kind == Kind.LIKELY || kind == Kind.VARYING;
    }

    /** That of a value which is sometimes like this and sometimes like the other. */
    Shape or(Shape other) {
        if (isUniform() != other.isUniform()) {
            return (isUniform() ? other : this).guessed();
        } else if (!distances().equals(other.distances())) {
            return VARYING;
        }
        return kind == other.kind ? this : guessed();
    }

    /** That of a value of which some lanes may be replaced. */
    Shape guessed() {
        return samples.isEmpty() ? VARYING : new Shape(Kind.LIKELY, samples);
    }

    /** How far each lane's value lies from the first's, if that is the same for every vector. */
    Optional<List<Integer>> pattern() {
        List<Integer> distances = distances();
        int lanes = distances.size() / 2;
        boolean repeats = IntStream.range(0, lanes)
                .allMatch(lane -> distances.get(lanes + lane) - distances.get(lanes) == distances.get(lane));
        return lanes > 0 && repeats ? Optional.of(distances.subList(0, lanes)) : Optional.empty();
    }

    private List<Integer> distances() {
        return samples.stream()
                .map(sample -> sample.asInt() - samples.get(0).asInt())
                .toList();
    }

    /** Does the operation on the samples, if every operand has some, is a constant, or only shifts the others. */
    private static Shape sampled(Expr operation, List<Shape> operands) {
        if (operation instanceof Expr.Extension || (operation.type() != Type.INT && operation.type() != Type.BOOLEAN)) {
            return VARYING;
        }
        int count =
                operands.stream().mapToInt(shape -> shape.samples.size()).max().orElse(0);
        List<List<Const>> columns = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            Optional<Const> same = operands.get(i).isUniform() ? typical(operation, i) : Optional.empty();
            columns.add(same.map(value -> Collections.nCopies(count, value)).orElse(operands.get(i).samples));
        }
        if (columns.stream().anyMatch(List::isEmpty)) {
            return VARYING;
        }
        List<Const> samples = IntStream.range(0, count)
                .mapToObj(lane -> (Const) Folding.fold(operation.withOperands(
                        columns.stream().<Expr>map(column -> column.get(lane)).toList())))
                .toList();
        if (!isLinear(operation) || operands.stream().anyMatch(Shape::isVector)) {
            return new Shape(Kind.LIKELY, samples);
        }
        return samples.get(0).equals(samples.get(1)) ? UNIFORM : new Shape(Kind.AFFINE, samples);
    }

    private static Optional<Const> typical(Expr operation, int operand) {
        if (operation.operands().get(operand) instanceof Const constant) {
            return Optional.of(constant);
        } else if (operation instanceof Expr.Binary sum
                && (sum.op() == BinaryOp.ADD || sum.op() == BinaryOp.SUBTRACT)) {
            return Optional.of(sum.op() == BinaryOp.SUBTRACT && operand == 0 ? TYPICAL_LAST : Const.of(0));
        }
        return Optional.empty();
    }

    /** Whether equal steps in its operands give equal steps in its value, overflow or not. */
    private static boolean isLinear(Expr operation) {
        if (operation instanceof Expr.Binary binary) {
            return switch (binary.op()) {
                case ADD, SUBTRACT -> true;
                case MULTIPLY -> binary.left() instanceof Const || binary.right() instanceof Const;
                case SHIFT_LEFT -> binary.right() instanceof Const;
                default -> false;
            };
        }
        return operation instanceof Expr.Unary && operation.type() == Type.INT;
    }
}
