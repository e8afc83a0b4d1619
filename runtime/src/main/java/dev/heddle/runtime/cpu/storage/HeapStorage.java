package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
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
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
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

    private static final Contents RELEASED = new Contents(new Object[0], 1, 0, Padding.NONE);

    /** Stand for cells that have no memory yet. */
    private static final Contents DEFERRED = new Contents(new Object[0], 1, 0, Padding.NONE);

    private static final Contents DEFERRED_ZEROS = new Contents(new Object[0], 1, 0, Padding.NONE);

    private final ElementType type;
    private final int[] shape;
    private final int chunkLimit;
    private final long size;
    /** A call may replace them with equal ones while others read, so each reader looks once. */
    private volatile Contents contents;

    /** The view that the last launch had, and the contents that suited it. */
    private @Nullable Placed last;

    private int laterReaders;

    private record Placed(View view, Contents contents, HeapView cells) {}

    /**
     * The arrays, and where the cells lie in them.
     *
     * @param chunkCells the places in each, padding included
     * @param lead the unused cells at the start of each
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Contents(Object[] chunks, long chunkCells, int lead, Padding padding) {
        /** Takes a view of places. */
        Gather gather(View placed) {
            long[] strides = new long[placed.rank()];
            for (int axis = 0; axis < strides.length; axis++) {
                strides[axis] = placed.stride(axis);
            }
            return new Gather(chunks, chunkCells, lead, placed.offset(), placed.shape(), strides);
        }

        boolean isOneArray() {
            return chunkCells == Long.MAX_VALUE;
        }
    }

    public HeapStorage(ElementType type, int[] shape, int chunkLimit) {
        this(type, shape, chunkLimit, DEFERRED);
        allocate();
    }

    private HeapStorage(ElementType type, int[] shape, int chunkLimit, Contents contents) {
        this.type = type;
        this.shape = shape.clone();
        this.chunkLimit = chunkLimit;
        this.size = new Box(new int[shape.length], shape).size();
        this.contents = contents;
        if (size > Runtime.getRuntime().maxMemory() / type.bytes()
                || shape[shape.length - 1] > Integer.MAX_VALUE - 64) {
            throw noRoom(shape, null);
        }
    }

    /** One that takes its memory when it is first {@linkplain #admit admitted}. */
    public static HeapStorage deferred(ElementType type, int[] shape, int chunkLimit, boolean zeroed) {
        return new HeapStorage(type, shape, chunkLimit, zeroed ? DEFERRED_ZEROS : DEFERRED);
    }

    public HeapStorage deferredTwin() {
        return deferred(type, shape, chunkLimit, false);
    }

    private synchronized void allocate() {
        int row = Math.max(1, shape[shape.length - 1]);
        Padding wanted = CachePadding.of(type, shape);
        try {
            if (isDeferred()) {
                contents = wanted.place(size) <= chunkLimit
                        ? inOneArray(wanted)
                        : size <= chunkLimit
                                ? inOneArray(Padding.NONE)
                                : inChunks((long) row * Math.max(1, chunkLimit / row));
            }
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
        Object array = Heap.array(type, room + perLine + places + CpuModule.OVERRUN);
        Bridge.adviseHugePages(array, bytes);
        int lead = room + (bytes < ALIGNED_BYTES ? 0 : CacheLines.lead(type, array));
        return new Contents(new Object[] {array}, Long.MAX_VALUE, lead, padding);
    }

    private Contents inChunks(long chunkCells) {
        Object[] chunks = new Object[(int) Runs.divideUp(size, chunkCells)];
        int lead = CacheLines.lead(type);
        for (int i = 0; i < chunks.length; i++) {
            chunks[i] = Heap.array(type, lead + (int) Math.min(chunkCells, size - i * chunkCells));
        }
        return new Contents(chunks, chunkCells, lead, Padding.NONE);
    }

    /**
     * Readies a view's storage for it. This may move the cells, so it comes before any {@link HeapView} of a call.
     *
     * <p>A view that padding does not suit has it removed. Rows that the collector has moved off their cache
     * lines go back onto them, which costs no more than that move did.
     */
    public static void admit(View view) {
        HeapStorage storage = (HeapStorage) view.storage();
        if (storage.isDeferred()) {
            storage.allocate();
        }
        if (!storage.suits(view, storage.contents)) {
            storage.pack();
        }
        realign(view);
    }

    /** Moves a storage's cells back onto their cache lines, if it has any and the caller has it to itself. */
    public static void realign(View view) {
        HeapStorage storage = (HeapStorage) view.storage();
        Contents now = storage.contents;
        if (storage.size * storage.type.bytes() >= ALIGNED_BYTES
                && !storage.isDeferred()
                && now.isOneArray()
                && Bridge.isLoaded()
                && storage.alignedLead(now) != now.lead) {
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

    public int[] shape() {
        return shape.clone();
    }

    public boolean isLike(HeapStorage other) {
        return type == other.type && Arrays.equals(shape, other.shape);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean isDeferred() {
        return contents == DEFERRED || contents == DEFERRED_ZEROS;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isDeferredZeros() {
        return contents == DEFERRED_ZEROS;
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

    /** Gives each storage the contents of the one that it is mapped to. */
    public static void permute(Map<HeapStorage, HeapStorage> sources) {
        Map<HeapStorage, Contents> next = new HashMap<>();
        sources.forEach((storage, source) -> {
            if (!storage.equals(source)) {
                next.put(storage, source.contents);
            }
        });
        next.forEach(HeapStorage::replace);
    }

    /** Gives up its memory, if it has any, as a grid of its own. */
    public Optional<View> detach() {
        HeapStorage taker = deferredTwin();
        swap(taker);
        return taker.isDeferred() ? Optional.empty() : Optional.of(View.dense(taker, shape));
    }

    /** Lets the arrays be collected while the closed grid is still referred to. */
    public void release() {
        replace(RELEASED);
    }

    @Override
    public synchronized void addLaterReaders(int change) {
        laterReaders += change;
    }

    Contents contents() {
        return contents;
    }

    @SuppressWarnings("ReferenceEquality")
    HeapView placed(View view) {
        Placed known = last;
        Contents now = contents;
        if (known == null || known.view != view || known.contents != now) {
            known = new Placed(view, now, new HeapView(view, now));
            last = known;
        }
        return known.cells;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean suits(View view, Contents now) {
        Placed known = last;
        return (known != null && known.view == view && known.contents == now)
                || now.padding.suits(view)
                || view.isEmpty();
    }

    private void replace(Contents next) {
        contents = next;
        last = null;
    }

    /** In place, unless other calls are reading the cells where they are. */
    private synchronized void pack() {
        Contents from = contents;
        if (from.padding.isNone()) {
            return;
        }
        Contents to = laterReaders > 0
                ? inOneArray(Padding.NONE)
                : new Contents(from.chunks, from.chunkCells, from.lead, Padding.NONE);
        int row = (int) from.padding.row();
        for (long cell = 0; cell < size; cell += row) {
            System.arraycopy(
                    from.chunks[0],
                    from.lead + (int) from.padding.place(cell),
                    to.chunks[0],
                    to.lead + (int) cell,
                    row);
        }
        replace(to);
    }

    private int alignedLead(Contents now) {
        return (now.lead & -CacheLines.cells(type)) + CacheLines.lead(type, now.chunks[0]);
    }

    private synchronized void align() {
        Contents from = contents;
        if (laterReaders > 0) {
            return;
        }
        Contents to = new Contents(from.chunks, from.chunkCells, alignedLead(from), from.padding);
        Object array = from.chunks[0];
        int places = (int) from.padding.place(size);
        for (int left = places, piece; left > 0; left -= piece) {
            piece = Math.min(left, MOVED_AT_ONCE);
            int first = to.lead > from.lead ? left - piece : places - left;
            System.arraycopy(array, from.lead + first, array, to.lead + first, piece);
        }
        replace(to);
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
