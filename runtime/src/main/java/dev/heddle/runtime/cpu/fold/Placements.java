package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.rows.ShortRows;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.cpu.wavefront.Wavefront;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The kernels whose elements choose their own cell of the output. */
public final class Placements {
    private static final int[] START = {0};

    private Placements() {}

    /** Each thread merges into bins of its own, and those are merged at the end. */
    public static void histogram(Workers workers, Job job) {
        int length = length(job);
        // More bins than elements cost more to clear and merge than another thread saves.
        int threads =
                (int) Math.max(1, Math.min(workers.threadsFor(Effort.of(job)), job.space.size() / Math.max(1, length)));
        List<Strip> histograms = Collections.synchronizedList(new ArrayList<>());
        place(workers, threads, job, length, () -> {
            Strip bins = Strips.bulk(job.resultTypes, length);
            Strips.fillWithIdentity(job.descriptor, bins, length);
            histograms.add(bins);
            return bins;
        });
        Strip merged = histograms.get(0);
        Operator operator = Operator.of(job, workers.own());
        for (Strip bins : histograms.subList(1, histograms.size())) {
            operator.combine(merged, bins, merged, length);
        }
        job.write(merged, START, length);
    }

    /** Binds a scatter that lists its elements once, for many small boxes. It keeps nothing in its workspace between two. */
    public static Consumer<Box> scatterInBoxes(Workers alone, Job job) {
        return new Merges(alone, job).inBoxes();
    }

    public static void scatter(Workers workers, Job job) {
        if (job.descriptor.placing().isListed()) {
            new Merges(workers, job).run();
            return;
        }
        int length = length(job);
        Strip cells = new Strip(job.outputs.length);
        for (int result = 0; result < job.outputs.length; result++) {
            HeapView output = job.outputs[result];
            if (output != null && output.isDirect(output.cell(START), length)) {
                output.bind(cells, result, output.cell(START));
            } else if (output != null) {
                cells.set(result, Heap.array(output.type(), length), 0);
                output.read(output.cell(START), cells.arrays[result], 0, length);
            }
        }
        // Threads that collide could each leave some components of a record.
        int threads = job.outputs.length == 1 ? workers.threadsFor(Effort.of(job)) : 1;
        place(workers, threads, job, length, () -> cells);
        for (int result = 0; result < job.outputs.length; result++) {
            HeapView output = job.outputs[result];
            if (output != null && !output.isDirect(output.cell(START), length)) {
                output.write(output.cell(START), cells.arrays[result], 0, length);
            }
        }
    }

    /** Has each thread place its share of the elements in the cells that it is given. */
    private static void place(Workers workers, int threads, Job job, int length, Supplier<Strip> cells) {
        if (job.isNative) {
            Wavefront.run(workers, job, threads, runner -> runner.placeIn(cells.get(), length));
            return;
        }
        if (ShortRows.suit(job)) {
            ShortRows.forEach(workers, threads, job, blocks -> blocks.placingIn(cells.get(), length));
            return;
        }
        Runs.forEach(workers, threads, job.space, workspace -> {
            Strip target = cells.get();
            RowRunner runner = new RowRunner(job, workspace);
            runner.row().length = length;
            return (index, count) -> runner.computeInto(target, index, count);
        });
    }

    private static int length(Job job) {
        for (HeapView output : job.outputs) {
            if (output != null) {
                return output.view().extent(0);
            }
        }
        return 0;
    }
}
