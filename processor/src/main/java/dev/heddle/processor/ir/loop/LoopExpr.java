package dev.heddle.processor.ir.loop;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** A value that only a schedule has. It describes its parts through the methods of {@link Expr}. */
public sealed interface LoopExpr extends Expr.Extension {
    /** Names every node, so that whatever implements it cannot miss a new one. */
    interface Visitor<R> {
        R visit(Place place);

        R visit(Uniform uniform);

        R visit(Bounded bounded);

        R visit(Pack pack);

        R visit(Permute permute);

        R visit(Any any);

        R visit(Widened widened);

        R visit(Displaced displaced);

        R visit(Fresh fresh);

        R visit(Unsigned unsigned);
    }

    <R> R accept(LoopExpr.Visitor<R> visitor);

    /** What a thread can ask about its place. */
    enum Place implements LoopExpr {
        /** Its number in its block. */
        THREAD,
        /** Its block's number in the launch. */
        BLOCK,
        /** Whether a block that has started keeps running while another waits for it. */
        BLOCKS_MAY_WAIT,
        /** Whether a block's threads are a GPU's, and not the turns of loops on a processor that stands in for one. */
        ON_GPU,

        /** Whether it runs on a CPU that has a register for a whole vector, and 32 of them. */
        WIDE_REGISTERS;

        @Override
        public Type type() {
            return this == THREAD || this == BLOCK ? Type.INT : Type.BOOLEAN;
        }

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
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

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * Integer arithmetic that is known not to overflow, nor to shift too far. Native compilers can fold it into
     * addresses, which Java's wrapping arithmetic forbids. Vectors have it on the narrow types too, comparisons included.
     */
    record Bounded(BinaryOp op, Expr left, Expr right) implements LoopExpr {
        @Override
        public Type type() {
            return op.isComparison() ? Type.BOOLEAN : left.type();
        }

        public Bounded {
            Type first = left.type();
            Type second = right.type();
            Type type = first.isIntOrLong() || Math.max(left.lanes(), right.lanes()) == 1 ? first : first.promoted();
            if (!type.isIntOrLong() || !op.accepts(type, first == second ? type : second)) {
                throw new IllegalArgumentException(op + " cannot take " + first + " and " + second);
            }
        }

        @Override
        public int lanes() {
            return Math.max(left.lanes(), right.lanes());
        }

        @Override
        public List<Expr> operands() {
            return List.of(left, right);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Bounded(op, operands.get(0), operands.get(1));
        }

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A vector of scalars. */
    record Pack(List<Expr> operands) implements LoopExpr {
        @Override
        public Type type() {
            return operands.get(0).type();
        }

        @Override
        public int lanes() {
            return operands.size();
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Pack(operands);
        }

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Lanes of two vectors of one type, numbered from the first's on into the second's. One lane is a scalar. */
    record Permute(Expr first, Expr second, List<Integer> picks) implements LoopExpr {
        @Override
        public Type type() {
            return first.type();
        }

        @Override
        public int lanes() {
            return picks.size();
        }

        public int sourceLanes() {
            return Math.max(first.lanes(), second.lanes());
        }

        @Override
        public List<Expr> operands() {
            return List.of(first, second);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Permute(operands.get(0), operands.get(1), picks);
        }

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Whether some lane of a vector of integers or booleans has a bit set. */
    record Any(Expr operand) implements LoopExpr {
        @Override
        public Type type() {
            return Type.BOOLEAN;
        }

        @Override
        public int lanes() {
            return 1;
        }

        @Override
        public List<Expr> operands() {
            return List.of(operand);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Any(operands.get(0));
        }

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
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

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * The number of a cell, as that of another cell and the distance from there. An access forms the other's address
     * first, so that those with one base share it.
     */
    record Displaced(Expr base, Expr distance) implements LoopExpr {
        @Override
        public Type type() {
            return base.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(base, distance);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Displaced(operands.get(0), operands.get(1));
        }

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * An {@code int} or {@code long} that a native compiler must take as new each time. What is derived from it in a rare branch then
     * stays there, and holds no register throughout the loop around it.
     */
    record Fresh(Expr operand) implements LoopExpr {
        @Override
        public Type type() {
            return operand.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(operand);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Fresh(operands.get(0));
        }

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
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

        @Override
        public <R> R accept(LoopExpr.Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }
}
