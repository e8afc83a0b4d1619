package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.CacheLines;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Primitives;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A grid's cells in primitive arrays on the heap. There is one, unless the grid is too large for it. */
public final class HeapStorage implements Storage {
    private final ElementType type;
    private final long size;
    private Object[] chunks;
    private long chunkCells;

    public HeapStorage(ElementType type, int[] shape, int chunkLimit) {
        this.type = type;
        this.size = new Box(new int[shape.length], shape).size();
        int row = Math.max(1, shape[shape.length - 1]);
        chunkCells = (long) row * Math.max(1, chunkLimit / row);
        if (size > Runtime.getRuntime().maxMemory() / type.bytes() || row > Integer.MAX_VALUE - 64) {
            throw noRoom(shape, null);
        }
        try {
            chunks = new Object[(int) Math.max(1, (size + chunkCells - 1) / chunkCells)];
            for (int i = 0; i < chunks.length; i++) {
                chunks[i] = Primitives.newArray(type, lead() + (int) Math.min(chunkCells, size - i * chunkCells));
            }
        } catch (OutOfMemoryError e) {
            release();
            throw noRoom(shape, e);
        }
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long size() {
        return size;
    }

    long chunkCells() {
        return chunkCells;
    }

    public long firstCell() {
        return Primitives.get(type, chunks[0], lead());
    }

    Gather gather(View view) {
        long[] strides = new long[view.rank()];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = view.stride(axis);
        }
        return new Gather(chunks, chunkCells, lead(), view.offset(), view.shape(), strides);
    }

    /** Whether a view has every cell of its storage, in order. */
    public static boolean isAllOf(View view) {
        return view.isContiguous() && view.size() == view.storage().size();
    }

    /** Trades contents with a storage of the same type and size. */
    public void swap(HeapStorage other) {
        Object[] ownChunks = chunks;
        long ownChunkCells = chunkCells;
        chunks = other.chunks;
        chunkCells = other.chunkCells;
        other.chunks = ownChunks;
        other.chunkCells = ownChunkCells;
    }

    /** Lets the arrays be collected while the closed grid is still referred to. */
    public void release() {
        chunks = new Object[0];
    }

    private int lead() {
        return CacheLines.lead(type);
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
