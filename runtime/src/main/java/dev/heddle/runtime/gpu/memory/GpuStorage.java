package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.Padding;
import dev.heddle.runtime.backend.Spoilage;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.gpu.order.Uses;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Cells from the start of a buffer, in rows that are padded to whole vectors. Below the back end, views are {@linkplain
 * #placed placed}: their offsets and strides count the padding too.
 */
public final class GpuStorage implements Storage {
    private static final int VECTOR_BYTES = 16;

    /** A vector has as many cells of a wide type as of the narrower ones beside it. */
    private static final int VECTOR_CELLS = 4;

    /** What a warp's request fetches at once. Rows start on such a line where that adds at most one part in 16. */
    private static final int LINE_BYTES = 128;

    private static final int LINE_SHARE = 16;

    private final ElementType type;
    private final long size;
    private final Uses uses;
    private final Spoilage spoilage = new Spoilage();
    private int laterReaders;
    private Padding padding;
    private @Nullable Buffer buffer;
    private volatile @Nullable Wanted wanted;

    /** What a deferred storage is to be. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Wanted(ElementType type, int[] shape, boolean zeroed) {}

    /** Without padding. */
    public GpuStorage(ElementType type, long size, Buffer buffer) {
        this(type, size, Padding.NONE, buffer);
    }

    GpuStorage(ElementType type, long size, Padding padding, @Nullable Buffer buffer) {
        this(type, size, padding, buffer, new Uses());
    }

    private GpuStorage(ElementType type, long size, Padding padding, @Nullable Buffer buffer, Uses uses) {
        this.uses = uses;
        this.type = type;
        this.size = size;
        this.padding = padding;
        this.buffer = buffer;
    }

    /** A grid that has no buffer until it is {@linkplain #supply supplied}. */
    static GpuStorage deferred(Wanted grid, long size) {
        GpuStorage storage = new GpuStorage(grid.type(), size, padding(grid.type(), grid.shape()), null);
        storage.wanted = grid;
        return storage;
    }

    public static GpuStorage of(View view) {
        return (GpuStorage) view.storage();
    }

    /** The channels of a pixel stay dense, and so do rows that would grow by more than half. */
    static Padding padding(ElementType type, int[] shape) {
        int row = shape[shape.length - 1];
        int toVector = -row & (Math.max(VECTOR_CELLS, VECTOR_BYTES / type.bytes()) - 1);
        if (shape.length == 1 || row <= GpuModule.MAX_CHANNELS || toVector == 0 || toVector > row / 2) {
            return Padding.NONE;
        }
        int toLine = -row & (LINE_BYTES / type.bytes() - 1);
        return Padding.ofRows(row, toLine <= row / LINE_SHARE ? toLine : toVector);
    }

    /** Takes a view that the padding suits. */
    public static View placed(View view) {
        Padding padding = of(view).padding;
        return padding.isNone() ? view : padding.placed(view);
    }

    /** Whether a placed view is all of its storage, and laid out as a new grid of its shape, so that the two can trade. */
    public static boolean isAllOf(View placed) {
        GpuStorage storage = of(placed);
        return storage.padding.equals(padding(storage.type, placed.shape()))
                && placed.size() == storage.size
                && withPadding(placed).isContiguous();
    }

    /** A placed view of whole rows together with their padding, and any other as it is. */
    static View withPadding(View placed) {
        Padding padding = of(placed).padding;
        int[] shape = placed.shape();
        if (padding.isNone() || !placed.hasDenseRows() || shape[shape.length - 1] != padding.row()) {
            return placed;
        }
        shape[shape.length - 1] += padding.afterRow();
        return View.dense(placed.storage(), shape).laidOut(placed.offset(), placed.strides());
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public boolean isDeferred() {
        return wanted != null;
    }

    /** Takes over a storage that a call has just allocated, unless another thread has come first. */
    public synchronized void supply(Function<Wanted, GpuStorage> allocation) {
        Wanted grid = wanted;
        if (grid != null) {
            GpuStorage made = allocation.apply(grid);
            buffer = made.buffer;
            uses.write(Objects.requireNonNull(made.uses.lastWrite()));
            wanted = null;
        }
    }

    @Override
    public synchronized void addLaterReaders(int change) {
        laterReaders += change;
    }

    /** Runs an action if only one call has the storage, and keeps others out until it ends. */
    public synchronized void ifAlone(Runnable action) {
        if (laterReaders == 0) {
            action.run();
        }
    }

    /** The memory of a storage without padding, as cells of another type. What uses either uses both. */
    public GpuStorage as(ElementType other) {
        return new GpuStorage(other, size * type.bytes() / other.bytes(), Padding.NONE, buffer(), uses);
    }

    public Uses uses() {
        return uses;
    }

    /** The cells that calls wrote whose failure was found after they had returned. */
    public Spoilage spoilage() {
        return spoilage;
    }

    public Padding padding() {
        return padding;
    }

    public Buffer buffer() {
        return Objects.requireNonNull(buffer);
    }

    /** Trades contents with a storage of the same type and size. Work that is already queued is not affected. */
    public void swap(GpuStorage other) {
        Buffer ownBuffer = buffer;
        Padding ownPadding = padding;
        buffer = other.buffer;
        padding = other.padding;
        other.buffer = ownBuffer;
        other.padding = ownPadding;
    }
}
