package dev.heddle.runtime.cpu.rows;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Tap;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with its grids: the part of a {@link Job} that depends on neither the index space nor the scalars. Small calls
 * in turn on the same grids share one. The job's fields of the same names say what these are.
 */
final class Binding {
    final HeapView[] arrays;
    final Gather[] gathers;
    final @Nullable HeapView[] outputs;
    final List<ElementType> resultTypes = new ArrayList<>();
    final Box safe;
    final Box inside;
    final boolean tapsNothing;
    final boolean inPlace;
    final boolean overwritesGuessedBytes;
    final Job.@Nullable PassedTap[] passedTaps;

    final Box withinOneFold;

    /** Whether each grid is one Java array. */
    final boolean isWhole;

    /** Whether each tapped array is one Java array with dense rows. */
    final boolean hasDenseTaps;

    Job.@Nullable Chosen lastChosen;

    private final KernelDescriptor descriptor;
    private final int coordinates;
    private final List<KernelDescriptor.Result> results = new ArrayList<>();

    private Binding(CpuKernel kernel, Launch launch) {
        descriptor = launch.descriptor();
        arrays = new HeapView[launch.arrays().size()];
        gathers = new Gather[arrays.length];
        coordinates = descriptor.placing().coordinates().size();
        results.addAll(descriptor.placing().coordinates());
        results.addAll(descriptor.results());
        outputs = new HeapView[coordinates + launch.outputs().size()];
        boolean shared = false;
        boolean guessed = false;
        boolean whole = true;
        for (int result = 0; result < outputs.length; result++) {
            HeapView cells =
                    result < coordinates ? null : placed(launch.outputs().get(result - coordinates));
            outputs[result] = cells;
            whole &= cells == null || cells.isOneArray();
            resultTypes.add(results.get(result).type());
        }
        for (int array = 0; array < arrays.length; array++) {
            View input = launch.arrays().get(array);
            arrays[array] = HeapView.of(input);
            gathers[array] = arrays[array].gather();
            whole &= arrays[array].isOneArray();
            for (View output : launch.outputs()) {
                if (output != null && mayOverwrite(output, input, array)) {
                    shared = true;
                    guessed |= input.type() == ElementType.BYTE
                            && descriptor.arrays().get(array).access() != KernelDescriptor.Access.OWN_CELL;
                }
            }
        }
        inPlace = shared;
        overwritesGuessedBytes = guessed;
        isWhole = whole;
        boolean anyEmpty = false;
        boolean dense = true;
        for (TapLine line : kernel.lines()) {
            anyEmpty |= arrays[line.array()].view().isEmpty();
            dense &= arrays[line.array()].isOneDenseArray();
        }
        tapsNothing = anyEmpty;
        hasDenseTaps = dense && !anyEmpty;
        safe = elementsInside(kernel, true);
        inside = elementsInside(kernel, false);
        withinOneFold = withinOneFold(kernel);
        passedTaps = passedTaps(kernel);
    }

    /** The kernel's last one if that still holds. It is held weakly, so that it keeps no grid from being collected. */
    static Binding of(CpuKernel kernel, Launch launch) {
        Binding binding = kernel.lastBinding.get();
        if (binding == null || !binding.holdsFor(launch)) {
            binding = new Binding(kernel, launch);
            kernel.lastBinding = new WeakReference<>(binding);
        }
        return binding;
    }

    private boolean holdsFor(Launch launch) {
        boolean holds = coordinates + launch.outputs().size() == outputs.length;
        for (int array = 0; holds && array < arrays.length; array++) {
            holds = HeapView.of(launch.arrays().get(array)) == arrays[array];
        }
        for (int result = coordinates; holds && result < outputs.length; result++) {
            holds = placed(launch.outputs().get(result - coordinates)) == outputs[result];
        }
        return holds;
    }

    private static @Nullable HeapView placed(@Nullable View output) {
        return output == null ? null : HeapView.of(output);
    }

    /** One process's share may be given more rows of an array than it writes. */
    private boolean mayOverwrite(View output, View input, int array) {
        return output.storage() == input.storage()
                && (descriptor.kind().isScan() || output.offset() == input.offset())
                && descriptor.footprint().readsOwnCell(array);
    }

    private Job.@Nullable PassedTap[] passedTaps(CpuKernel kernel) {
        Job.@Nullable PassedTap[] passed = new Job.PassedTap[outputs.length];
        for (int result = 0; kernel.isOptimised() && !tapsNothing && result < passed.length; result++) {
            OptionalInt number = results.get(result).tap();
            if (number.isPresent()) {
                Tap tap = descriptor.taps().get(number.getAsInt());
                passed[result] = new Job.PassedTap(TapLine.find(kernel.lines(), tap), TapLine.offset(tap));
            }
        }
        return passed;
    }

    /** The elements whose taps cross no edge, or none that throws. */
    private Box elementsInside(CpuKernel kernel, boolean throwingOnly) {
        int[] lower = new int[descriptor.indices().size()];
        int[] upper = new int[lower.length];
        Arrays.fill(lower, Integer.MIN_VALUE);
        Arrays.fill(upper, Integer.MAX_VALUE);
        for (TapReach reach : kernel.reaches) {
            Sides sides = reach.sides();
            long extent = gathers[reach.array()].length(reach.axis());
            long before = throwingOnly ? room(sides.lower(), sides.upper(), extent) : 0;
            long after = throwingOnly ? room(sides.upper(), sides.lower(), extent) : 0;
            lower[reach.index()] = (int) Math.max(lower[reach.index()], -before - reach.least());
            upper[reach.index()] = (int) Math.min(upper[reach.index()], extent + after - reach.most());
        }
        return new Box(lower, upper);
    }

    /** How far a subscript may lie beyond one end, and not come to an edge that throws. */
    private static long room(Edge end, Edge opposite, long extent) {
        if (end == Edge.THROW) {
            return 0;
        }
        return opposite == Edge.THROW && Sides.reflects(end) ? Math.max(0, extent - 1) : 1L << Integer.SIZE;
    }

    private Box withinOneFold(CpuKernel kernel) {
        int[] lower = new int[safe.rank()];
        int[] upper = new int[safe.rank()];
        for (int index = 0; index < lower.length; index++) {
            lower[index] = safe.lower(index);
            upper[index] = safe.upper(index);
        }
        for (TapReach reach : kernel.reaches) {
            if (!reach.sides().areBoth(Edge.THROW)) {
                int extent = gathers[reach.array()].length(reach.axis());
                int index = reach.index();
                lower[index] = Math.max(lower[index], 0);
                upper[index] = Math.min(upper[index], Math.max(-reach.least(), reach.most()) < extent ? extent : 0);
            }
        }
        return new Box(lower, upper);
    }
}
