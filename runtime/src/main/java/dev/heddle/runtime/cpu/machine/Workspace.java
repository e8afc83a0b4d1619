package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Arrays;
import java.util.List;

/** One thread's temporary arrays. Those that a launch takes are its own until the next launch. */
public final class Workspace {
    private final Scratch forKernels = new Scratch();
    private final Scratch forRuntime = new Scratch();
    private final CallQueue calls = new CallQueue();
    private final int[] taken = new int[ElementType.values().length];

    private final int seat;

    Workspace(int seat) {
        this.seat = seat;
    }

    /** Tells it from the others of its call, counting from 0. */
    public int seat() {
        return seat;
    }

    public CallQueue calls() {
        return calls;
    }

    public Scratch forKernels() {
        return forKernels;
    }

    /** An array of {@link Scratch#CAPACITY} cells with any contents. */
    @SuppressWarnings("EnumOrdinal") // Called for every launch.
    public Object take(ElementType type) {
        return forRuntime.get(type, taken[type.ordinal()]++);
    }

    public Strip take(List<ElementType> types) {
        Strip strip = new Strip(types.size());
        for (int component = 0; component < types.size(); component++) {
            strip.set(component, take(types.get(component)), 0);
        }
        return strip;
    }

    Workspace reset() {
        Arrays.fill(taken, 0);
        calls.reset();
        return this;
    }
}
