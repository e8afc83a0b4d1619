package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.gpu.graph.ReplayTally;
import dev.heddle.runtime.gpu.launch.Kernels;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.order.Timeline;
import dev.heddle.runtime.tuning.Chains;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The streams of one device. A thread keeps its own until another needs one and finds that idle. */
public final class Streams {
    /** As many as an NVIDIA GPU runs at once. Past this, a thread waits for the work of one that is not in a call. */
    private static final int MOST_WANTED = 32;

    private final Context context;
    private final DeviceMemory memory;
    private final Kernels kernels;
    private final AtomicInteger turn = new AtomicInteger();
    private final UntoldFailures untold = new UntoldFailures();
    private final ReplayTally tally = new ReplayTally();

    /** Those that are running a batch's commands. */
    private final Set<Thread> inBatch = ConcurrentHashMap.newKeySet();

    private final List<GpuStream> all = new CopyOnWriteArrayList<>();

    public Streams(Context context, DeviceMemory memory, Kernels kernels) {
        this.context = context;
        this.memory = memory;
        this.kernels = kernels;
    }

    /** The calling thread's stream, for one call. */
    public GpuStream enter() {
        GpuStream stream = find();
        stream.setInBatch(!inBatch.isEmpty() && inBatch.contains(Thread.currentThread()));
        return stream;
    }

    /** Runs a batch's commands, whose last launches may stay held until more come or something waits. */
    public Optional<Command.Failed> replay(List<Command> commands, Chains chains) {
        inBatch.add(Thread.currentThread());
        try {
            return chains.replay(commands, tally::take);
        } finally {
            inBatch.remove(Thread.currentThread());
        }
    }

    private GpuStream find() {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).enterIfOwn()) {
                return all.get(i);
            }
        }
        for (GpuStream stream : all) {
            if (stream.takeOver(false)) {
                return stream;
            }
        }
        if (all.size() >= MOST_WANTED) {
            for (int tried = 0; tried < all.size(); tried++) {
                GpuStream stream = all.get(Math.floorMod(turn.getAndIncrement(), all.size()));
                if (stream.takeOver(true)) {
                    return stream;
                }
            }
        }
        GpuStream stream = new GpuStream(context, memory, kernels, untold, tally, this::of);
        all.add(stream);
        return stream;
    }

    /** Waits for every stream, and throws a failure that no thread has been thrown. */
    public void finish() {
        all.forEach(GpuStream::settle);
        untold.throwAny();
    }

    private GpuStream of(Timeline timeline) {
        for (GpuStream stream : all) {
            if (stream.timeline().equals(timeline)) {
                return stream;
            }
        }
        throw new IllegalStateException("A grid of another device");
    }
}
