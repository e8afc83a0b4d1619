package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import dev.heddle.runtime.tuning.Tunable;
import java.util.Arrays;

/** Fits the block of a stencil's entry that takes one step to a box, and to the way that the grids lie in memory. */
final class BlockShape {
    private static final int SECTOR = 32;

    /** Rows of up to 2 to this power slots are not cut, since whole rows leave at most a fifth of a block idle. */
    private static final int WHOLE_ROW_BITS = 6;

    /** From this many instructions on, an element takes longer than its block takes to start. */
    private static final int COSTLY = 500;

    private final LoadedKernel kernel;
    private final LoadedKernel.Callable callable;
    private final Launch launch;
    private final Box box;
    private final int last;
    private final boolean general;

    /** The box's axes, from the one whose threads are furthest apart to the one along which they are neighbours. */
    private final int[] order;

    BlockShape(LoadedKernel kernel, LoadedKernel.Callable callable, Launch launch, Box box) {
        this.kernel = kernel;
        this.callable = callable;
        this.launch = launch;
        this.box = box;
        this.last = box.rank() - 1;
        this.general = callable.entry().schedule() == Schedule.GENERAL;
        int leading = general && takesAnyShape(callable) ? leadingAxis(launch, box) : last;
        this.order = new int[box.rank()];
        Arrays.setAll(order, place -> place == last ? leading : place < leading ? place : place + 1);
    }

    /** Whether a warp fills its sectors along one row, or else the general entry can do no better. */
    static boolean suitsRows(LoadedKernel kernel, Launch launch) {
        Box space = launch.space();
        int last = space.rank() - 1;
        return last == 0
                || !takesAnyShape(kernel.get(Schedule.GENERAL))
                || (leadingAxis(launch, space) == last
                        && (long) space.extent(last)
                                        * Tunable.elementType(launch).bytes()
                                >= SECTOR);
    }

    /** The axis along which the cells of the outputs and the tapped arrays are nearest; the last of equals. */
    static int leadingAxis(Launch launch, Box box) {
        int leading = box.rank() - 1;
        long least = waste(launch, leading);
        for (int axis = leading - 1; axis >= 0; axis--) {
            long waste = waste(launch, axis);
            if (box.extent(axis) > 1 && waste < least) {
                leading = axis;
                least = waste;
            }
        }
        return leading;
    }

    /** Takes how many bits a long row should have. */
    Pass pass(int rowBits) {
        int[] lower = new int[order.length];
        int[] upper = new int[order.length];
        Arrays.setAll(lower, place -> box.lower(order[place]));
        Arrays.setAll(upper, place -> box.upper(order[place]));
        Tiling tiling = new Tiling(callable, launch, new Box(lower, upper), !general);
        if (takesAnyShape(callable)
                && (callable.entry().size(Size.INSTRUCTIONS) >= COSTLY
                        || launch.descriptor().kind().isSweep())) {
            tiling.spread(kernel.multiprocessors(), 0);
        }
        int threads = 1 << tiling.freeBits();
        share(tiling, rowBits);
        return takesAnyShape(callable) ? compact(tiling, threads) : tiling.pass();
    }

    /** The outer axes take turns, so that the block's threads find most of their neighbours' cells in the cache. */
    private void share(Tiling tiling, int rowBits) {
        Steering steering = kernel.steering();
        boolean whole = takesAnyShape(callable) && tiling.coveringBits(last) <= Math.min(rowBits, WHOLE_ROW_BITS);
        int own = whole ? rowBits : tiling.snugBits(last, rowBits - 2, rowBits);
        tiling.grow(last, steering.bits(Knob.BLOCK_WIDTH, own, tiling.freeBits()));
        boolean heightIsSet = last >= 2 && steering.sets(Knob.BLOCK_HEIGHT);
        if (heightIsSet) {
            tiling.grow(last - 1, steering.bits(Knob.BLOCK_HEIGHT, 0, tiling.freeBits() + tiling.bits(last)));
        }
        for (int turn = tiling.freeBits(); turn > 0; turn--) {
            for (int axis = last - (heightIsSet ? 2 : 1); axis >= 0; axis--) {
                tiling.grow(axis, 1);
            }
        }
        tiling.finish();
        boolean isMain = !general || box.size() == launch.space().size();
        if (isMain && last >= 1) {
            steering.took(Knob.BLOCK_WIDTH, 1 << tiling.bits(last));
        }
        if (isMain && last >= 2) {
            steering.took(Knob.BLOCK_HEIGHT, 1 << tiling.bits(last - 1));
        }
    }

    /** Takes back the threads that would lie beyond the end of a short axis, and gives them to the outer axes. */
    private Pass compact(Tiling tiling, int threads) {
        int[] slots = new int[order.length];
        int[] spans = new int[order.length];
        int active = 1;
        for (int place = 0; place <= last; place++) {
            slots[order[place]] = tiling.slots(place);
            spans[order[place]] = Math.min(tiling.slots(place), 1 << tiling.bits(place));
            active *= spans[order[place]];
        }
        for (int place = last - 1; place >= 0; place--) {
            int axis = order[place];
            int others = active / spans[axis];
            spans[axis] = Math.min(slots[axis], threads / others);
            active = others * spans[axis];
        }
        Pass pass = new Pass(callable, launch).cover(box, axis -> slots[axis], axis -> spans[axis]);
        int step = 1;
        for (int place = last; place >= 0; place--) {
            pass.set(Kind.STEP_RECIPROCAL, order[place], Argument.reciprocal(step));
            step *= spans[order[place]];
            pass.set(Kind.PERIOD_RECIPROCAL, order[place], Argument.reciprocal(step));
        }
        return pass.set(Kind.ACTIVE, active);
    }

    /** Other entries, and all of the first format, take a power of two along each axis, in the axes' order. */
    private static boolean takesAnyShape(LoadedKernel.Callable callable) {
        return callable.entry().takes(Kind.SPAN);
    }

    /** The bytes that are moved for one cell of each grid, if neighbouring threads lie along an axis. */
    private static long waste(Launch launch, int axis) {
        long bytes = 0;
        for (View output : launch.outputs()) {
            bytes += output == null ? 0 : waste(output, axis);
        }
        for (int position = 0; position < launch.arrays().size(); position++) {
            Access access = launch.descriptor().arrays().get(position).access();
            View array = launch.arrays().get(position);
            if ((access == Access.TAPS || access == Access.OWN_CELL)
                    && array.rank() == launch.space().rank()) {
                bytes += waste(array, axis);
            }
        }
        return bytes;
    }

    private static long waste(View view, int axis) {
        return Math.min(
                SECTOR, Math.min(SECTOR, view.stride(axis)) * view.type().bytes());
    }
}
