package dev.heddle.runtime.gpu.launch;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.GpuModule.Fusion;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Sides;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds where a kernel's taps can be loaded a patch at a time, and where as vectors. */
public final class Footprint {
    /** Leaves room to add a patch's size and a tap's offset to an index. */
    private static final int MAX_INDEX = Integer.MAX_VALUE - 1024;

    /** Leaves room to add a run of planes, or a tile and its overlap. */
    public static final int MAX_FUSED_EXTENT = Integer.MAX_VALUE / 2;

    private record Use(int array, int axis, int index) {}

    /** The furthest offsets of the taps that subscript one axis of an array with one index. */
    private record Reach(int before, int after) {}

    private final Map<Use, Reach> reaches = new LinkedHashMap<>();
    private final KernelDescriptor descriptor;
    private final int[] tapped;

    Footprint(KernelDescriptor descriptor) {
        this.descriptor = descriptor;
        this.tapped = descriptor.taps().stream()
                .mapToInt(KernelDescriptor.Tap::array)
                .distinct()
                .toArray();
        for (KernelDescriptor.Tap tap : descriptor.taps()) {
            for (int axis = 0; axis < tap.subscripts().size(); axis++) {
                KernelDescriptor.Subscript subscript = tap.subscripts().get(axis);
                reaches.merge(
                        new Use(tap.array(), axis, subscript.index()),
                        new Reach(Math.max(0, -subscript.offset()), Math.max(0, subscript.offset())),
                        (a, b) -> new Reach(Math.max(a.before(), b.before()), Math.max(a.after(), b.after())));
            }
        }
    }

    /**
     * The part of the index space in which the indices are inside the tapped arrays, no tap crosses an edge that throws,
     * and one fold at most brings any other back.
     */
    public Box patchable(Launch launch) {
        Box space = launch.space();
        int[] lower = new int[space.rank()];
        int[] upper = new int[space.rank()];
        Arrays.setAll(lower, space::lower);
        Arrays.setAll(upper, axis -> Math.min(MAX_INDEX, space.upper(axis)));
        reaches.forEach((use, reach) -> {
            View array = launch.arrays().get(use.array());
            int extent = array.extent(use.axis());
            Sides sides = descriptor.arrays().get(use.array()).edges().get(use.axis());
            boolean possible = !(sides.fold() && Math.max(reach.before(), reach.after()) >= extent)
                    && array.stride(array.rank() - 1) <= Integer.MAX_VALUE;
            int end = sides.upper() == Edge.THROW ? extent - reach.after() : extent;
            lower[use.index()] = Math.max(lower[use.index()], sides.lower() == Edge.THROW ? reach.before() : 0);
            upper[use.index()] = Math.min(upper[use.index()], possible ? end : 0);
        });
        return new Box(lower, upper);
    }

    /** Whether an entry that takes several steps in a launch can run a call. */
    public boolean allows(Fusion fusion, Launch launch) {
        int[] shape = launch.arrays().get(fusion.arrays().get(0)).shape();
        boolean allows = fusion.checksTaps()
                || patchable(launch).size() == launch.space().size();
        for (int position : tapped) {
            allows &= !launch.arrays().get(position).isEmpty();
        }
        for (int position : fusion.arrays()) {
            allows &= Arrays.equals(launch.arrays().get(position).shape(), shape);
            for (int axis = 0; axis < shape.length; axis++) {
                Sides sides = descriptor.arrays().get(position).edges().get(axis);
                allows &= shape[axis] <= MAX_FUSED_EXTENT
                        && !(sides.fold() && fusion.reach().get(axis) >= shape[axis]);
            }
        }
        return allows;
    }

    /** Whether every index of a box is inside the tapped arrays. */
    public boolean covers(Launch launch, int[] shape) {
        return reaches.keySet().stream()
                .allMatch(use -> launch.arrays().get(use.array()).extent(use.axis()) >= shape[use.index()]);
    }

    /** The arrays that taps read and that are no states. */
    public List<View> coefficients(Launch launch) {
        return Arrays.stream(tapped)
                .filter(array -> descriptor.resultFor(array) < 0)
                .mapToObj(launch.arrays()::get)
                .toList();
    }

    /** The length of the shortest tapped row if all have aligned vectors from {@code column} on, and else 0. */
    public int vectorEnd(Launch launch, int column, int length) {
        int end = Integer.MAX_VALUE;
        for (int position : tapped) {
            View array = launch.arrays().get(position);
            end = Math.min(end, isAligned(array, column, length) ? array.extent(array.rank() - 1) : 0);
        }
        return end;
    }

    public static boolean outputsAreAligned(Launch launch, int column, int length) {
        for (View output : launch.outputs()) {
            if (output != null && !isAligned(output, column, length)) {
                return false;
            }
        }
        return true;
    }

    public static boolean isAligned(View view, int column, int length) {
        for (int axis = 0; axis < view.rank() - 1; axis++) {
            if (view.extent(axis) > 1 && view.stride(axis) % length != 0) {
                return false;
            }
        }
        return view.hasDenseRows() && (view.offset() + column) % length == 0;
    }
}
