package dev.heddle.runtime.format;

import java.util.List;

/**
 * A kernel's C source for the CPU, which is the same for every processor.
 *
 * @param hash of the source. Binaries carry it in their names, so a stale one is never found.
 * @param declined why there is no source, as a clause for the kernel's author; empty if there is one
 * @param cost an estimate of the operations of one element, with one turn of each loop
 * @param scratch the {@code long}s that an entry may use of {@link Argument.Kind#SCRATCH}
 */
public record CpuModule(String hash, String declined, int cost, int scratch, List<Entry> entries) {
    public static final String SOURCE_SUFFIX = ".c";

    /** How many cells before and after a row an entry may load, and then ignore. */
    public static final int OVERRUN = 64;

    /** The most values that one call of {@link Schedule#FOLD_ALONG} folds into one. */
    public static final int LONGEST_FOLD = 1 << 16;

    /** What a descriptor of format 1 stands for. */
    public static final CpuModule OF_FIRST_FORMAT =
            declined("it was compiled by a release of Heddle that had no native code");

    public static CpuModule declined(String reason) {
        return new CpuModule("", reason, 0, 0, List.of());
    }

    /** What an entry does. */
    public enum Schedule {
        /** Computes any box of elements, with every read checked. */
        GENERAL,
        /** Computes a box in which no tap leaves its row or crosses an edge that throws, an element at a time. */
        STRIDED,
        /** Computes a box of dense rows in which no tap crosses an edge that throws, a vector at a time. */
        VECTOR,
        /** Folds each of several runs of neighbouring values into one value. */
        FOLD_ALONG,
        /** Folds several strided sequences side by side. */
        FOLD_ACROSS,
        /** Combines two runs cell by cell. */
        COMBINE,
        /** Writes the running totals of a run. */
        SCAN
    }

    /**
     * A function that the runtime calls.
     *
     * @param lanes the elements of a row that it takes at once
     * @param rows the rows that it takes at once: along the first index of two or three, and the second of four
     * @param arguments its parameters, in order
     */
    public record Entry(Schedule schedule, int lanes, int rows, List<Argument> arguments) {}
}
