package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Fusion;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.gpu.launch.Estimates;
import dev.heddle.runtime.gpu.launch.Footprint;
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

/**
 * Places the tiles of {@code temporal}. Their size across the first axis is fixed. Along it, longer runs waste less on
 * filling the queues, and shorter ones give more multiprocessors work.
 */
final class TemporalPlan {
    /** The share of a block's own latency that others do not hide. It favours runs that fill each multiprocessor. */
    private static final double EXPOSED_LATENCY = 0.5;

    private final LoadedKernel.Callable callable;
    private final Entry entry;
    private final Launch launch;
    private final int levels;
    private final int last;

    private TemporalPlan(LoadedKernel.Callable callable, Launch launch) {
        this.callable = callable;
        this.entry = callable.entry();
        this.launch = launch;
        this.levels = entry.size(Size.LEVELS);
        this.last = launch.space().rank() - 1;
    }

    /** Empty if the arrays are too short along some axis. */
    static Optional<FusedSteps> best(
            LoadedKernel.Callable callable, Launch launch, int steps, Estimates estimates, Steering steering) {
        return new TemporalPlan(callable, launch).best(steps, estimates, steering);
    }

    private Optional<FusedSteps> best(int steps, Estimates estimates, Steering steering) {
        Fusion fusion = entry.fusion();
        Windows.Range planes = Windows.Range.of(launch, fusion, 0);
        if (planes.extent() <= fusion.reach().get(0) * (planes.periodic() ? levels : 1)) {
            return Optional.empty();
        }
        List<Windows> axes = new ArrayList<>(List.of(Windows.single(0, 0)));
        for (int axis = 1; axis <= last; axis++) {
            int patch = entry.slot().get(axis);
            int halo = Windows.roundUp(levels * fusion.reach().get(axis), axis == last ? patch : (patch + 1) / 2);
            Windows windows = Windows.cover(Windows.Range.of(launch, fusion, axis), window(axis), halo, patch);
            if (windows == null) {
                return Optional.empty();
            }
            axes.add(windows);
        }
        long across = Windows.tiles(axes);
        if (across > Tiling.MAX_TILES) {
            return Optional.empty();
        }
        double least = Double.POSITIVE_INFINITY;
        double cycles = least;
        int extent = launch.space().extent(0);
        // Whole numbers of blocks for each multiprocessor, up to a few waves.
        for (long blocks = estimates.multiprocessors();
                blocks <= 4L * callable.residentBlocks();
                blocks += estimates.multiprocessors()) {
            int length = Windows.runLength(
                    steering, (int) ((extent - 1) / Math.max(1, blocks / across) + 1), extent, across);
            Windows runs = Windows.runs(planes.lower(), planes.upper(), length);
            Estimates.Block block = block(length);
            long waves = (across * runs.count() - 1) / callable.residentBlocks() + 1;
            double busy = estimates.inBlocks(callable, across * runs.count(), block);
            double withStalls = busy + EXPOSED_LATENCY * (double) waves * block.latency();
            if (withStalls < least) {
                least = withStalls;
                cycles = busy;
                axes.set(0, runs);
            }
        }
        int depth = steering.size(Knob.DEPTH, levels, levels);
        return Optional.of(new FusedSteps(
                Strategy.TEMPORAL,
                depth,
                cycles * FusedSteps.launches(steps, depth),
                false,
                Map.of(Knob.DEPTH, depth, Knob.PLANES, axes.get(0).stride()),
                step -> pass(step, axes)));
    }

    private Estimates.Block block(int length) {
        int reach = entry.fusion().reach().get(0);
        double turns = length + levels * (reach + entry.size(Size.LAG)) + 1.0;
        double held = 1;
        double filled = 1;
        for (int axis = 1; axis <= last; axis++) {
            held *= window(axis);
            filled *= Math.min(window(axis), launch.space().extent(axis));
        }
        double perTurn = held * levels * entry.size(Size.INSTRUCTIONS);
        double bytes = (length + 2.0 * levels * reach)
                        * Estimates.bytes(launch, entry.fusion().arrays())
                + (double) length * Estimates.writtenBytes(launch);
        double latency = perTurn / entry.size(Size.THREADS) * Estimates.INSTRUCTION_LATENCY;
        return new Estimates.Block(
                turns * perTurn, filled * bytes, turns * Math.max(Estimates.MEMORY_LATENCY, latency));
    }

    private int window(int axis) {
        int row = entry.size(Size.ROW_THREADS);
        return entry.slot().get(axis) * (axis == last ? row : entry.size(Size.THREADS) / row);
    }

    private Pass pass(Launch step, List<Windows> axes) {
        int vector = entry.size(Size.VECTOR);
        boolean aligned = Footprint.outputsAreAligned(step, 0, vector);
        for (int position : entry.fusion().arrays()) {
            View array = step.arrays().get(position);
            aligned &=
                    Footprint.isAligned(array, 0, vector) && (entry.masksRowEnds() || array.extent(last) % vector == 0);
        }
        return Windows.pass(callable, step, axes).set(Kind.VECTOR_STORES, aligned ? 1 : 0);
    }
}
