package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.gpu.launch.Boxes;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A computed state and the states that only hand its earlier values down, as in {@code prev = u[y][x]}. A step writes
 * the new values over the oldest, and then each state takes the buffer of the one before it, so nothing is copied.
 */
final class Relay {
    /** A view has no buffer of its own to trade. From this many steps on, it pays to work on a copy of it. */
    private static final int STEPS_TO_COPY_A_VIEW = 4;

    /** Cells that wait elsewhere until the last step is done. */
    private record Parked(View home, View away) {}

    /** The computed one first. */
    private final List<Integer> results;

    /** The states in that order, and a spare if the last cannot be overwritten in place. */
    private final List<View> buffers = new ArrayList<>();

    /** Last in, first out. */
    private final List<Parked> parked = new ArrayList<>();

    private Relay(List<Integer> results) {
        this.results = results;
    }

    /** The relays of a call. Its other states are written in each step. */
    static List<Relay> of(Launch launch, int steps) {
        List<Integer> passedOn = launch.descriptor().gpu().passedOn();
        List<Relay> relays = new ArrayList<>();
        for (int head = 0; head < passedOn.size(); head++) {
            List<Integer> results = new ArrayList<>();
            for (int next = passedOn.get(head) < 0 ? head : -1;
                    next >= 0 && mayJoin(launch, steps, head, next);
                    next = passedOn.indexOf(Steps.array(launch, next))) {
                results.add(next);
            }
            if (results.size() > 1) {
                relays.add(new Relay(results));
            }
        }
        return relays;
    }

    /** All the buffers take the first state's cells outside the index space, so no other state's may be read there. */
    private static boolean mayJoin(Launch launch, int steps, int head, int result) {
        View first = Steps.state(launch, head);
        View state = Steps.state(launch, result);
        return Arrays.equals(first.shape(), state.shape())
                && (GpuStorage.isAllOf(state) || steps >= STEPS_TO_COPY_A_VIEW)
                && (result == head
                        || !Steps.readsNeighbours(launch, result)
                        || launch.space().size() == state.size());
    }

    boolean includes(int result) {
        return results.contains(result);
    }

    /** Gets the buffers ready for the first step. */
    void begin(Launch launch, Temporaries temporaries, ViewCopies copies) {
        for (int result : results) {
            View state = Steps.state(launch, result);
            View own = GpuStorage.isAllOf(state) ? state : temporaries.like(state);
            if (!GpuStorage.isAllOf(state)) {
                copies.copy(state, own);
                parked.add(new Parked(state, own));
            }
            buffers.add(own);
        }
        List<Box> rim = Boxes.outside(buffers.get(0).shape(), launch.space());
        for (View buffer : buffers.subList(1, buffers.size())) {
            for (Box slab : rim) {
                View away = temporaries.like(buffer.slice(slab));
                copies.copy(buffer.slice(slab), away);
                parked.add(new Parked(buffer.slice(slab), away));
            }
        }
        if (Steps.readsNeighbours(launch, results.get(results.size() - 1))) {
            buffers.add(temporaries.like(buffers.get(0)));
        }
        for (View buffer : buffers.subList(1, buffers.size())) {
            rim.forEach(slab -> copies.copy(buffers.get(0).slice(slab), buffer.slice(slab)));
        }
    }

    /** Puts into the lists, by result, what every step reads and writes. */
    void route(List<View> read, List<@Nullable View> written) {
        for (int i = 0; i < results.size(); i++) {
            read.set(results.get(i), buffers.get(i));
            written.set(results.get(i), i == 0 ? buffers.get(buffers.size() - 1) : null);
        }
    }

    /** After each step. */
    void handDown() {
        for (int i = buffers.size() - 1; i > 0; i--) {
            GpuStorage.of(buffers.get(i)).swap(GpuStorage.of(buffers.get(i - 1)));
        }
    }

    void end(ViewCopies copies) {
        for (int i = parked.size() - 1; i >= 0; i--) {
            copies.copy(parked.get(i).away(), parked.get(i).home());
        }
    }
}
