package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.shiftRightUnsigned;
import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.ONE;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.LoopExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Operations on vectors, including those that processors have only for scalars. None traps, whatever a lane holds. */
public final class LaneOperations {
    private LaneOperations() {}

    /** The vector of the lanes' own numbers. */
    public static Expr ramp(Type type, int lanes) {
        return pack(lanes, lane -> new Const(type, lane));
    }

    public static Expr permute(Builder code, Expr first, Expr second, int lanes, IntUnaryOperator pick) {
        return code.let(
                "",
                new LoopExpr.Permute(
                        first,
                        second,
                        IntStream.range(0, lanes).map(pick).boxed().toList()));
    }

    /** A vector whose lanes are those with the picked numbers, in some vectors of its own size that are laid end to end. */
    public static Expr picked(Builder code, List<? extends Expr> vectors, IntUnaryOperator pick) {
        int lanes = vectors.get(0).lanes();
        Expr result = vectors.get(0);
        for (int next = 1; next < vectors.size(); next++) {
            int source = next;
            result = permute(code, result, vectors.get(source), lanes, lane -> {
                int number = pick.applyAsInt(lane);
                return number / lanes == source
                        ? lanes + number % lanes
                        : source == 1 && number < lanes ? number : lane;
            });
        }
        return result;
    }

    /** Takes as many vectors as each has lanes, a power of two. Each round zips the first half of them with the second. */
    public static List<Expr> transpose(Builder code, List<? extends Expr> vectors) {
        int side = vectors.size();
        List<Expr> current = List.copyOf(vectors);
        for (int round = 1; round < side; round *= 2) {
            List<Expr> zipped = new ArrayList<>();
            for (int i = 0; i < side; i++) {
                int first = i % 2 * side / 2;
                zipped.add(permute(
                        code,
                        current.get(i / 2),
                        current.get(i / 2 + side / 2),
                        side,
                        lane -> first + lane / 2 + lane % 2 * side));
            }
            current = zipped;
        }
        return current;
    }

    static Expr constants(List<Integer> values) {
        return pack(values.size(), lane -> Const.of(values.get(lane)));
    }

    static Expr pack(int lanes, IntFunction<Expr> scalar) {
        return new LoopExpr.Pack(IntStream.range(0, lanes).mapToObj(scalar).toList());
    }

    /** One lane of a number. A scalar serves every lane. */
    static Expr lane(Expr value, int lane) {
        return value.lanes() == 1 ? value : new LoopExpr.Permute(value, value, List.of(lane));
    }

    static Expr any(Expr mask) {
        return mask.lanes() == 1 ? mask : new LoopExpr.Any(mask);
    }

    /** Whether a condition holds in every active lane, of which there is one at least. */
    static Expr holds(Expr condition, Expr active) {
        return condition.lanes() == 1 ? condition : not(any(and(active, not(condition))));
    }

    /** Whether it is one of the floating-point remainders, which are loops. */
    public static boolean isRemainder(Expr operation) {
        return (operation instanceof Expr.Call call && call.function() == Intrinsic.IEEE_REMAINDER)
                || (operation instanceof Expr.Binary binary
                        && binary.op() == BinaryOp.REMAINDER
                        && binary.type().isFloating());
    }

    /** The operation in terms of those that vectors have. */
    public static Expr legalise(Builder code, Expr operation) {
        if (operation.lanes() == 1) {
            return operation;
        } else if (isRemainder(operation)) {
            Expr left = code.share("dividend", operation.operands().get(0));
            Expr right = code.share("divisor", operation.operands().get(1));
            return pack(
                    operation.lanes(), lane -> operation.withOperands(List.of(lane(left, lane), lane(right, lane))));
        } else if (operation instanceof Expr.Call call) {
            Expr operand = call.operands().get(0);
            return switch (call.function()) {
                case BIT_COUNT -> bitCount(code, operand);
                case TRAILING_ZEROS -> bitCount(code, and(not(operand), subtract(operand, like(operand, 1))));
                case LEADING_ZEROS -> bitCount(code, not(smeared(code, operand)));
                default -> operation;
            };
        }
        return operation;
    }

    /** Sums neighbouring bits, pairs and nibbles, and then all bytes. Clang knows this form. */
    private static Expr bitCount(Builder code, Expr operand) {
        Expr bits = code.share("bits", operand);
        Expr pairs = code.let("", subtract(bits, and(shiftRightUnsigned(bits, ONE), everyByte(bits, 0x55))));
        Expr nibbles = code.let(
                "",
                add(
                        and(pairs, everyByte(bits, 0x33)),
                        and(shiftRightUnsigned(pairs, Const.of(2)), everyByte(bits, 0x33))));
        Expr bytes = code.let("", and(add(nibbles, shiftRightUnsigned(nibbles, Const.of(4))), everyByte(bits, 0x0f)));
        return cast(
                Type.INT,
                shiftRightUnsigned(
                        multiply(bytes, everyByte(bits, 1)),
                        Const.of(Byte.SIZE * (bits.type().bytes() - 1))));
    }

    /** With every bit set that lies below the highest. */
    private static Expr smeared(Builder code, Expr operand) {
        Expr bits = code.share("bits", operand);
        for (int distance = 1; distance < Byte.SIZE * bits.type().bytes(); distance *= 2) {
            bits = code.let("", or(bits, shiftRightUnsigned(bits, Const.of(distance))));
        }
        return bits;
    }

    private static Const everyByte(Expr sized, long value) {
        return like(sized, value * 0x0101010101010101L);
    }
}
