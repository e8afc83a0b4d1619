package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.KernelDescriptor;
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

    IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException(descriptor().name() + ": " + reason);
    }
}
