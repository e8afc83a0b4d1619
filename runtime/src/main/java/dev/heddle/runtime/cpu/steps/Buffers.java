package dev.heddle.runtime.cpu.steps;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Copies;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.cpu.timetile.TileSpace;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The two grids between which each computed state goes back and forth: its own, and a partner.
 *
 * <p>The partner is a spare copy, unless another state only takes over this one's last value and is read at its own cell.
 * Then a step writes over that follower, and the two trade places.
 */
final class Buffers {
    private final Workers workers;
    private final Launch launch;

    /** Per result; null for a follower. */
    private final List<@Nullable View> states;

    private final List<@Nullable View> partners = new ArrayList<>();

    /** Per result, the one that follows it, or -1. */
    private final int[] followers;

    /** A follower's cells outside the index space, which are put aside while it stands in for its leader. */
    private final List<Aside> aside = new ArrayList<>();

    /** The grid of which the states are components, if none follows another. It gets one spare, with which it can trade. */
    private final @Nullable View joined;

    private @Nullable View joinedSpare;

    private record Aside(View cells, View copy) {}

    Buffers(Workers workers, Job job, boolean mayFollow) {
        this.workers = workers;
        this.launch = job.launch;
        states = new ArrayList<>(launch.outputs());
        followers = new int[states.size()];
        Arrays.fill(followers, -1);
        for (int result = 0; mayFollow && result < followers.length; result++) {
            int leader = TileSpace.followed(job.descriptor, result);
            if (leader >= 0 && mayTrade(job, state(leader), state(result))) {
                followers[leader] = result;
                states.set(result, null);
            }
        }
        joined = states.contains(null) ? null : launch.joinedOutputs().orElse(null);
    }

    /** The views for each of which it needs a spare. */
    List<View> wanted() {
        if (joined != null) {
            return List.of(joined);
        }
        List<View> wanted = new ArrayList<>();
        for (int result = 0; result < followers.length; result++) {
            if (followers[result] >= 0) {
                wanted.addAll(outside(state(followers[result])));
            } else if (states.get(result) != null) {
                wanted.add(state(result));
            }
        }
        return wanted;
    }

    /** Takes those spares, and writes to the followers. */
    void start(List<View> spares) {
        Iterator<View> next = spares.iterator();
        joinedSpare = joined == null ? null : next.next();
        for (int result = 0; result < followers.length; result++) {
            if (joinedSpare != null) {
                partners.add(launch.component(joinedSpare, result));
            } else if (followers[result] >= 0) {
                for (View cells : outside(state(followers[result]))) {
                    aside.add(new Aside(cells, next.next()));
                }
                partners.add(state(followers[result]));
            } else {
                partners.add(states.get(result) == null ? null : next.next());
            }
        }
        for (Aside cells : aside) {
            Copies.copy(workers, cells.cells, cells.copy);
        }
        for (int result = 0; result < followers.length; result++) {
            // No step writes these cells, but every step may read them.
            List<View> from = outside(states.get(result));
            List<View> to = outside(partners.get(result));
            for (int i = 0; i < from.size(); i++) {
                Copies.copy(workers, from.get(i), to.get(i));
            }
        }
    }

    /** The launch that reads the states after so many turns, with the scalars as they are after so many steps. */
    Launch turn(int turns, int steps) {
        KernelDescriptor kernel = launch.descriptor();
        List<@Nullable View> from = turns % 2 == 0 ? states : partners;
        List<@Nullable View> to = turns % 2 == 0 ? partners : states;
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int result = 0; result < followers.length; result++) {
            View read = from.get(result);
            if (read != null) {
                arrays.set(kernel.results().get(result).state().orElseThrow(), read);
            }
            if (followers[result] >= 0) {
                arrays.set(
                        kernel.results().get(followers[result]).state().orElseThrow(),
                        Objects.requireNonNull(to.get(result)));
            }
        }
        long[] scalars = new long[launch.scalars().length];
        kernel.advance(launch.scalars(), steps, scalars);
        return launch.with(arrays, scalars, to);
    }

    /** Leaves each state in its own grid. */
    void finish(int turns) {
        if (turns % 2 == 1 && joined != null && joinedSpare != null && trade(joined, joinedSpare)) {
            return;
        }
        for (int result = 0; turns % 2 == 1 && result < followers.length; result++) {
            View state = states.get(result);
            View partner = partners.get(result);
            if (state == null || partner == null || trade(state, partner)) {
                continue;
            }
            if (followers[result] >= 0) {
                Copies.exchange(workers, partner.slice(launch.space()), state.slice(launch.space()));
            } else {
                Copies.copy(workers, partner.slice(launch.space()), state.slice(launch.space()));
            }
        }
        for (Aside cells : aside) {
            Copies.copy(workers, cells.copy, cells.cells);
        }
    }

    /** Only whole grids can. */
    private static boolean trade(View state, View partner) {
        boolean whole = HeapStorage.isAllOf(state) && HeapStorage.isAllOf(partner);
        if (whole) {
            ((HeapStorage) state.storage()).swap((HeapStorage) partner.storage());
        }
        return whole;
    }

    private static boolean mayTrade(Job job, View leader, View follower) {
        return job.kernel.isOptimised() && Arrays.equals(leader.shape(), follower.shape());
    }

    private View state(int result) {
        return Objects.requireNonNull(launch.outputs().get(result));
    }

    /** The slabs of a view around the index space. */
    private List<View> outside(@Nullable View view) {
        return view == null ? List.of() : view.around(launch.space());
    }
}
