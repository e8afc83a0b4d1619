package dev.heddle.runtime.format;

import java.util.List;

/**
 * A kernel's C source for the CPU, which is the same for every processor.
 *
 * @param hash of the source. Binaries carry it in their names, so a stale one is never found.
 * @param declined why there is no source, as a clause for the kernel's author; empty if there is one
 * @param scratch the {@code long}s that an entry may use of {@link Argument.Kind#SCRATCH}
 */
public record CpuModule(String hash, String declined, Element element, int scratch, List<Entry> entries) {
    public static final String SOURCE_SUFFIX = ".c";

    /** How many cells before and after a row an entry may load, and then ignore. */
    public static final int OVERRUN = 64;

    /** The most values that one call of {@link Schedule#FOLD_ALONG} folds into one. */
    public static final int LONGEST_FOLD = 1 << 16;

    /** What a descriptor of format 1 stands for. */
    public static final CpuModule OF_FIRST_FORMAT =
            declined("it was compiled by a release of Heddle that had no native code", new Element(0, false, false));

    public static CpuModule declined(String reason, Element element) {
        return new CpuModule("", reason, element, 0, List.of());
    }

    /**
     * What one element does, in either form.
     *
     * @param operations as many as it takes at worst, with one turn of each loop
     * @param joinsRows whether only its taps tell the last two indices apart, and those stay in their column
     */
    public record Element(int operations, boolean loops, boolean joinsRows) {}

    /** What an entry does. */
    public enum Schedule {
        /** Computes any box of elements, with every read checked. */
        GENERAL,
        /** Computes a box in which no tap leaves its row or crosses an edge that throws, an element at a time. */
        STRIDED,
        /**
         * Computes a box of dense rows in which no tap crosses an edge that throws, a vector at a time. Rows of interleaved
         * components are dense as a whole, with the {@link Slicing#spacing} between the cells of each.
         */
        VECTOR,
        /** Computes any box, a vector of a row at a time. */
        MASKED,
        /** Computes any box, a vector of a column at a time. */
        MASKED_ACROSS,
        /** Computes a box of a sweep along dense rows in which no tap crosses an edge, with a row in each lane. */
        TRANSPOSED,
        /** Computes and folds any box of a reduction, a vector of totals at a time. */
        MASKED_FOLD,
        /** Folds each of several runs of neighbouring values into one value. */
        FOLD_ALONG,
        /** The same for a run of elements, whose constant components it does not read. */
        FOLD_ELEMENTS,
        /** Folds several strided sequences side by side. */
        FOLD_ACROSS,
        /** Combines two runs cell by cell. */
        COMBINE,
        /** Merges a run of a scatter's elements into its outputs. */
        MERGE,
        /** The same where the cells are beyond the caches, or many elements fall outside them. */
        MERGE_SIFTED,
        /** Writes the running totals of a run. */
        SCAN
    }

    /** The elements that an entry takes at once: lanes along one index, in rows along another. An index may be -1 for none. */
    public record Gang(int laneIndex, int lanes, int rowIndex, int rows) {}

    /**
     * What a gang typically costs, in scalar instructions.
     *
     * @param strided where the arrays' rows are not dense
     */
    public record Cost(int dense, int strided) {}

    /**
     * A function that the runtime calls.
     *
     * @param arguments its parameters, in order
     */
    public record Entry(Schedule schedule, Gang gang, Cost cost, List<Argument> arguments) {}
}
