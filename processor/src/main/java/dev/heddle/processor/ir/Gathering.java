package dev.heddle.processor.ir;

import java.util.List;

/** What becomes of a kernel's elements. Indices are named by their position. */
public sealed interface Gathering {
    /** How many of the body's first results name a cell of the output. */
    default int coordinates() {
        return 0;
    }

    /** The scalars that differ from element to element. */
    default List<Var> carried() {
        return List.of();
    }

    /**
     * Each element is a cell of the output.
     *
     * @param interleaved whether the results are meant to lie side by side in one grid
     */
    record Stencil(boolean interleaved) implements Gathering {
        public Stencil() {
            this(false);
        }
    }

    /**
     * The same, with the elements of each line in turn.
     *
     * @param carried among the kernel's scalars, one for each result. A line's first element gets the arguments in them, and
     *     any other the results of the one before.
     */
    record Sweep(int along, boolean reverse, List<Var> carried) implements Gathering {}

    /** The body's one result is a {@code byte}: 1 if the element's index is kept, and else 0. */
    record Filter() implements Gathering {}

    /** A gathering that merges elements with an operator. */
    sealed interface Combining extends Gathering {
        Operator operator();

        Combining withOperator(Operator operator);
    }

    /**
     * Folds the given indices, last first. Along each, n > 1 values split at the largest power of two below n.
     *
     * @param along in ascending order
     */
    record Reduce(Operator operator, List<Integer> along) implements Combining {
        @Override
        public Reduce withOperator(Operator operator) {
            return new Reduce(operator, along);
        }
    }

    /**
     * Running totals. The total of the first n values cuts them into aligned power-of-two blocks, largest first, folds
     * each as a reduction does, and combines the blocks left to right.
     */
    record Scan(Operator operator, int along, boolean exclusive) implements Combining {
        @Override
        public Scan withOperator(Operator operator) {
            return new Scan(operator, along, exclusive);
        }
    }

    /** The body's first result is an {@code int} bin, and the rest are merged into it. A count merges {@code 1L}. */
    record Histogram(Operator operator) implements Combining {
        @Override
        public Histogram withOperator(Operator operator) {
            return new Histogram(operator);
        }

        @Override
        public int coordinates() {
            return 1;
        }
    }

    /** The body's first result is an {@code int} position, and the rest are stored there together. */
    record Scatter() implements Gathering {
        @Override
        public int coordinates() {
            return 1;
        }
    }

    /**
     * A scatter with an operator or several coordinates. The body's first results are those {@code int}s, and the rest are
     * merged into their cell, element after element in index order.
     *
     * @param stores whether the kernel names no operator, so that this one only returns its right operand
     */
    record Merge(Operator operator, int coordinates, boolean stores) implements Combining {
        @Override
        public Merge withOperator(Operator operator) {
            return new Merge(operator, coordinates, stores);
        }
    }
}
