package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Advances states by one launch a step, back and forth between each and a twin of it. A state that is read only at the
 * element's own cell needs no twin.
 */
final class Steps {
    private final Launcher launcher;
    private final DeviceMemory memory;
    private final ViewCopies copies;

    Steps(Launcher launcher, DeviceMemory memory, ViewCopies copies) {
        this.launcher = launcher;
        this.memory = memory;
        this.copies = copies;
    }

    void run(Launch launch, int steps) {
        LoadedKernel kernel = launcher.load(launch.kernel());
        try (Temporaries temporaries = new Temporaries(memory)) {
            List<View> states =
                    launch.outputs().stream().map(Objects::requireNonNull).toList();
            List<View> twins = IntStream.range(0, states.size())
                    .mapToObj(result ->
                            needsTwin(launch, result) ? temporaries.like(states.get(result)) : states.get(result))
                    .toList();
            List<View> first = new ArrayList<>(states);
            List<View> second = new ArrayList<>(twins);
            List<Integer> endingInTwin = new ArrayList<>();
            for (int result = 0; result < states.size(); result++) {
                View state = states.get(result);
                View twin = twins.get(result);
                if (!needsTwin(launch, result)) {
                    continue;
                }
                if (steps % 2 == 0 || isWholeStorage(state)) {
                    copyOutside(launch.space(), state, twin);
                    if (steps % 2 == 1) {
                        endingInTwin.add(result);
                    }
                } else {
                    copies.copy(state, twin);
                    first.set(result, twin);
                    second.set(result, state);
                }
            }
            alternate(kernel, launch, steps, first, second);
            endingInTwin.forEach(result -> GpuStorage.of(states.get(result)).swap(GpuStorage.of(twins.get(result))));
        }
    }

    private void alternate(LoadedKernel kernel, Launch launch, int steps, List<View> first, List<View> second) {
        long[] scalars = new long[launch.scalars().length];
        Plan there = StencilPlan.of(kernel, step(launch, scalars, first, second));
        Plan back = steps > 1 ? StencilPlan.of(kernel, step(launch, scalars, second, first)) : there;
        for (int step = 0; step < steps; step++) {
            launch.descriptor().advance(launch.scalars(), step, scalars);
            launcher.run(step % 2 == 0 ? there : back);
        }
    }

    private static Launch step(Launch launch, long[] scalars, List<View> from, List<View> to) {
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int result = 0; result < from.size(); result++) {
            arrays.set(array(launch, result), from.get(result));
        }
        return new Launch(launch.kernel(), arrays, scalars, new ArrayList<>(to), launch.space());
    }

    /** The slabs overlap, which keeps each one evenly spaced in memory. */
    private void copyOutside(Box space, View state, View twin) {
        for (int axis = 0; axis < space.rank(); axis++) {
            for (Box slab : Boxes.sides(Boxes.of(state.shape()), space, axis)) {
                copies.copy(state.slice(slab), twin.slice(slab));
            }
        }
    }

    private static boolean needsTwin(Launch launch, int result) {
        KernelDescriptor.Access access =
                launch.descriptor().arrays().get(array(launch, result)).access();
        return access != KernelDescriptor.Access.NONE && access != KernelDescriptor.Access.OWN_CELL;
    }

    private static int array(Launch launch, int result) {
        return launch.descriptor().results().get(result).state().orElseThrow();
    }

    private static boolean isWholeStorage(View view) {
        return view.isContiguous() && view.size() == view.storage().size();
    }
}
