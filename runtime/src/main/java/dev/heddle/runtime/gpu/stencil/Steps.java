package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.gpu.launch.Boxes;
import dev.heddle.runtime.gpu.launch.Launcher;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.PlanCache;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Advances states by launches that go back and forth between each and a twin of it. Everything is planned before the
 * first launch, so the later ones allocate nothing.
 */
public final class Steps {
    private static final PlanCache.Planner<Optional<FusedSteps>> FUSED =
            (kernel, launch, steps) -> FusedSteps.choose(kernel, launch, steps, kernel.estimates(launch));

    private final Launcher launcher;
    private final ViewCopies copies;
    private final Temporaries temporaries;
    private final Launch launch;
    private final int steps;
    private final LoadedKernel kernel;

    /** The plans read these as they are at each launch. */
    private final long[] scalars;

    /** By result, what even and odd launches read and write. */
    private final List<View> evenReads;

    private final List<View> oddReads;
    private final List<@Nullable View> evenWrites;
    private final List<@Nullable View> oddWrites;
    private final List<Integer> endingInTwin = new ArrayList<>();

    public Steps(
            Launcher launcher,
            LoadedKernel kernel,
            ViewCopies copies,
            Temporaries temporaries,
            Launch launch,
            int steps) {
        this.launcher = launcher;
        this.copies = copies;
        this.temporaries = temporaries;
        this.launch = launch;
        this.steps = steps;
        this.kernel = kernel;
        this.scalars = new long[launch.scalars().length];
        List<View> states =
                launch.outputs().stream().map(Objects::requireNonNull).toList();
        this.evenReads = new ArrayList<>(states);
        this.oddReads = new ArrayList<>(states);
        this.evenWrites = new ArrayList<>(states);
        this.oddWrites = new ArrayList<>(states);
    }

    public void run() {
        launcher.plans().get(FUSED, kernel, launch, steps).ifPresentOrElse(this::runFused, this::runSingly);
        for (int result : endingInTwin) {
            GpuStorage.of(evenReads.get(result)).swap(GpuStorage.of(oddReads.get(result)));
        }
    }

    private void runFused(FusedSteps fused) {
        int launches = FusedSteps.launches(steps, fused.depth());
        addTwins(result -> !fused.inPlace(), launches, true);
        fused.strategy().report(kernel, launch);
        fused.sizes().forEach(kernel.steering()::took);
        Pass even = fused.planner().apply(step(evenReads, evenWrites));
        Pass odd = launches > 1 ? fused.planner().apply(step(oddReads, oddWrites)) : even;
        for (int number = 0; number < launches; number++) {
            int taken = number * fused.depth();
            launch.descriptor().advance(launch.scalars(), taken, scalars);
            launcher.run(
                    kernel, (number % 2 == 0 ? even : odd).set(Kind.STEPS, Math.min(fused.depth(), steps - taken)));
        }
    }

    /** A state that is read only at the element's own cell needs no twin. */
    private void runSingly() {
        List<Relay> relays = Relay.of(launch, steps);
        if (BrickSteps.isChosen(kernel, launch, steps, !relays.isEmpty())
                && new BrickSteps(launcher, kernel, launch).run(steps, temporaries)) {
            return;
        }
        addTwins(
                result -> readsNeighbours(launch, result) && relays.stream().noneMatch(relay -> relay.includes(result)),
                steps,
                relays.isEmpty());
        for (Relay relay : relays) {
            relay.begin(launch, temporaries, copies);
            relay.route(evenReads, evenWrites);
            relay.route(oddReads, oddWrites);
        }
        Launch even = step(evenReads, evenWrites);
        Launch odd = step(oddReads, oddWrites);
        Plan evenPlan = launcher.plans().get(StencilPlan.PLANNER, kernel, even, 0);
        Plan oddPlan = steps > 1 ? launcher.plans().get(StencilPlan.PLANNER, kernel, odd, 0) : evenPlan;
        for (int step = 0; step < steps; step++) {
            launch.descriptor().advance(launch.scalars(), step, scalars);
            launcher.run(kernel, step % 2 == 0 ? evenPlan : oddPlan, step % 2 == 0 ? even : odd);
            for (int relay = 0; relay < relays.size(); relay++) {
                relays.get(relay).handDown();
            }
        }
        relays.forEach(relay -> relay.end(copies));
    }

    /**
     * After an odd number of launches a whole grid trades buffers with its twin, and a view starts in the twin. The components
     * of a whole grid may get one twin for them all, so that they too can trade.
     */
    private void addTwins(IntPredicate needsTwin, int launches, boolean mayJoin) {
        boolean odd = launches % 2 == 1;
        int[] needy = IntStream.range(0, evenReads.size()).filter(needsTwin).toArray();
        View joined = mayJoin && needy.length > 0 ? launch.joinedOutputs().orElse(null) : null;
        if (joined != null && GpuStorage.isAllOf(joined)) {
            View twin = temporaries.like(joined);
            for (int result = 0; result < evenReads.size(); result++) {
                addTwin(result, launch.component(twin, result), false);
            }
            if (odd) {
                endingInTwin.add(0);
            }
            return;
        }
        for (int result : needy) {
            View state = state(launch, result);
            addTwin(result, temporaries.like(state), odd && !GpuStorage.isAllOf(state));
            if (odd && GpuStorage.isAllOf(state)) {
                endingInTwin.add(result);
            }
        }
    }

    private void addTwin(int result, View twin, boolean startsInTwin) {
        View state = state(launch, result);
        if (startsInTwin) {
            copies.copy(state, twin);
        } else {
            Boxes.outside(state.shape(), launch.space())
                    .forEach(slab -> copies.copy(state.slice(slab), twin.slice(slab)));
        }

        evenReads.set(result, startsInTwin ? twin : state);
        oddReads.set(result, startsInTwin ? state : twin);
        evenWrites.set(result, oddReads.get(result));
        oddWrites.set(result, evenReads.get(result));
    }

    private Launch step(List<View> reads, List<@Nullable View> writes) {
        return step(launch, scalars, reads, writes);
    }

    /** The call's launch with other views for its states. */
    static Launch step(Launch launch, long[] scalars, List<View> reads, List<@Nullable View> writes) {
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int result = 0; result < reads.size(); result++) {
            arrays.set(array(launch, result), reads.get(result));
        }
        return launch.with(arrays, scalars, writes);
    }

    static boolean readsNeighbours(Launch launch, int result) {
        KernelDescriptor.Access access =
                launch.descriptor().arrays().get(array(launch, result)).access();
        return access != KernelDescriptor.Access.NONE && access != KernelDescriptor.Access.OWN_CELL;
    }

    /** The position of the array that a result replaces. */
    static int array(Launch launch, int result) {
        return launch.descriptor().results().get(result).state().orElseThrow();
    }

    static View state(Launch launch, int result) {
        return launch.arrays().get(array(launch, result));
    }
}
