package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Pinned;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.format.KernelDescriptor.Result;
import dev.heddle.runtime.gpu.graph.HoldingQueue;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.order.Timeline;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One queue's {@link FailureReport}, followed by the results of a whole reduction, so that one copy fetches both. A reduction
 * that finishes in one launch needs no copy: it writes its results and the report's first word to the host's memory.
 */
public final class Status {
    /** Every result takes more than this among a launch's arguments, so those run out first. */
    private static final int BYTES = Arguments.MAX_BYTES;

    private static final int REPORT_BYTES = FailureReport.WORDS * Integer.BYTES;

    /**
     * The memory on both sides.
     *
     * @param failureCopy the host's memory, or where a kernel cannot reach that, a word that nobody reads
     */
    private record Place(Buffer buffer, Pinned host, Buffer failureCopy) {}

    private final Timeline timeline;
    private final HoldingQueue queue;
    private final DeviceMemory memory;
    private volatile @Nullable Place place;
    private int firstSite;

    public Status(Timeline timeline, DeviceMemory memory) {
        this.timeline = timeline;
        this.queue = timeline.queue();
        this.memory = memory;
    }

    /** Has the current call report its failures by numbers from this one on. */
    public void countSitesFrom(int first) {
        firstSite = first;
    }

    int firstSite() {
        return firstSite;
    }

    Buffer failureWord() {
        return place().buffer();
    }

    Buffer failureCopy() {
        return place().failureCopy();
    }

    /** Where a plan is to write a reduction's results. */
    public List<@Nullable View> resultCells(List<Result> results, Plan plan) {
        Buffer buffer = isInPlace(plan) ? place().failureCopy() : place().buffer();
        List<@Nullable View> cells = new ArrayList<>(results.size());
        for (int i = 0; i < results.size(); i++) {
            ElementType type = results.get(i).type();
            GpuStorage storage = new GpuStorage(type, BYTES / type.bytes(), buffer);
            cells.add(View.dense(storage, 1).at(storage, offset(i) / type.bytes()));
        }
        return cells;
    }

    /** Waits for the queue, and gives the report with the results behind it. */
    public ByteBuffer awaitResults(int count, Plan plan) {
        if (!isInPlace(plan)) {
            return fetch(place().buffer(), offset(count));
        }
        queue.synchronize();
        ByteBuffer bytes = place().host().bytes();
        return bytes.getInt(0) == 0 ? bytes : fetchReport(this);
    }

    public static long[] results(ByteBuffer bytes, List<Result> results) {
        long[] bits = new long[results.size()];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = switch (results.get(i).type()) {
                case BOOLEAN, BYTE -> bytes.get(offset(i));
                case SHORT -> bytes.getShort(offset(i));
                case CHAR -> bytes.getChar(offset(i));
                case INT, FLOAT -> bytes.getInt(offset(i));
                case LONG, DOUBLE -> bytes.getLong(offset(i));
            };
        }
        return bits;
    }

    /** Waits for this queue, and gives the report of it or of another. */
    public ByteBuffer fetchReport(Status of) {
        Place its = of.place;
        if (its == null) {
            queue.synchronize();
            return ByteBuffer.allocate(REPORT_BYTES);
        }
        return fetch(its.buffer(), REPORT_BYTES);
    }

    /** Queues a copy of the report behind what has been issued, and gives the place where it will arrive. */
    public ByteBuffer requestReport() {
        Place known = place;
        if (known == null) {
            return ByteBuffer.allocate(REPORT_BYTES);
        }
        ByteBuffer bytes = known.host().bytes().slice(BYTES, REPORT_BYTES).order(ByteOrder.nativeOrder());
        queue.downloadAhead(known.buffer(), new Pinned(bytes, known.host().address() + BYTES, null), REPORT_BYTES);
        return bytes;
    }

    public void clearReport() {
        queue.fill(place().buffer(), 0, REPORT_BYTES, Integer.BYTES, 0);
    }

    private boolean isInPlace(Plan plan) {
        return plan.finishes() && place().host().mapped() != null;
    }

    private ByteBuffer fetch(Buffer source, int length) {
        Pinned host = place().host();
        queue.download(source, 0, host, length);
        queue.synchronize();
        return host.bytes();
    }

    private Place place() {
        Place known = place;
        if (known == null) {
            Buffer buffer = memory.allocate(BYTES, timeline);
            queue.fill(buffer, 0, BYTES, Integer.BYTES, 0);
            // Other threads may fetch it as soon as they see it.
            queue.synchronize();
            Pinned host = queue.pin(BYTES + REPORT_BYTES);
            known = new Place(
                    buffer,
                    host,
                    Objects.requireNonNullElseGet(host.mapped(), () -> memory.allocate(Integer.BYTES, timeline)));
            place = known;
        }
        return known;
    }

    private static int offset(int result) {
        return REPORT_BYTES + Long.BYTES * result;
    }
}
