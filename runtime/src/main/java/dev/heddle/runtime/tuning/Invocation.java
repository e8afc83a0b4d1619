package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Any of the ways in which a back end runs a kernel.
 *
 * @param steps 0 unless the call is {@code Steps}
 * @param passed makes a filter's result; null for any other kernel
 */
record Invocation(Launch launch, int steps, @Nullable IntFunction<View> passed) {
    private static final long[] NO_RESULTS = {};

    Invocation(Launch launch, int steps) {
        this(launch, steps, null);
    }

    KernelDescriptor kernel() {
        return launch.descriptor();
    }

    long[] runOn(Backend backend) {
        if (passed != null) {
            backend.filter(launch, passed);
        } else if (steps > 0) {
            backend.steps(launch, steps);
        } else if (launch.outputs().isEmpty()) {
            return backend.reduce(launch);
        } else {
            backend.run(launch);
        }
        return NO_RESULTS;
    }

    /** A histogram's, or else 0. */
    int bins() {
        for (View output : launch.outputs()) {
            if (output != null && kernel().kind() == Kind.HISTOGRAM) {
                return output.extent(0);
            }
        }
        return 0;
    }

    /** What it moves if each step reads one cell of each array for each element, and writes each output once. */
    double bytes() {
        long elements = launch.space().size();
        double bytes = 0;
        for (int array = 0; array < launch.arrays().size(); array++) {
            View view = launch.arrays().get(array);
            if (kernel().arrays().get(array).access() != Access.NONE) {
                bytes += (double) Math.min(elements, view.size()) * view.type().bytes();
            }
        }
        for (View output : launch.outputs()) {
            if (output != null) {
                bytes += (double) Math.min(elements, output.size())
                        * output.type().bytes();
            }
        }
        return bytes * Math.max(1, steps);
    }
}
