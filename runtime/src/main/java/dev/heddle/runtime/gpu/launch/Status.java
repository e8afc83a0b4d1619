package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.backend.Windows;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Staging;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The device's {@link FailureReport}, followed by the results of a whole reduction, so that one copy fetches both. The
 * report's first word is 0, or a number that names the kernel, its windows and the site.
 */
public final class Status {
    /** Every result takes more than this among a launch's arguments, so those run out first. */
    private static final int BYTES = Arguments.MAX_BYTES;

    private static final int REPORT_BYTES = FailureReport.WORDS * Integer.BYTES;

    /** Numbers from here on stand for launches on windows, and last until the next wait. */
    private static final int FIRST_WINDOWED = 1 << 30;

    private record Place(Buffer buffer, Staging copy) {}

    private record Source(CompiledKernel kernel, Windows windows) {}

    private final Context context;
    private final DeviceMemory memory;
    private final TreeMap<Integer, Source> byFirstSite = new TreeMap<>();
    private final Map<Source, Integer> windowed = new HashMap<>();
    private @Nullable Place place;
    private int nextSite = 1;
    private int nextWindowed = FIRST_WINDOWED;
    private boolean unchecked;

    public Status(Context context, DeviceMemory memory) {
        this.context = context;
        this.memory = memory;
    }

    /** Reserves numbers for a kernel's sites, and gives the first. */
    int register(CompiledKernel kernel) {
        int first = nextSite;
        nextSite += reserve(first, new Source(kernel, Windows.NONE));
        return first;
    }

    /** The first number for a launch, given the one that its kernel has registered. */
    int firstSite(Launch launch, int registered) {
        if (launch.windows().equals(Windows.NONE) || launch.descriptor().sites().isEmpty()) {
            return registered;
        }
        return windowed.computeIfAbsent(new Source(launch.kernel(), launch.windows()), source -> {
            int first = nextWindowed;
            nextWindowed += reserve(first, source);
            return first;
        });
    }

    private int reserve(int first, Source source) {
        byFirstSite.put(first, source);
        return Math.max(1, source.kernel().descriptor().sites().size());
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
            fetch(REPORT_BYTES);
        }
    }

    private ByteBuffer fetch(int length) {
        Place where = place();
        where.copy().download(where.buffer(), 0, length);
        ByteBuffer bytes = where.copy().await();
        unchecked = false;
        int failure = bytes.getInt(0);
        Map.Entry<Integer, Source> failed = byFirstSite.floorEntry(failure);
        if (!windowed.isEmpty()) {
            windowed.clear();
            byFirstSite.tailMap(FIRST_WINDOWED).clear();
            nextWindowed = FIRST_WINDOWED;
        }
        if (failed != null) {
            context.fill(where.buffer(), 0, REPORT_BYTES, Integer.BYTES, 0);
            Source source = failed.getValue();
            throw source.windows()
                    .failure(
                            source.kernel(),
                            FailureReport.read(failure - failed.getKey(), word -> bytes.getInt(word * Integer.BYTES)));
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
        return REPORT_BYTES + Long.BYTES * result;
    }
}
