package dev.heddle.runtime.cpu.steps;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.StencilPass;
import dev.heddle.runtime.cpu.storage.Copies;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.cpu.timetile.RingMemory;
import dev.heddle.runtime.cpu.timetile.SteeredTiles;
import dev.heddle.runtime.cpu.timetile.TilePlan;
import dev.heddle.runtime.cpu.timetile.TimeTile;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.tuning.Steering;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Advances a stencil's states, going back and forth between each and one spare copy of it. */
public final class Stepper {
    private static final int STRIP_RATIO = 4;

    private final CpuSettings settings;
    private final Workers workers;
    private final Steering steering;
    private final RingMemory rings = new RingMemory();

    /** Kept for the next call, since fresh memory takes as long to get as a dozen steps do to run. */
    private SoftReference<List<View>> idleSpares = new SoftReference<>(new ArrayList<>());

    public Stepper(CpuSettings settings, Workers workers, Steering steering) {
        this.steering = steering;
        this.settings = settings;
        this.workers = workers;
    }

    public void run(Job job, int steps) {
        Launch launch = job.launch;

        int threads = workers.threadsFor(job.space.size() * Math.min(steps, 16));
        TilePlan plan = SteeredTiles.plan(job, steps, threads, settings, steering);
        Followers followers = new Followers(job, plan == null);
        List<@Nullable View> current = followers.computed();
        List<@Nullable View> next = spares(current, launch.space());
        int passes =
                plan == null ? steps : (int) Runs.divideUp(steps, plan.shape().depth());
        for (int pass = 0, done = 0; pass < passes; pass++) {
            int depth = (steps - done) / (passes - pass);
            Job step = new Job(job.kernel, between(launch, current, next, done));
            if (plan == null) {
                StencilPass.run(workers, step);
                followers.takeOver(current);
            } else {
                rings.reset();
                workers.run(threads, plan.tiles(), workspace -> new TimeTile(step, plan, depth, workspace, rings)::run);
            }
            done += depth;
            List<@Nullable View> written = next;
            next = current;
            current = written;
        }
        for (int result = 0; passes % 2 == 1 && result < current.size(); result++) {
            View state = followers.computed().get(result);
            if (state != null) {
                bringBack(Objects.requireNonNull(current.get(result)), state, launch.space());
            }
        }
    }

    public void release() {
        idleSpares.clear();
        rings.release();
    }

    private static Launch between(Launch launch, List<@Nullable View> from, List<@Nullable View> to, int done) {
        KernelDescriptor kernel = launch.descriptor();
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int result = 0; result < from.size(); result++) {
            View state = from.get(result);
            if (state != null) {
                arrays.set(kernel.results().get(result).state().orElseThrow(), state);
            }
        }
        long[] scalars = new long[launch.scalars().length];
        kernel.advance(launch.scalars(), done, scalars);
        return new Launch(launch.kernel(), arrays, scalars, to, launch.space());
    }

    private List<@Nullable View> spares(List<@Nullable View> states, Box space) {
        List<View> idle = Objects.requireNonNullElseGet(idleSpares.get(), ArrayList::new);
        List<@Nullable View> spares = new ArrayList<>();
        for (View state : states) {
            spares.add(state == null ? null : takeLike(state, idle));
        }
        for (int result = 0; result < states.size(); result++) {
            View state = states.get(result);
            View spare = spares.get(result);
            if (state != null) {
                if (spare == null) {
                    // Those that did not fit go first, unless this is a thin strip that is stepped between their turns.
                    idle.removeIf(unfit -> unfit.size() < STRIP_RATIO * state.size());
                    spare = View.dense(
                            new HeapStorage(state.type(), state.shape(), settings.chunkCells()), state.shape());
                    spares.set(result, spare);
                }
                copyOutside(state, spare, space);
            }
        }
        spares.stream().filter(Objects::nonNull).forEach(idle::add);
        idleSpares = new SoftReference<>(idle);
        return spares;
    }

    private static @Nullable View takeLike(View state, List<View> idle) {
        for (int i = 0; i < idle.size(); i++) {
            if (idle.get(i).type() == state.type() && Arrays.equals(idle.get(i).shape(), state.shape())) {
                return idle.remove(i);
            }
        }
        return null;
    }

    /** No step writes these cells, but every step may read them. */
    private void copyOutside(View state, View spare, Box space) {
        View from = state;
        View to = spare;
        for (int axis = 0; axis < state.rank(); axis++) {
            copySlice(from, to, axis, 0, space.lower(axis));
            copySlice(from, to, axis, space.upper(axis), state.extent(axis));
            from = from.slice(axis, space.lower(axis), space.upper(axis), 1);
            to = to.slice(axis, space.lower(axis), space.upper(axis), 1);
        }
    }

    private void copySlice(View source, View target, int axis, int from, int to) {
        if (from < to) {
            Copies.copy(workers, source.slice(axis, from, to, 1), target.slice(axis, from, to, 1));
        }
    }

    private void bringBack(View spare, View state, Box space) {
        if (HeapStorage.isAllOf(state)) {
            ((HeapStorage) state.storage()).swap((HeapStorage) spare.storage());
        } else {
            Copies.copy(workers, spare.slice(space), state.slice(space));
        }
    }
}
