package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.gpu.launch.Estimates;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the tile and the depth of {@code resident}. Small tiles keep more multiprocessors busy, and large ones waste less
 * on the overlap that a deep launch needs.
 */
final class ResidentPlan {
    /** Keeps a launch to milliseconds. */
    private static final int MAX_DEPTH_OF_ONE_BLOCK = 4096;

    private static final int MAX_DEPTH = 128;

    private final LoadedKernel.Callable callable;
    private final Entry entry;
    private final Launch launch;
    private final int steps;
    private final Estimates estimates;
    private final List<Windows.Range> ranges;

    private ResidentPlan(LoadedKernel.Callable callable, Launch launch, int steps, Estimates estimates) {
        this.callable = callable;
        this.entry = callable.entry();
        this.launch = launch;
        this.steps = steps;
        this.estimates = estimates;
        this.ranges = IntStream.range(0, launch.space().rank())
                .mapToObj(axis -> Windows.Range.of(launch, entry.fusion(), axis))
                .toList();
    }

    /** Empty if the taps reach too far for any tile. */
    static Optional<FusedSteps> best(
            LoadedKernel.Callable callable, Launch launch, int steps, Estimates estimates, Steering steering) {
        ResidentPlan planner = new ResidentPlan(callable, launch, steps, estimates);
        int wantedCells = steering.size(
                Knob.TILE_CELLS, 0, Integer.highestOneBit(callable.entry().size(Size.SHARED_CELLS)));
        int wantedDepth = steering.size(Knob.DEPTH, 0, MAX_DEPTH);
        FusedSteps best = planner.best(wantedCells, wantedDepth);
        if (best == null && wantedCells + wantedDepth > 0) {
            steering.refuse("no tile of these cells has room for the halo of this depth");
            best = planner.best(0, 0);
        }
        return Optional.ofNullable(best);
    }

    /** Each argument is 0 to try all. */
    private @Nullable FusedSteps best(int wantedCells, int wantedDepth) {
        FusedSteps best = null;
        int[] bits = new int[ranges.size()];
        int cells = 1;
        boolean whole;
        do {
            int axis = narrowest(bits);
            whole = axis < 0;
            if (!whole) {
                bits[axis]++;
                cells *= 2;
            }
            boolean wanted = wantedCells == 0 || cells == wantedCells;
            if (wanted && whole) {
                best = faster(best, plan(bits, Math.min(steps, MAX_DEPTH_OF_ONE_BLOCK)));
            } else if (wanted && cells >= entry.size(Size.THREADS) && cells <= entry.size(Size.SHARED_CELLS)) {
                int deepest = wantedDepth == 0 ? MAX_DEPTH : wantedDepth;
                for (int depth = Math.max(1, wantedDepth);
                        depth <= deepest && (depth / 2 < steps || depth == wantedDepth);
                        depth *= 2) {
                    best = faster(best, plan(bits, Math.min(depth, steps)));
                }
            }
        } while (!whole && cells <= entry.size(Size.SHARED_CELLS));
        return best;
    }

    /** The axis with the fewest cells for its reach, of those that the tile does not hold whole; or -1. */
    private int narrowest(int[] bits) {
        int narrowest = -1;
        double least = Double.POSITIVE_INFINITY;
        for (int axis = bits.length - 1; axis >= 0; axis--) {
            // Rows grow even without a reach, to fill the sectors that they touch.
            double reach = Math.max(entry.fusion().reach().get(axis), axis == bits.length - 1 ? 1 : 0.01);
            double width = (1 << bits[axis]) / reach;
            if (!holdsWhole(bits, axis) && width < least) {
                least = width;
                narrowest = axis;
            }
        }
        return narrowest;
    }

    private boolean holdsWhole(int[] bits, int axis) {
        return 1 << bits[axis] >= ranges.get(axis).extent();
    }

    private @Nullable FusedSteps plan(int[] bits, int depth) {
        List<Windows> axes = new ArrayList<>();
        double cells = 1;
        for (int axis = 0; axis < bits.length; axis++) {
            Windows.Range range = ranges.get(axis);
            Windows windows = holdsWhole(bits, axis)
                    ? Windows.single(0, range.lower())
                    : Windows.cover(
                            range,
                            1 << bits[axis],
                            depth * entry.fusion().reach().get(axis),
                            1);
            if (windows == null) {
                return null;
            }
            axes.add(windows);
            cells *= 1 << bits[axis];
        }
        long blocks = Windows.tiles(axes);
        if (blocks > Tiling.MAX_TILES) {
            return null;
        }
        double perStep = cells * entry.size(Size.INSTRUCTIONS);
        double rounds = Math.ceil(cells / entry.size(Size.THREADS));
        double stepLatency = rounds * entry.size(Size.INSTRUCTIONS) * Estimates.INSTRUCTION_LATENCY;
        // Loading and storing the tile count as a step each.
        Estimates.Block block = new Estimates.Block(
                (depth + 2) * perStep,
                2 * cells * Estimates.writtenBytes(launch),
                (depth + 2) * stepLatency + rounds * Estimates.MEMORY_LATENCY);
        double cycles = FusedSteps.launches(steps, depth) * estimates.inBlocks(callable, blocks, block);
        Map<Knob, Integer> sizes = IntStream.range(0, bits.length).allMatch(axis -> holdsWhole(bits, axis))
                ? Map.of(Knob.TILE_CELLS, (int) cells)
                : Map.of(Knob.TILE_CELLS, (int) cells, Knob.DEPTH, depth);
        int[] chosen = bits.clone();
        return new FusedSteps(Strategy.RESIDENT, depth, cycles, blocks == 1, sizes, step -> pass(step, chosen, axes));
    }

    private Pass pass(Launch step, int[] bits, List<Windows> axes) {
        Pass pass = Windows.pass(callable, step, axes);
        int shift = 0;
        for (int axis = bits.length - 1; axis >= 0; axis--) {
            pass.set(Kind.TILE_BITS, axis, bits[axis])
                    .set(Kind.LOAD_SHIFT, axis, shift)
                    .set(
                            Kind.WINDOW,
                            axis,
                            Math.min(1 << bits[axis], ranges.get(axis).extent()));
            shift += bits[axis];
        }
        return pass;
    }

    private static @Nullable FusedSteps faster(@Nullable FusedSteps first, @Nullable FusedSteps second) {
        return first == null || (second != null && second.cycles() < first.cycles()) ? second : first;
    }
}
