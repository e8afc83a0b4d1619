package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.gpu.launch.Boxes;
import dev.heddle.runtime.gpu.launch.Footprint;
import dev.heddle.runtime.gpu.launch.Launcher;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.gpu.memory.Temporaries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Takes a call's steps between two sets of bricks. The first launch reads the states and the last writes them, so there
 * must be two at least.
 */
final class BrickSteps {
    /** With fewer, the launches that read or write the plain states are most of the call. */
    private static final int MIN_STEPS = 8;

    /** Two bricks, which share the cells between them in the cache. */
    private static final int ROW_COUNT_BITS = 4;

    private final Launcher launcher;
    private final LoadedKernel kernel;
    private final LoadedKernel.Callable callable;
    private final Launch launch;
    private final List<View> states;
    private final int[] shape;
    private final long[] scalars;

    /** For each axis the distance between bricks, after the cells of them all. */
    private final long[] strides;

    BrickSteps(Launcher launcher, LoadedKernel kernel, Launch launch) {
        this.launcher = launcher;
        this.kernel = kernel;
        this.callable = kernel.get(Schedule.BRICKS);
        this.launch = launch;
        this.states = launch.outputs().stream().map(Objects::requireNonNull).toList();
        this.shape = states.get(0).shape();
        this.scalars = new long[launch.scalars().length];
        this.strides = new long[shape.length + 1];
        strides[shape.length] = 1L << (Tiling.log2(GpuModule.BRICK_SIDE) * shape.length);
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = strides[axis + 1] * ((shape[axis] - 1) / GpuModule.BRICK_SIDE + 1);
        }
    }

    /**
     * Unless they are forced, bricks serve wide stencils whose own rows allow no vectors.
     *
     * @param relayed whether plain states would save writes by handing their buffers down
     */
    static boolean isChosen(LoadedKernel kernel, Launch launch, int steps, boolean relayed) {
        LoadedKernel.Callable bricks = kernel.find(Schedule.BRICKS);
        LoadedKernel.Callable aligned = StencilPlan.anyAligned(kernel);
        if (bricks == null || steps < 2) {
            return false;
        }
        int vector = bricks.entry().size(Size.VECTOR);
        int[] shape = Steps.state(launch, 0).shape();
        boolean pays = steps >= MIN_STEPS
                && kernel.threadsShareCheaply()
                && vector > 1
                && !relayed
                && aligned != null
                && StencilPlan.isBoundByLoads(aligned)
                && !Footprint.outputsAreAligned(launch, 0, vector)
                && kernel.footprint().coefficients(launch).isEmpty()
                && Arrays.stream(shape).allMatch(extent -> extent >= 4 * GpuModule.BRICK_SIDE)
                && 2 * launch.space().size() > Steps.state(launch, 0).size();
        return (Strategy.BRICKS.isForced(kernel) || (pays && !Strategy.forcesSingleSteps(kernel)))
                && launch.outputs().stream().allMatch(state -> state != null && Arrays.equals(state.shape(), shape))
                && Arrays.stream(shape).allMatch(extent -> extent <= Footprint.MAX_FUSED_EXTENT)
                && kernel.footprint().covers(launch, shape)
                && kernel.footprint().patchable(launch).size() == launch.space().size();
    }

    /** False, with nothing done, if the device has no room for the bricks. */
    boolean run(int steps, Temporaries temporaries) {
        List<List<View>> sets;
        try {
            List<View> first = bricks(temporaries);
            sets = List.of(first, steps > 2 ? bricks(temporaries) : first);
        } catch (DeviceMemoryException e) {
            temporaries.close();
            return false;
        }
        Strategy.BRICKS.report(kernel, launch);
        List<Pass> between = List.of(pass(sets.get(1), sets.get(0)), pass(sets.get(0), sets.get(1)));
        for (int step = 0; step < steps; step++) {
            launch.descriptor().advance(launch.scalars(), step, scalars);
            launcher.run(
                    kernel,
                    step == 0
                            ? pass(states, sets.get(0))
                            : step == steps - 1 ? pass(sets.get((step - 1) % 2), states) : between.get(step % 2));
        }
        return true;
    }

    /** The views give the entry its extents. It ignores their strides. */
    private List<View> bricks(Temporaries temporaries) {
        return states.stream()
                .map(state -> View.dense(temporaries.storage(state.type(), strides[0]), shape))
                .toList();
    }

    /** A tile is one brick wide, which folds each warp onto a plane of a brick. */
    private Pass pass(List<View> from, List<View> to) {
        Launch step = Steps.step(launch, scalars, from, new ArrayList<>(to));
        int last = shape.length - 1;
        int vector = callable.entry().size(Size.VECTOR);
        Tiling tiling = new Tiling(callable, step, Boxes.of(shape), true);
        tiling.pad(last, Tiling.log2(GpuModule.BRICK_SIDE / vector));
        tiling.grow(last - 1, ROW_COUNT_BITS);
        tiling.grow(0, tiling.freeBits());
        tiling.finish();
        boolean readsBricks = !from.equals(states);
        boolean writesBricks = !to.equals(states);
        boolean loadsVectors = Stream.concat(
                        kernel.footprint().coefficients(launch).stream(), readsBricks ? Stream.of() : from.stream())
                .allMatch(array -> Footprint.isAligned(array, 0, vector));
        Pass pass = tiling.pass()
                .setSpace(launch.space())
                .set(Kind.BRICKS_READ, readsBricks ? 1 : 0)
                .set(Kind.BRICKS_WRITTEN, writesBricks ? 1 : 0)
                .set(Kind.VECTOR_END, loadsVectors ? shape[last] : 0)
                .set(Kind.VECTOR_STORES, writesBricks || Footprint.outputsAreAligned(step, 0, vector) ? 1 : 0);
        for (int axis = 0; axis <= last; axis++) {
            pass.set(Kind.BRICK_STRIDE, axis, strides[axis + 1]);
        }
        return pass;
    }
}
