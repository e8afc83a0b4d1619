package dev.heddle.runtime.cpu.binary;

import dev.heddle.runtime.format.FailureReport;

/** The JVM's way into kernels' machine code. Its native methods, in {@code bridge.c}, work once it is loaded. */
public final class Bridge {
    /** Where a program's calls start. */
    public static final int FIRST_CALL = FailureReport.WORDS / 2;

    private Bridge() {}

    /**
     * Pins arrays and runs a program of calls on them.
     *
     * <p>{@code memories[0]} is the program, a {@code long[]}. It starts with a {@link FailureReport}, and the cells
     * up to {@code end} are calls: an entry's address, a number n, and n arguments. They run in order, until one leaves
     * cell 0 other than zero. An entry gets its arguments, the base address of each memory, and a function that lets the
     * collector run and then updates those addresses.
     *
     * @param memories primitive arrays, which may repeat, or nulls
     * @param count how many of them to pin
     */
    public static native void run(Object[] memories, int count, int end);

    /** The address of a primitive array's cell 0 modulo 4096, until the collector moves it. */
    public static native int addressBits(Object array);

    /**
     * Asks Linux to back an array with huge pages. This never starts a compiler, and does nothing without a bridge.
     *
     * @param array a large primitive array that is all zeros and that no other thread has yet
     * @param bytes its size
     */
    public static void adviseHugePages(Object array, long bytes) {
        if (HugePages.worthAskingFor(bytes) && BridgeLoader.loadIfBuilt()) {
            replaceZerosWithHugePages(array, bytes);
        }
    }

    public static boolean isLoaded() {
        return BridgeLoader.isLoaded();
    }

    /** A bit for each instruction set that the processor and the operating system support. */
    static native int instructionSets();

    static native boolean pinsInPlace(Object array);

    private static native void replaceZerosWithHugePages(Object array, long bytes);
}
