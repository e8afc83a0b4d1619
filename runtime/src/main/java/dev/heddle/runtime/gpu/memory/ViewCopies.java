package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.Padding;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills and copies views of any strides with the driver's own operations, which take runs of bytes and rows of them. */
public final class ViewCopies {
    /** A fill of runs this long is worth a call of its own. */
    private static final long LONG_RUN_BYTES = 1 << 20;

    /** Strides are in bytes. */
    private record Axis(long count, long sourceStride, long targetStride) {}

    /** A copy as contiguous runs, the longest axis of them as the rows of one call, and a call for each of the rest. */
    private record Layout(long runBytes, Axis rows, List<Axis> calls) {}

    private interface Call {
        void at(long sourceOffset, long targetOffset);
    }

    private final CommandQueue queue;
    private final Timeline timeline;
    private final DeviceMemory memory;

    public ViewCopies(Timeline timeline, DeviceMemory memory) {
        this.queue = timeline.queue();
        this.timeline = timeline;
        this.memory = memory;
    }

    /** A copy of a storage without its padding. */
    public GpuStorage packed(GpuStorage storage, Temporaries temporaries) {
        Padding padding = storage.padding();
        int width = storage.type().bytes();
        long rowBytes = padding.row() * width;
        GpuStorage packed = temporaries.storage(storage.type(), storage.size());
        queue.copyRows(
                new CommandQueue.Rows(storage.buffer(), 0, padding.place(padding.row()) * width),
                new CommandQueue.Rows(packed.buffer(), 0, rowBytes),
                rowBytes,
                storage.size() / padding.row());
        return packed;
    }

    public void fill(View cells, long bits) {
        View target = GpuStorage.withPadding(cells);
        Layout layout = layout(target, target);
        Buffer buffer = GpuStorage.of(target).buffer();
        int width = target.type().bytes();
        long start = target.offset() * width;
        if (layout.rows().count() == 1 || layout.runBytes() >= LONG_RUN_BYTES) {
            List<Axis> axes = Stream.concat(layout.calls().stream(), Stream.of(layout.rows()))
                    .toList();
            forEach(axes, start, start, (from, to) -> queue.fill(buffer, to, layout.runBytes(), width, bits));
            return;
        }
        try (Temporaries temporaries = new Temporaries(memory, timeline)) {
            long bytes = layout.runBytes() * layout.rows().count();
            Buffer pattern = temporaries.storage(ElementType.BYTE, bytes).buffer();
            queue.fill(pattern, 0, bytes, width, bits);
            forEach(
                    layout.calls(),
                    start,
                    start,
                    (from, to) -> queue.copyRows(
                            new CommandQueue.Rows(pattern, 0, layout.runBytes()),
                            new CommandQueue.Rows(buffer, to, layout.rows().targetStride()),
                            layout.runBytes(),
                            layout.rows().count()));
        }
    }

    /** Rows that are padded alike are copied with their padding, which joins them into one run. */
    public void copy(View source, View target) {
        View wideSource = GpuStorage.withPadding(source);
        View wideTarget = GpuStorage.withPadding(target);
        boolean alike = wideSource.size() == wideTarget.size();
        copyRuns(alike ? wideSource : source, alike ? wideTarget : target);
    }

    private void copyRuns(View source, View target) {
        Layout layout = layout(source, target);
        Buffer from = GpuStorage.of(source).buffer();
        Buffer to = GpuStorage.of(target).buffer();
        int width = target.type().bytes();
        Axis rows = layout.rows();
        if (rows.count() == 1) {
            queue.copy(from, source.offset() * width, to, target.offset() * width, layout.runBytes());
        } else if (from.equals(to)) {
            try (Temporaries temporaries = new Temporaries(memory, timeline)) {
                View between = temporaries.packedLike(source);
                copyRuns(source, between);
                copyRuns(between, target);
            }
        } else {
            forEach(
                    layout.calls(),
                    source.offset() * width,
                    target.offset() * width,
                    (sourceOffset, targetOffset) -> queue.copyRows(
                            new CommandQueue.Rows(from, sourceOffset, rows.sourceStride()),
                            new CommandQueue.Rows(to, targetOffset, rows.targetStride()),
                            layout.runBytes(),
                            rows.count()));
        }
    }

    private static Layout layout(View source, View target) {
        int width = target.type().bytes();
        List<Axis> innermostFirst = IntStream.range(0, target.rank())
                .filter(axis -> target.extent(axis) > 1)
                .mapToObj(
                        axis -> new Axis(target.extent(axis), source.stride(axis) * width, target.stride(axis) * width))
                .sorted(Comparator.comparingLong(Axis::targetStride))
                .toList();
        // The bytes of a cell are an axis too, which those that continue it join.
        List<Axis> merged = new ArrayList<>(List.of(new Axis(width, 1, 1)));
        for (Axis axis : innermostFirst) {
            Axis inner = merged.get(merged.size() - 1);
            if (axis.sourceStride() == inner.count() * inner.sourceStride()
                    && axis.targetStride() == inner.count() * inner.targetStride()) {
                merged.set(
                        merged.size() - 1,
                        new Axis(inner.count() * axis.count(), inner.sourceStride(), inner.targetStride()));
            } else {
                merged.add(axis);
            }
        }
        long runBytes = merged.remove(0).count();
        Axis rows = merged.stream().max(Comparator.comparingLong(Axis::count)).orElse(new Axis(1, runBytes, runBytes));
        merged.remove(rows);
        return new Layout(runBytes, rows, merged);
    }

    private static void forEach(List<Axis> axes, long sourceOffset, long targetOffset, Call call) {
        if (axes.isEmpty()) {
            call.at(sourceOffset, targetOffset);
            return;
        }
        Axis axis = axes.get(0);
        List<Axis> rest = axes.subList(1, axes.size());
        for (long i = 0; i < axis.count(); i++) {
            forEach(rest, sourceOffset + i * axis.sourceStride(), targetOffset + i * axis.targetStride(), call);
        }
    }
}
