package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.passes.analysis.Definitions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The part of {@link Algebra} that gives floats and doubles. Java has most of {@code Math} only for doubles, which would
 * halve a vector's lanes and slow a GPU far more, so work on widened floats is done in floats where that gives the same
 * bits.
 */
final class FloatAlgebra {
    private static final Set<Intrinsic> NEVER_ROUND =
            EnumSet.of(Intrinsic.ABS, Intrinsic.MIN, Intrinsic.MAX, Intrinsic.FLOOR, Intrinsic.CEIL, Intrinsic.RINT);

    private final Definitions definitions;
    private final boolean fastMath;

    FloatAlgebra(Definitions definitions, boolean fastMath) {
        this.definitions = definitions;
        this.fastMath = fastMath;
    }

    Expr simplify(Expr operation) {
        if (operation instanceof Expr.Binary binary) {
            return binary(binary);
        } else if (operation instanceof Expr.Cast cast && cast.operand().type() == Type.DOUBLE) {
            Expr wide = definitions.of(cast.operand());
            return mayRoundOnce(wide) ? inFloats(wide).orElse(cast) : cast;
        } else if (operation instanceof Expr.Call call) {
            List<Expr> operands = call.operands();
            if (call.function() == Intrinsic.POW && operands.get(1).equals(Exprs.like(call, 2))) {
                // The JVM, too, multiplies.
                return Exprs.multiply(operands.get(0), operands.get(0));
            } else if (call.type() == Type.DOUBLE && NEVER_ROUND.contains(call.function())) {
                return inFloats(call)
                        .map(narrow -> Exprs.cast(Type.DOUBLE, narrow))
                        .orElse(call);
            }
        }
        return operation;
    }

    private Expr binary(Expr.Binary binary) {
        if (binary.op() == BinaryOp.ADD && addsNothing(binary.left(), 1)) {
            return binary.right();
        } else if ((binary.op() == BinaryOp.ADD && addsNothing(binary.right(), 1))
                || (binary.op() == BinaryOp.SUBTRACT && addsNothing(binary.right(), -1))) {
            return binary.left();
        } else if (binary.op() == BinaryOp.DIVIDE && binary.right() instanceof Const divisor) {
            Const reciprocal = Arithmetic.binary(BinaryOp.DIVIDE, Exprs.like(divisor, 1), divisor);
            if (isNormal(divisor) && isNormal(reciprocal) && (fastMath || isPowerOfTwo(Arithmetic.number(divisor)))) {
                return Exprs.multiply(binary.left(), reciprocal);
            }
        }
        return binary;
    }

    /** Adding +0 turns -0 into +0, so only adding -0 does nothing. */
    private boolean addsNothing(Expr term, int sign) {
        if (!(term instanceof Const constant)) {
            return false;
        }
        double added = sign * Arithmetic.number(constant);
        return added == 0 && (fastMath || Math.copySign(1, added) < 0);
    }

    private static boolean isNormal(Const value) {
        double size = Math.abs(Arithmetic.number(value));
        return Double.isFinite(size) && size >= (value.type() == Type.FLOAT ? Float.MIN_NORMAL : Double.MIN_NORMAL);
    }

    private static boolean isPowerOfTwo(double value) {
        return Math.abs(value) == Math.scalb(1.0, Math.getExponent(value));
    }

    /** A double has over twice a float's digits, so for these operations rounding twice equals rounding once. */
    private boolean mayRoundOnce(Expr operation) {
        return operation instanceof Expr.Binary
                || operation instanceof Expr.Unary
                || (operation instanceof Expr.Call call
                        && (call.function() == Intrinsic.SQRT
                                || (fastMath && call.function().isTranscendental())));
    }

    /** The same operation on floats, if each of its operands is exactly a float. */
    private Optional<Expr> inFloats(Expr operation) {
        List<Expr> operands = new ArrayList<>();
        for (Expr operand : operation.operands()) {
            if (definitions.of(operand) instanceof Expr.Cast widened
                    && widened.operand().type() == Type.FLOAT) {
                operands.add(widened.operand());
            } else if (operand instanceof Const constant && (float) constant.asDouble() == constant.asDouble()) {
                operands.add(Arithmetic.cast(Type.FLOAT, constant));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(operation.withOperands(operands));
    }
}
