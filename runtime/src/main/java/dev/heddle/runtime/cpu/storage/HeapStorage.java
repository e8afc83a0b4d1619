package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Padding;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.binary.Bridge;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Primitives;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A grid's cells in primitive arrays on the heap, where Java code and native code both reach them. There is one array,
 * unless the grid is too large for it. It has room at both ends for the loads that overrun a row.
 */
public final class HeapStorage implements Storage {
    /** Smaller grids are not worth a look at their address. */
    private static final long ALIGNED_BYTES = 1 << 13;

    /** Arrays of this size may all start on a page, so each is shifted by a few more lines than the last. */
    private static final long STAGGERED_BYTES = 1 << 19;

    /** A collection has to wait for a copy to end. */
    private static final int MOVED_AT_ONCE = 1 << 18;

    private static final int STAGGER_LINES = 9;
    private static final AtomicInteger STAGGERED = new AtomicInteger();

    private final ElementType type;
    private final long size;
    private Contents contents;

    /** The view that the last launch had, which the contents suit. Null if they have changed since. */
    private @Nullable Placed last;

    private record Placed(View view, HeapView cells) {}

    /**
     * The arrays, and where the cells lie in them.
     *
     * @param chunkCells the places in each, padding included
     * @param lead the unused cells at the start of each
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Contents(Object[] chunks, long chunkCells, int lead, Padding padding) {}

    public HeapStorage(ElementType type, int[] shape, int chunkLimit) {
        this.type = type;
        this.size = new Box(new int[shape.length], shape).size();
        int row = Math.max(1, shape[shape.length - 1]);
        if (size > Runtime.getRuntime().maxMemory() / type.bytes() || row > Integer.MAX_VALUE - 64) {
            throw noRoom(shape, null);
        }
        Padding wanted = CachePadding.of(type, shape);
        try {
            contents = wanted.place(size) <= chunkLimit
                    ? inOneArray(wanted)
                    : size <= chunkLimit
                            ? inOneArray(Padding.NONE)
                            : inChunks((long) row * Math.max(1, chunkLimit / row));
        } catch (OutOfMemoryError e) {
            throw noRoom(shape, e);
        }
    }

    private Contents inOneArray(Padding padding) {
        int places = (int) padding.place(size);
        int perLine = CacheLines.cells(type);
        long bytes = (long) places * type.bytes();
        int room = CpuModule.OVERRUN
                + (bytes < STAGGERED_BYTES
                        ? 0
                        : Math.floorMod(STAGGERED.getAndIncrement(), 7) * STAGGER_LINES * perLine);
        Object array = Primitives.newArray(type, room + perLine + places + CpuModule.OVERRUN);
        Bridge.adviseHugePages(array, bytes);
        int lead = room + (bytes < ALIGNED_BYTES ? 0 : CacheLines.lead(type, array));
        return new Contents(new Object[] {array}, Long.MAX_VALUE, lead, padding);
    }

    private Contents inChunks(long chunkCells) {
        Object[] chunks = new Object[(int) Runs.divideUp(size, chunkCells)];
        int lead = CacheLines.lead(type);
        for (int i = 0; i < chunks.length; i++) {
            chunks[i] = Primitives.newArray(type, lead + (int) Math.min(chunkCells, size - i * chunkCells));
        }
        return new Contents(chunks, chunkCells, lead, Padding.NONE);
    }

    /**
     * Readies a view's storage for it. This may move the cells, so it comes before any {@link HeapView} of a call.
     *
     * <p>A view that padding does not suit  has it removed. Rows that the collector has moved off their cache
     * lines go back onto them, which costs no more than that move did.
     */
    public static void admit(View view) {
        HeapStorage storage = (HeapStorage) view.storage();
        if (!storage.isLast(view) && !storage.contents.padding.suits(view) && !view.isEmpty()) {
            storage.pack();
        }
        if (storage.size * storage.type.bytes() >= ALIGNED_BYTES && storage.isOneArray() && Bridge.isLoaded()) {
            storage.align();
        }
    }

    /** Whether a view has every cell of its storage, in order. */
    public static boolean isAllOf(View view) {
        return view.isContiguous() && view.size() == view.storage().size();
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long size() {
        return size;
    }

    public long firstCell() {
        return Primitives.get(type, contents.chunks[0], contents.lead);
    }

    /** Trades contents with a storage of the same type and size. */
    public void swap(HeapStorage other) {
        Contents own = contents;
        replace(other.contents);
        other.replace(own);
    }

    /** Lets the arrays be collected while the closed grid is still referred to. */
    public void release() {
        replace(new Contents(new Object[0], 1, 0, Padding.NONE));
    }

    boolean isOneArray() {
        return contents.chunkCells == Long.MAX_VALUE;
    }

    long chunkCells() {
        return contents.chunkCells;
    }

    Padding padding() {
        return contents.padding;
    }

    /** Takes a view of places. */
    Gather gather(View placed) {
        long[] strides = new long[placed.rank()];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = placed.stride(axis);
        }
        return new Gather(
                contents.chunks, contents.chunkCells, contents.lead, placed.offset(), placed.shape(), strides);
    }

    HeapView placed(View view) {
        Placed known = last;
        if (known == null || known.view != view) {
            known = new Placed(view, new HeapView(view));
            last = known;
        }
        return known.cells;
    }

    private boolean isLast(View view) {
        return last != null && last.view == view;
    }

    private void replace(Contents next) {
        contents = next;
        last = null;
    }

    private void pack() {
        Padding padding = contents.padding;
        Object array = contents.chunks[0];
        for (long cell = 0; cell < size; cell += padding.row()) {
            System.arraycopy(array, contents.lead + (int) padding.place(cell), array, contents.lead + (int) cell, (int)
                    padding.row());
        }
        replace(new Contents(contents.chunks, contents.chunkCells, contents.lead, Padding.NONE));
    }

    private void align() {
        Object array = contents.chunks[0];
        int lead = (contents.lead & -CacheLines.cells(type)) + CacheLines.lead(type, array);
        if (lead != contents.lead) {
            int places = (int) contents.padding.place(size);
            for (int left = places, piece; left > 0; left -= piece) {
                piece = Math.min(left, MOVED_AT_ONCE);
                int first = lead > contents.lead ? left - piece : places - left;
                System.arraycopy(array, contents.lead + first, array, lead + first, piece);
            }
            replace(new Contents(contents.chunks, contents.chunkCells, lead, contents.padding));
        }
    }

    private DeviceMemoryException noRoom(int[] shape, @Nullable OutOfMemoryError cause) {
        return new DeviceMemoryException(
                "No room for a grid of " + type + " " + Arrays.toString(shape) + " of "
                        + BigInteger.valueOf(size).multiply(BigInteger.valueOf(type.bytes()))
                        + " bytes: the Java heap holds at most "
                        + Runtime.getRuntime().maxMemory()
                        + " bytes (see -Xmx), and a row at most 2^31 - 65 cells",
                cause);
    }
}
