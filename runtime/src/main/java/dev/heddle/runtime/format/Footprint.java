package dev.heddle.runtime.format;

import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.KernelDescriptor.Tap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a kernel works out the subscripts of its arrays, with all that depends on cells left out. The runtime evaluates it
 * on the ranges of a call's indices, and so learns which cells the call can read.
 *
 * @param terms each after those that it uses
 * @param reads of the array parameters, taps included
 */
public record Footprint(List<Term> terms, List<Read> reads) {
    public Footprint {
        for (int position = 0; position < terms.size(); position++) {
            Term term = terms.get(position);
            if (!term.op.isLeaf() && Math.max(term.left, term.right) >= position) {
                throw new IllegalArgumentException("term " + position + " uses a later one");
            }
        }
        for (Read read : reads) {
            if (read.subscripts.stream().anyMatch(term -> term >= terms.size())) {
                throw new IllegalArgumentException("a read uses a term that it lacks");
            }
        }
    }

    /**
     * A term is a set of {@code int}s, or of {@code double}s. Arithmetic is Java's, on any member of each operand, and an
     * operation on one operand has it twice.
     */
    public enum Op {
        /** Every {@code int}. */
        ANY,
        CONSTANT,
        /** The {@code double} with the high bits {@code left} and the low bits {@code right}. */
        REAL_CONSTANT,
        INDEX,
        SCALAR,
        /** Of the array {@code left}, along the axis {@code right}. */
        LENGTH,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        AND,
        SHIFT_LEFT,
        SHIFT_RIGHT,
        SHIFT_RIGHT_UNSIGNED,
        MIN,
        MAX,
        /** The members of both operands. */
        EITHER,
        /** The left operand, where a condition has shown that it is no greater than the right. */
        AT_MOST,
        AT_LEAST,
        /** The left operand, for the elements that give the right one any member. */
        WHEN,
        /**
         * What a loop's counter is after a turn. The left operand is a guess at all its values, and the right what a
         * turn makes of those. It is the right operand if that bears the guess out, and otherwise every {@code int}.
         */
        INVARIANT,
        TO_REAL,
        REAL_ADD,
        REAL_SUBTRACT,
        REAL_MULTIPLY,
        REAL_DIVIDE,
        REAL_EITHER,
        FLOOR,
        CEIL,
        /** Rounds to the nearest {@code float}. That makes any of the four operations on doubles the one on floats. */
        TO_FLOAT,
        /** Truncates. What is too large gives every {@code int}, so a cast by way of {@code long} is this too. */
        TO_INT;

        /** Whether it takes or gives real numbers. {@link #ANY} is never its operand. */
        public boolean isReal() {
            return compareTo(TO_REAL) >= 0;
        }

        public boolean isLeaf() {
            return compareTo(LENGTH) <= 0;
        }
    }

    /** The operands are positions of terms. A leaf has its value, or the position of its parameter, on the left. */
    public record Term(Op op, int left, int right) {}

    /**
     * A term for each axis of an array.
     *
     * @param place of the first such read, for the profiler. Format 1 has none.
     */
    public record Read(int array, List<Integer> subscripts, Optional<Place> place) {}

    public boolean readsOwnCell(int array) {
        for (Read read : reads) {
            if (read.array == array && isAtOwnCell(read)) {
                return true;
            }
        }
        return false;
    }

    /** Whether each subscript of a read is the index of its axis. */
    public boolean isAtOwnCell(Read read) {
        for (int axis = 0; axis < read.subscripts.size(); axis++) {
            if (!isIndex(read.subscripts.get(axis), axis)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a term is a bare index, under any conditions. */
    public boolean isIndex(int position, int index) {
        Term term = terms.get(position);
        while (term.op == Op.AT_MOST || term.op == Op.AT_LEAST) {
            term = terms.get(term.left);
        }
        return term.op == Op.INDEX && term.left == index;
    }

    /** Gives equal terms one position. */
    public static final class Builder {
        private final List<Term> terms = new ArrayList<>();
        private final Map<Term, Integer> positions = new HashMap<>();
        private final Map<Read, Read> reads = new LinkedHashMap<>();

        public int term(Op op, int left, int right) {
            return positions.computeIfAbsent(new Term(op, left, right), term -> {
                terms.add(term);
                return terms.size() - 1;
            });
        }

        public int any() {
            return term(Op.ANY, 0, 0);
        }

        public int constant(int value) {
            return term(Op.CONSTANT, value, 0);
        }

        public int subscript(Subscript subscript) {
            int index = term(Op.INDEX, subscript.index(), 0);
            return subscript.offset() == 0 ? index : term(Op.ADD, index, constant(subscript.offset()));
        }

        public void add(Tap tap, Optional<Place> place) {
            add(new Read(
                    tap.array(), tap.subscripts().stream().map(this::subscript).toList(), place));
        }

        public void add(Read read) {
            reads.putIfAbsent(new Read(read.array, read.subscripts, Optional.empty()), read);
        }

        public Footprint build() {
            return new Footprint(List.copyOf(terms), List.copyOf(reads.values()));
        }
    }
}
