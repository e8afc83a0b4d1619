package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The grids that a call writes, one per result and null where it is discarded.
 *
 * @param states whether they are the {@code @State} arrays of {@code Steps}, and not the outputs of {@code Into}
 */
record Outputs(List<@Nullable View> views, boolean states) {
    static final Outputs NONE = new Outputs(List.of(), false);

    String name(KernelDescriptor kernel, int result) {
        KernelDescriptor.Result component = kernel.outputs().get(result);
        if (states) {
            return "state "
                    + kernel.arrays().get(component.state().orElseThrow()).name();
        }
        return views.size() == 1 ? "the output" : "output " + component.name();
    }
}
