package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Slicing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel call as the user made it.
 *
 * @param region what {@code within} gave, if anything
 */
@SuppressWarnings("ArrayRecordComponent") // Built for every launch, and never compared.
public record Request(
        CompiledKernel kernel,
        List<View> arrays,
        long[] scalars,
        @Nullable Box region) {
    public KernelDescriptor descriptor() {
        return kernel.descriptor();
    }

    /** Takes the outputs as the user gave them. */
    Launch launch(List<@Nullable View> outputs, Box space) {
        Slicing slicing = descriptor().slicing().orElse(null);
        return slicing == null
                ? new Launch(kernel, arrays, scalars, outputs, space)
                : new Launch(
                        kernel,
                        Slices.ofArrays(slicing, arrays),
                        scalars,
                        Slices.ofOutput(slicing, outputs.get(0)),
                        space);
    }

    IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException(descriptor().name() + ": " + reason);
    }
}
