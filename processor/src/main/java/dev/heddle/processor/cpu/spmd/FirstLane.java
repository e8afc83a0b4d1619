package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.lowering.Loops.modulo;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The first lane of an {@code int}, as a scalar, and a test on scalars that shows the other lanes to follow the pattern of
 * its {@link Shape}. That is cheaper than comparing vectors.
 */
record FirstLane(Expr value, Expr certain) {
    private static final Const NO_OVERFLOW = Const.of(1 << 30);

    /** For an operation that joins one such operand with a uniform one; nothing if no rule covers it. */
    static Optional<FirstLane> of(Expr operation, Values values, int row) {
        List<Expr> operands = operation.operands();
        if (operands.size() != 2 || operation.type() != Type.INT) {
            return Optional.empty();
        }
        int varying = values.shape(operands.get(0)).isUniform() ? 1 : 0;
        Shape shape = values.shape(operands.get(varying));
        Optional<List<Integer>> pattern = shape.pattern().filter(GridReads::isModest);
        if (pattern.isEmpty() || !values.shape(operands.get(1 - varying)).isUniform()) {
            return Optional.empty();
        }
        Expr other = values.kept(operands.get(1 - varying), row);
        return values.firstLane(operands.get(varying), row).flatMap(first -> {
            Expr least = add(first.value(), Const.of(Collections.min(pattern.get())));
            Expr most = add(first.value(), Const.of(Collections.max(pattern.get())));
            Expr ordered = atMost(least, most);
            boolean keepsPattern = values.shape(operation).pattern().equals(pattern);
            if (operation instanceof Expr.Call call && keepsPattern) {
                return switch (call.function()) {
                    case MIN -> Optional.of(first.where(and(ordered, atMost(most, other))));
                    case MAX -> Optional.of(first.where(and(ordered, atLeast(least, other))));
                    default -> Optional.empty();
                };
            }
            if (!(operation instanceof Expr.Binary binary)) {
                return Optional.empty();
            }
            if (binary.op() == BinaryOp.REMAINDER && varying == 0 && keepsPattern) {
                return Optional.of(first.where(and(within(least, NO_OVERFLOW), less(most, other))));
            }
            Expr scalar =
                    binary.withOperands(varying == 0 ? List.of(first.value(), other) : List.of(other, first.value()));
            if (binary.op() == BinaryOp.ADD || binary.op() == BinaryOp.SUBTRACT) {
                return Optional.of(new FirstLane(scalar, first.certain()));
            }
            int divisor = divisor(binary);
            if (divisor < 1
                    || divisor > pattern.get().size()
                    || shape.samples().stream().anyMatch(sample -> sample.asInt() < 0)) {
                return Optional.empty();
            }
            Expr inPhase = equal(
                    modulo(first.value(), Const.of(divisor)),
                    Const.of(shape.samples().get(0).asInt() % divisor));
            return Optional.of(new FirstLane(scalar, first.certain()).where(and(within(least, NO_OVERFLOW), inPhase)));
        });
    }

    /** The constant by which it divides a value that is not negative, or else 0. */
    private static int divisor(Expr.Binary binary) {
        if (!(binary.right() instanceof Const constant)) {
            return 0;
        }
        return switch (binary.op()) {
            case DIVIDE -> constant.asInt();
            case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> 1 << constant.asInt();
            default -> 0;
        };
    }

    private FirstLane where(Expr condition) {
        return new FirstLane(value, and(certain, condition));
    }
}
