package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Slicing;
import dev.heddle.runtime.format.Slicing.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the grids of a call with {@code @Components} apart, as its kernel's {@link Slicing} says. */
final class Slices {
    private Slices() {}

    /** The call's own arrays, and then the hidden ones. */
    static List<View> ofArrays(Slicing slicing, List<View> given) {
        List<View> arrays = new ArrayList<>(given);
        for (Slice slice : slicing.slices()) {
            View whole = given.get(slice.array());
            if (slice.isRest()) {
                boolean needed = slicing.slices().stream()
                        .anyMatch(other -> other.array() == slice.array() && isMissing(other, whole));
                arrays.add(needed ? whole : emptied(whole));
            } else {
                arrays.add(
                        isMissing(slice, whole)
                                ? emptied(whole.component(slice.axis(), 0))
                                : whole.component(slice.axis(), slice.component()));
            }
        }
        return arrays;
    }

    static List<@Nullable View> ofOutput(Slicing slicing, @Nullable View output) {
        List<@Nullable View> results = new ArrayList<>();
        for (int component = 0; component < slicing.axis().count(); component++) {
            results.add(
                    output == null ? null : output.component(slicing.axis().position(output.rank() - 1), component));
        }
        return results;
    }

    /** Refuses an output or a state that has another number of components than the kernel returns. */
    static void requireCounts(Request request, Slicing slicing, Outputs outputs) {
        slicing.state()
                .ifPresent(state -> requireCount(
                        request,
                        slicing,
                        "state " + request.descriptor().arrays().get(state).name(),
                        request.arrays().get(state)));
        for (View output : outputs.views()) {
            if (output != null) {
                requireCount(request, slicing, "the output", output);
            }
        }
    }

    private static void requireCount(Request request, Slicing slicing, String name, View grid) {
        int axis = slicing.axis().position(grid.rank() - 1);
        if (grid.extent(axis) != slicing.axis().count()) {
            throw request.refusal(name + " has shape " + Arrays.toString(grid.shape())
                    + ", but @Components needs length " + slicing.axis().count() + " on axis " + axis);
        }
    }

    private static boolean isMissing(Slice slice, View whole) {
        return slice.component() >= whole.extent(slice.axis());
    }

    private static View emptied(View view) {
        return view.slice(view.rank() - 1, 0, 0, 1);
    }
}
