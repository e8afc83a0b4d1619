package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Staging;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The device's word for its first failure, followed by the results of a whole reduction, so that one copy fetches both.
 * The word is 0, or a number that names both the kernel and the site.
 */
public final class Status {
    /** Every result takes more than this among a launch's arguments, so those run out first. */
    private static final int BYTES = Arguments.MAX_BYTES;

    private record Place(Buffer buffer, Staging copy) {}

    private final Context context;
    private final DeviceMemory memory;
    private final TreeMap<Integer, CompiledKernel> byFirstSite = new TreeMap<>();
    private @Nullable Place place;
    private int nextSite = 1;
    private boolean unchecked;

    public Status(Context context, DeviceMemory memory) {
        this.context = context;
        this.memory = memory;
    }

    /** Reserves numbers for a kernel's sites, and gives the first. */
    int register(CompiledKernel kernel) {
        int first = nextSite;
        byFirstSite.put(first, kernel);
        nextSite += Math.max(1, kernel.descriptor().sites().size());
        return first;
    }

    /** The word, for a launch that may write it. */
    Buffer failureWord() {
        Buffer buffer = place().buffer();
        unchecked = true;
        return buffer;
    }

    public List<@Nullable View> resultCells(List<ElementType> types) {
        List<@Nullable View> cells = new ArrayList<>();
        for (ElementType type : types) {
            int size = BYTES / type.bytes();
            int cell = offset(cells.size()) / type.bytes();
            cells.add(View.dense(new GpuStorage(type, size, place().buffer()), size)
                    .slice(0, cell, cell + 1, 1));
        }
        return cells;
    }

    /** Waits for what was written to {@link #resultCells}, unless a kernel has failed. */
    public long[] awaitResults(List<ElementType> types) {
        ByteBuffer bytes = fetch(offset(types.size()));
        long[] bits = new long[types.size()];
        Arrays.setAll(bits, i -> switch (types.get(i)) {
            case BOOLEAN, BYTE -> bytes.get(offset(i));
            case SHORT -> bytes.getShort(offset(i));
            case CHAR -> bytes.getChar(offset(i));
            case INT, FLOAT -> bytes.getInt(offset(i));
            case LONG, DOUBLE -> bytes.getLong(offset(i));
        });
        return bits;
    }

    /** Waits for the kernels that may have failed, and throws the first failure among them, once. */
    public void throwFailure() {
        if (unchecked) {
            fetch(Integer.BYTES);
        }
    }

    private ByteBuffer fetch(int length) {
        Place where = place();
        where.copy().download(where.buffer(), 0, length);
        ByteBuffer bytes = where.copy().await();
        unchecked = false;
        int failure = bytes.getInt(0);
        if (failure != 0) {
            context.fill(where.buffer(), 0, Integer.BYTES, Integer.BYTES, 0);
            Map.Entry<Integer, CompiledKernel> kernel = Objects.requireNonNull(byFirstSite.floorEntry(failure));
            throw kernel.getValue().failure(failure - kernel.getKey());
        }
        return bytes;
    }

    private Place place() {
        if (place == null) {
            Buffer buffer = memory.allocate(BYTES);
            context.fill(buffer, 0, BYTES, Integer.BYTES, 0);
            place = new Place(buffer, context.staging(BYTES));
        }
        return place;
    }

    private static int offset(int result) {
        return Long.BYTES * (1 + result);
    }
}
