package dev.heddle.runtime.gpu.fold;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.gpu.launch.Boxes;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans histograms and scatters, whose elements name their own cell of the output. */
public final class PlacementPlan {
    /** Reading the input this often beats updating device memory: by a native atomic or a swap, and under a lock. */
    private static final int MAX_PASSES = 3;

    private static final int MAX_LOCKED_PASSES = 6;

    /** One copy of the bins for each lane of a warp. */
    private static final int MAX_COPY_BITS = 5;

    private static final double SHARE_OF_CACHE = 0.4;

    /** A copy of the bins pays for being cleared and merged if this many elements go into each bin of it. */
    private static final int ELEMENTS_PER_BIN = 4;

    private final LoadedKernel kernel;
    private final Temporaries temporaries;
    private final ViewCopies copies;

    public PlacementPlan(LoadedKernel kernel, Temporaries temporaries, ViewCopies copies) {
        this.kernel = kernel;
        this.temporaries = temporaries;
        this.copies = copies;
    }

    public Plan of(Launch call, DeviceProperties device) {
        int bins = call.outputs().stream()
                .filter(Objects::nonNull)
                .mapToInt(output -> output.extent(0))
                .findFirst()
                .orElse(0);
        Launch launch = withOutputs(call, result -> {
            View output = call.outputs().get(result);
            return output != null
                    ? output
                    : cleared(call, result, View.dense(temporaries.storage(type(call, result), bins), bins));
        });
        if (launch.descriptor().kind() == KernelDescriptor.Kind.SCATTER) {
            return new Plan(List.of(global(Stage.first(kernel, Schedule.SCATTER, launch), bins)), Plan.Partials.NONE);
        }
        Entry entry = kernel.get(Schedule.HISTOGRAM).entry();
        long ranges = (bins - 1L) / entry.size(Size.SHARED_BINS) + 1;
        boolean few = ranges <= (entry.takes(Kind.LOCKS) ? MAX_LOCKED_PASSES : MAX_PASSES);
        if (bins > 0 && !Strategy.GLOBAL_BINS.isForced(kernel) && (few || Strategy.SHARED_BINS.isForced(kernel))) {
            Strategy.SHARED_BINS.report(kernel, launch);
            return shared(Stage.first(kernel, Schedule.HISTOGRAM, launch), bins, (int) ((bins - 1L) / ranges + 1));
        }
        Strategy.GLOBAL_BINS.report(kernel, launch);
        int fitting = kernel.needsSingleBlock() ? 0 : globalCopyBits(launch, bins, device);
        int copyBits = kernel.steering().bits(Knob.COPIES, fitting, fitting);
        kernel.steering().took(Knob.COPIES, 1 << copyBits);
        return copyBits > 0
                ? inCopies(launch, bins, copyBits)
                : new Plan(List.of(global(Stage.first(kernel, Schedule.HISTOGRAM, launch), bins)), Plan.Partials.NONE);
    }

    /** For a scatter with coordinates whose elements may come in any order. Few elements never pay for many bins. */
    static Plan ofListed(LoadedKernel kernel, Launch launch) {
        if (!launch.descriptor().placing().merges()) {
            return new Plan(List.of(global(Stage.first(kernel, Schedule.SCATTER, launch), 0)), Plan.Partials.NONE);
        }
        Stage stage = Stage.first(kernel, Schedule.HISTOGRAM, launch);
        View output = launch.outputs().get(0);
        long bins = output == null ? 0 : output.size();
        long ranges = (bins - 1) / stage.callable().entry().size(Size.SHARED_BINS) + 1;
        boolean repays = launch.space().size() >= bins * ELEMENTS_PER_BIN || Strategy.SHARED_BINS.isForced(kernel);
        if (bins > 0 && ranges <= MAX_PASSES && repays && !Strategy.GLOBAL_BINS.isForced(kernel)) {
            Strategy.SHARED_BINS.report(kernel, launch);
            return shared(stage, (int) bins, (int) ((bins - 1) / ranges + 1));
        }
        Strategy.GLOBAL_BINS.report(kernel, launch);
        return new Plan(List.of(global(stage, 0)), Plan.Partials.NONE);
    }

    private static Plan shared(Stage stage, int bins, int binsPerPass) {
        Tiling tiling = stage.tiling(true, true);
        long elements = stage.box().size();
        long busy = Math.min(stage.callable().residentBlocks(), elements / binsPerPass / ELEMENTS_PER_BIN);
        // A block counts in 32 bits, and tiles are not all equally full.
        int counting = (tiling.tiles() >> 16) + 1;
        Steering steering = stage.kernel().steering();
        int wanted = Math.max(steering.size(Knob.BLOCKS, (int) busy, Tiling.MAX_TILES), counting);
        int blocks = Math.min(tiling.tiles(), stage.kernel().needsSingleBlock() ? 1 : wanted);
        int fitting =
                Math.min(MAX_COPY_BITS, Tiling.log2(stage.callable().entry().size(Size.SHARED_BINS) / binsPerPass));
        int copyBits = steering.bits(Knob.COPIES, fitting, fitting);
        steering.took(Knob.BLOCKS, blocks);
        steering.took(Knob.COPIES, 1 << copyBits);
        List<Pass> passes = new ArrayList<>();
        for (long first = 0; first < bins; first += binsPerPass) {
            passes.add(stage.pass(tiling, Mode.SHARED_BINS)
                    .spread(tiling.tiles(), blocks)
                    .set(Kind.FIRST_BIN, first)
                    .set(Kind.BINS, Math.min(binsPerPass, bins - first))
                    .set(Kind.COPY_BITS, copyBits));
        }
        return new Plan(passes, Plan.Partials.NONE);
    }

    private static Pass global(Stage stage, int bins) {
        Pass pass = stage.pass(stage.tiling(true, true), Mode.MERGE).set(Kind.BINS, bins);
        return stage.kernel().needsSingleBlock() ? pass.spread(pass.blocks(), Math.min(1, pass.blocks())) : pass;
    }

    /** Narrow cells are left out, since the copies are written as outputs and read as partial results. */
    private static int globalCopyBits(Launch launch, int bins, DeviceProperties device) {
        if (bins == 0
                || launch.descriptor().results().stream()
                        .anyMatch(result -> result.type().bytes() < Integer.BYTES)) {
            return 0;
        }
        long cached = (long) (SHARE_OF_CACHE * device.cacheBytes()) / Plan.Partials.resultBytes(launch);
        return Math.min(
                MAX_COPY_BITS,
                Tiling.log2(Math.max(1, Math.min(cached, launch.space().size() / ELEMENTS_PER_BIN) / bins)));
    }

    private Plan inCopies(Launch launch, int bins, int copyBits) {
        int cells = bins << copyBits;
        Plan.Partials layout = Plan.Partials.of(launch, cells);
        Buffer buffer = temporaries.storage(ElementType.BYTE, layout.bytes()).buffer();
        Launch intoCopies = withOutputs(launch, result -> {
            ElementType type = type(launch, result);
            int start = cells
                    * IntStream.range(0, result)
                            .map(earlier -> type(launch, earlier).bytes())
                            .sum()
                    / type.bytes();
            View run = View.dense(new GpuStorage(type, start + cells, buffer), start + cells)
                    .slice(0, start, start + cells, 1);
            return cleared(launch, result, run);
        });
        Stage elements = Stage.first(kernel, Schedule.HISTOGRAM, intoCopies);
        int[] row = new int[launch.space().rank()];
        Arrays.setAll(row, axis -> axis == row.length - 1 ? cells : 1);
        Stage merge = new Stage(kernel, elements.callable(), launch, Source.PARTIALS, Boxes.of(row), 0);
        return new Plan(
                List.of(global(elements, bins).set(Kind.COPY_BITS, copyBits), global(merge, bins)),
                new Plan.Partials(layout.cells(), layout.bytes(), false, buffer));
    }

    private View cleared(Launch launch, int result, View bins) {
        if (!bins.isEmpty()) {
            copies.fill(bins, launch.descriptor().results().get(result).identity());
        }
        return bins;
    }

    private static ElementType type(Launch launch, int result) {
        return launch.descriptor().results().get(result).type();
    }

    private static Launch withOutputs(Launch launch, IntFunction<View> output) {
        List<@Nullable View> outputs = new ArrayList<>();
        for (int result = 0; result < launch.outputs().size(); result++) {
            outputs.add(output.apply(result));
        }
        return launch.with(launch.arrays(), launch.scalars(), outputs);
    }
}
