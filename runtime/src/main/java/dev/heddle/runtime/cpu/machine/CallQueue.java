package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.cpu.binary.Bridge;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.spi.cpu.KernelFault;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's calls of native code, which cross into it together. While they run their arrays are pinned, and on JDK 17
 * that holds up every collection, so the queue is emptied whenever it has a millisecond or so of work.
 */
public final class CallQueue {
    /** In operations, roughly. */
    public static final long MOST_WORK = 1 << 22;

    /** The memory that starts with a {@link FailureReport}, whose sites count from {@link #firstSite}. */
    public static final int FAILURE = 0;

    private static final int FIRST_SITE = 1;

    private static final int LINE_BYTES = 64;

    private long[] program = new long[256];
    private int end = Bridge.FIRST_CALL;
    private @Nullable Object[] memories = new Object[8];
    private int memoryCount = 1;
    private long work;
    private boolean holding;
    private int earlierSites;
    private long[] scratch = new long[0];

    /** Negative until it is looked up, which is once a launch, since the collector may have moved the array. */
    private int scratchOffset = -1;

    /** Has the calls from now on report each site as so many more, where those of several kernels are queued together. */
    public void countSitesFrom(int first) {
        earlierSites = first;
    }

    /** The argument that the sites of a call count from. */
    public int firstSite() {
        return FIRST_SITE + earlierSites;
    }

    /** Starts a call, whose arguments follow. */
    public void begin(long entry, int arguments, long operations) {
        if (work + operations > MOST_WORK) {
            flush();
        }
        work += operations;
        if (end + 2 + arguments > program.length) {
            program = Arrays.copyOf(program, 2 * (end + 2 + arguments));
        }
        add(entry);
        add(arguments);
    }

    public void add(long argument) {
        program[end++] = argument;
    }

    /** The argument that stands for a primitive array. One that is null must not be touched. */
    public int memory(@Nullable Object array) {
        if (array == null) {
            return FAILURE;
        }
        for (int number = 1; number < memoryCount; number++) {
            if (memories[number] == array) {
                return number;
            }
        }
        if (memoryCount == memories.length) {
            memories = Arrays.copyOf(memories, 2 * memoryCount);
        }
        memories[memoryCount] = array;
        return memoryCount++;
    }

    /** Takes the scratch memory ahead of the calls, and so before the first write. */
    public void reserveScratch(int longs) {
        if (scratch.length < longs) {
            scratch = (long[]) Heap.array(ElementType.LONG, longs);
            scratchOffset = -1;
        }
    }

    /** The argument for this thread's scratch memory. */
    public int scratch(int longs) {
        reserveScratch(longs);
        return memory(scratch);
    }

    /** The argument that aligns it, which follows that one. */
    public int scratchOffset() {
        if (scratchOffset < 0) {
            scratchOffset = (-Bridge.addressBits(scratch) & (LINE_BYTES - 1)) / Long.BYTES;
        }
        return scratchOffset;
    }

    /**
     * Runs the calls.
     *
     * @throws KernelFault where Java would throw
     */
    public void flush() {
        if (end == Bridge.FIRST_CALL) {
            return;
        }
        try {
            memories[FAILURE] = program;
            Bridge.run(memories, memoryCount, end);
            if (program[0] != 0) {
                throw new KernelFault(FailureReport.read(word(0) - FIRST_SITE, this::word));
            }
        } finally {
            clear();
        }
    }

    /** Runs the calls, unless it is {@linkplain #hold holding} them. */
    public void finish() {
        if (!holding) {
            flush();
        }
    }

    /** Lets calls wait for others until {@link #release}. Meanwhile only native code may touch what they use. */
    public void hold() {
        holding = true;
    }

    public void release() {
        holding = false;
        flush();
    }

    /** Forgets the calls, and the arrays that they hold on to. */
    void reset() {
        holding = false;
        earlierSites = 0;
        scratchOffset = -1;
        clear();
    }

    /** Every platform with native code is little-endian. */
    private int word(int number) {
        return (int) (program[number / 2] >> (Integer.SIZE * (number % 2)));
    }

    private void clear() {
        Arrays.fill(memories, 1, memoryCount, null);
        Arrays.fill(program, 0, Bridge.FIRST_CALL, 0);
        end = Bridge.FIRST_CALL;
        memoryCount = 1;
        work = 0;
    }
}
