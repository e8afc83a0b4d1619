package dev.heddle.processor.passes.footprint;

import dev.heddle.runtime.format.Footprint.Op;
import dev.heddle.runtime.format.Footprint.Term;
import org.jspecify.annotations.Nullable;

/** A number that a body has computed. It is equal only to itself, so a condition on it says nothing of another. */
abstract sealed class Symbol {
    /** Bounds the recursion over a symbol, and what a call has to evaluate. */
    private static final int MAX_DEPTH = 100;

    static Symbol any() {
        return leaf(Op.ANY, 0, 0);
    }

    static Symbol constant(int value) {
        return leaf(Op.CONSTANT, value, 0);
    }

    static Symbol real(double value) {
        long bits = Double.doubleToRawLongBits(value);
        return leaf(Op.REAL_CONSTANT, (int) (bits >> Integer.SIZE), (int) bits);
    }

    static Symbol between(long least, long most) {
        return of(Op.AT_MOST, of(Op.AT_LEAST, any(), constant((int) least)), constant((int) most));
    }

    static Symbol leaf(Op op, int position, int axis) {
        return new Leaf(new Term(op, position, axis));
    }

    static Symbol of(Op op, Symbol operand) {
        return of(op, operand, operand);
    }

    static Symbol of(Op op, Symbol left, Symbol right) {
        return Math.max(left.depth(), right.depth()) < MAX_DEPTH ? new Operation(op, left, right) : any();
    }

    int depth() {
        return 0;
    }

    /** Whether it is sure to be the same for all elements and turns. */
    abstract boolean isUniform();

    static final class Leaf extends Symbol {
        final Term term;

        private Leaf(Term term) {
            this.term = term;
        }

        @Override
        boolean isUniform() {
            return term.op() != Op.ANY && term.op() != Op.INDEX;
        }
    }

    static final class Operation extends Symbol {
        final Op op;
        final Symbol left;
        final Symbol right;
        private final int depth;
        private final boolean uniform;

        private Operation(Op op, Symbol left, Symbol right) {
            this.op = op;
            this.left = left;
            this.right = right;
            depth = 1 + Math.max(left.depth(), right.depth());
            uniform = op != Op.EITHER && left.isUniform() && right.isUniform();
        }

        @Override
        boolean isUniform() {
            return uniform;
        }

        @Override
        int depth() {
            return depth;
        }
    }

    /** A variable that a loop changes, as it is at the start of a turn. */
    static final class Counter extends Symbol {
        /** Loops are numbered in the order in which they start. */
        final int loop;

        final Symbol first;

        /** At the start of the next turn; null if there is none. */
        @Nullable
        Symbol next;

        Counter(int loop, Symbol first) {
            this.loop = loop;
            this.first = first;
        }

        @Override
        boolean isUniform() {
            return false;
        }

        @Override
        int depth() {
            return 1 + first.depth();
        }
    }
}
