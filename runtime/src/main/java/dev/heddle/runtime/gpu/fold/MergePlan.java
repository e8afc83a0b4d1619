package dev.heddle.runtime.gpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Stretches;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.Strategy;
import java.util.ArrayList;
import java.util.List;

/** Plans a scatter that merges in index order. Its work follows the number of elements, and never the size of the output. */
public final class MergePlan {
    /** One block takes this many elements in about the time of two more launches. */
    private static final int MOST_FOR_ONE_BLOCK = 1024;

    /** Bounds the list, and how long one thread may work on one cell in a launch. */
    private static final int LONGEST_STRETCH = 1 << 23;

    /** Each block reads the counts of all. */
    private static final int MOST_BLOCKS = 512;

    private MergePlan() {}

    public static Plan of(LoadedKernel kernel, Launch launch) {
        if (kernel.find(Schedule.MERGE) == null) {
            return PlacementPlan.ofListed(kernel, launch);
        }
        Strategy strategy = choose(kernel, launch);
        strategy.report(kernel, launch);
        Stretches stretches = new Stretches(launch.space(), LONGEST_STRETCH);
        List<Pass> passes = new ArrayList<>();
        for (long number = 0; number < stretches.count(); number++) {
            Box stretch = stretches.get(number);
            if (strategy == Strategy.BUCKETS) {
                addBuckets(kernel, launch, stretch, passes);
            } else {
                Schedule schedule = strategy == Strategy.SERIAL ? Schedule.SERIAL : Schedule.MERGE;
                passes.add(pass(kernel, schedule, launch, stretch, 1).set(Source.ELEMENTS));
            }
        }
        if (strategy != Strategy.BUCKETS) {
            return new Plan(passes, Plan.Partials.NONE);
        }
        long items = stretches.get(0).size();
        long itemBytes =
                Plan.Partials.resultBytes(launch) + (long) launch.descriptor().outputRank() * Integer.BYTES;
        long header = (2L + blocks(items)) * GpuModule.BUCKETS;
        passes.forEach(pass -> pass.set(Kind.PARTIALS_WRITTEN, header));
        return new Plan(passes, new Plan.Partials(items, header * Integer.BYTES + items * itemBytes, false, null));
    }

    private static Strategy choose(LoadedKernel kernel, Launch launch) {
        for (Strategy strategy : List.of(Strategy.ONE_BLOCK, Strategy.BUCKETS, Strategy.SERIAL)) {
            if (strategy.isForced(kernel)) {
                return strategy;
            }
        }
        if (!kernel.threadsShareCheaply()) {
            return Strategy.SERIAL;
        }
        return launch.space().size() <= MOST_FOR_ONE_BLOCK ? Strategy.ONE_BLOCK : Strategy.BUCKETS;
    }

    private static void addBuckets(LoadedKernel kernel, Launch launch, Box stretch, List<Pass> passes) {
        long rounds = divideUp(stretch.size(), GpuModule.BUCKETS);
        int blocks = blocks(stretch.size());
        int buckets = (int) Math.min(GpuModule.BUCKETS, Long.highestOneBit(2 * rounds - 1));
        for (Mode mode : List.of(Mode.TOTALS, Mode.FINAL)) {
            passes.add(pass(kernel, Schedule.PARTITION, launch, stretch, blocks)
                    .set(mode)
                    .set(Kind.BINS, buckets)
                    .set(Kind.TILES, blocks)
                    .set(Kind.SPAN, divideUp(rounds, blocks) * GpuModule.BUCKETS));
        }
        passes.add(pass(kernel, Schedule.MERGE, launch, stretch, buckets).set(Source.PARTIALS));
    }

    private static int blocks(long elements) {
        return (int) Math.min(MOST_BLOCKS, divideUp(elements, GpuModule.BUCKETS));
    }

    private static Pass pass(LoadedKernel kernel, Schedule schedule, Launch launch, Box stretch, int blocks) {
        Pass pass = new Pass(kernel.get(schedule), launch).spread(blocks, blocks);
        for (int axis = 0; axis < stretch.rank(); axis++) {
            pass.set(Kind.LOWER, axis, stretch.lower(axis)).set(Kind.EXTENT, axis, stretch.extent(axis));
        }
        return pass;
    }

    private static long divideUp(long total, long part) {
        return (total + part - 1) / part;
    }
}
