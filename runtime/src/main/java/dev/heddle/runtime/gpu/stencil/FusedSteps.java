package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.gpu.launch.Estimates;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.tuning.Knob;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A way to take several steps in each launch.
 *
 * @param depth the most steps of one launch
 * @param cycles an estimate for all the steps of the call
 * @param inPlace whether a launch has read all that it needs before it writes
 * @param sizes what tuning may change of it
 * @param planner gives the pass from a launch's arrays to its outputs, with all but {@link Kind#STEPS} set
 */
record FusedSteps(
        Strategy strategy,
        int depth,
        double cycles,
        boolean inPlace,
        Map<Knob, Integer> sizes,
        Function<Launch, Pass> planner) {
    /** The fastest by estimate, or the one that is forced. Empty if that is one launch a step. */
    static Optional<FusedSteps> choose(LoadedKernel kernel, Launch launch, int steps, Estimates estimates) {
        boolean forced = Strategy.TEMPORAL.isForced(kernel) || Strategy.RESIDENT.isForced(kernel);
        // A block takes all the steps of its launch, and only a launch can tell how long loops run.
        boolean mayOutlast =
                kernel.mayOutlastWatchdog(launch, steps) && Double.isInfinite(kernel.seconds(launch, steps));
        if (!forced
                && (steps == 1 || mayOutlast || !kernel.threadsShareCheaply() || Strategy.forcesSingleSteps(kernel))) {
            return Optional.empty();
        }
        Optional<FusedSteps> temporal = usable(kernel, Schedule.TEMPORAL, launch)
                .filter(callable -> !Strategy.RESIDENT.isForced(kernel))
                .flatMap(callable -> TemporalPlan.best(callable, launch, steps, estimates, kernel.steering()));
        if (temporal.isPresent() && forced) {
            return temporal;
        }
        Optional<FusedSteps> resident = usable(kernel, Schedule.RESIDENT, launch)
                .flatMap(callable -> ResidentPlan.best(callable, launch, steps, estimates, kernel.steering()));
        double single = steps * singleStep(kernel, launch, estimates);
        return Stream.concat(temporal.stream(), resident.stream())
                .filter(fused -> forced || fused.cycles() < single)
                .min(Comparator.comparingDouble(FusedSteps::cycles));
    }

    static int launches(int steps, int depth) {
        return (steps - 1) / depth + 1;
    }

    private static double singleStep(LoadedKernel kernel, Launch launch, Estimates estimates) {
        KernelDescriptor descriptor = launch.descriptor();
        int bytes = 0;
        for (int array = 0; array < descriptor.arrays().size(); array++) {
            KernelDescriptor.Array declared = descriptor.arrays().get(array);
            int result = descriptor.resultFor(array);
            boolean read = declared.access() != KernelDescriptor.Access.NONE
                    && declared.rank() == launch.space().rank();
            boolean written = result >= 0 && descriptor.gpu().passedOn().get(result) < 0;
            bytes += declared.type().bytes() * ((read ? 1 : 0) + (written ? 1 : 0));
        }
        double cells = (double) launch.space().size();
        return estimates.evenly(cells * kernel.get(Schedule.GENERAL).entry().size(Size.INSTRUCTIONS), cells * bytes);
    }

    private static Optional<LoadedKernel.Callable> usable(LoadedKernel kernel, Schedule schedule, Launch launch) {
        return Optional.ofNullable(kernel.find(schedule))
                .filter(callable -> kernel.footprint().allows(callable.entry().fusion(), launch));
    }
}
