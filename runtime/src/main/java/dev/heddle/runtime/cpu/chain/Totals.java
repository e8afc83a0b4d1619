package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.fold.Reduction;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Copies;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The totals of the subtrees of a reduction that ends a chain. Each is an aligned block of rows, so the promised order is kept. */
final class Totals {
    private final Link link;
    private final int block;
    private final List<View> cells = new ArrayList<>();

    /** Any of the subtrees' jobs has the operator. */
    private volatile @Nullable Job any;

    /** Takes the chain's last link, which need not be a reduction. */
    Totals(Link link) {
        this.link = link;
        this.block = link.footing().block();
        if (block > 0 && link.command instanceof Command.OfKernel kernel) {
            int[] count = {(int) Runs.divideUp(kernel.launch().space().extent(0), block)};
            for (KernelDescriptor.Result result : kernel.launch().descriptor().results()) {
                HeapStorage storage = new HeapStorage(result.type(), count, Integer.MAX_VALUE);
                storage.addLaterReaders(1);
                cells.add(View.dense(storage, count));
            }
        }
    }

    /** The launches for the subtrees whose last rows lie in a box. */
    List<Launch> subtreesEndingIn(Launch launch, Box box) {
        Box space = launch.space();
        int from = (box.lower(0) - space.lower(0)) / block;
        int to = box.upper(0) == space.upper(0) ? cells.get(0).extent(0) : (box.upper(0) - space.lower(0)) / block;
        List<Launch> subtrees = new ArrayList<>();
        for (int number = from; number < to; number++) {
            int first = space.lower(0) + number * block;
            List<@Nullable View> outputs = new ArrayList<>();
            for (View totals : cells) {
                outputs.add(totals.slice(0, number, number + 1, 1));
            }
            subtrees.add(launch.with(launch.arrays(), launch.scalars(), outputs).within(space.with(0, first, (int)
                    Math.min(space.upper(0), (long) first + block))));
        }
        return subtrees;
    }

    void note(Job job) {
        if (job.descriptor.kind() == KernelDescriptor.Kind.REDUCE && job.descriptor.keptIndices().length == 0) {
            any = job;
        }
    }

    /** Folds them, and delivers the result. */
    void finish(Workers workers) {
        Job job = any;
        if (job == null) {
            return;
        }
        long[] bits = Reduction.foldTotals(workers, job, cells);
        if (link.command instanceof Command.Reduce reduce) {
            reduce.result().accept(bits);
        }
        for (int result = 0; result < link.command.written().size(); result++) {
            View output = link.command.written().get(result);
            if (output != null) {
                Copies.fill(workers, output, bits[result]);
            }
        }
    }
}
