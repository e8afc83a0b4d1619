package dev.heddle.processor.ir.loop;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** A value that only a GPU thread has. It describes its parts through the methods of {@link Expr}. */
public sealed interface LoopExpr extends Expr.Extension {
    /** What a thread can ask about its place. */
    enum Place implements LoopExpr {
        /** Its number in its block. */
        THREAD,
        /** Its block's number in the launch. */
        BLOCK,
        /** Whether a block that has started keeps running while another waits for it. */
        BLOCKS_MAY_WAIT;

        @Override
        public Type type() {
            return this == BLOCKS_MAY_WAIT ? Type.BOOLEAN : Type.INT;
        }
    }

    /** A value that the host passes. */
    final class Uniform implements LoopExpr, Ambient {
        private final String name;
        private final Type type;

        public Uniform(String name, Type type) {
            this.name = name;
            this.type = type;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Type type() {
            return type;
        }
    }

    /**
     * Integer arithmetic that is known not to overflow, nor to shift too far. Native compilers can fold it into
     * addresses, which Java's wrapping arithmetic forbids.
     */
    record Bounded(BinaryOp op, Expr left, Expr right) implements LoopExpr {
        @Override
        public Type type() {
            return left.type();
        }

        public Bounded {
            if (!left.type().isIntOrLong() || op.isComparison() || !op.accepts(left.type(), right.type())) {
                throw new IllegalArgumentException(op + " cannot take " + left.type() + " and " + right.type());
            }
        }

        @Override
        public List<Expr> operands() {
            return List.of(left, right);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Bounded(op, operands.get(0), operands.get(1));
        }
    }

    /** An {@code int} that is not negative, as a {@code long}. It multiplies in fewer instructions than a cast. */
    record Widened(Expr operand) implements LoopExpr {
        @Override
        public Type type() {
            return Type.LONG;
        }

        @Override
        public List<Expr> operands() {
            return List.of(operand);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Widened(operands.get(0));
        }
    }

    /** A quotient, remainder or comparison of two {@code int}s taken as unsigned. */
    record Unsigned(BinaryOp op, Expr left, Expr right) implements LoopExpr {
        public Unsigned {
            if (left.type() != Type.INT || right.type() != Type.INT) {
                throw new IllegalArgumentException(op + " cannot take " + left.type() + " and " + right.type());
            }
        }

        @Override
        public Type type() {
            return op.isComparison() ? Type.BOOLEAN : Type.INT;
        }

        @Override
        public List<Expr> operands() {
            return List.of(left, right);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Unsigned(op, operands.get(0), operands.get(1));
        }
    }
}
