package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DriverException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The part of a context that no vendor shapes: it checks handles and ranges, and releases everything once. */
public abstract class OwningContext implements Context {
    private final DeviceProperties properties;
    private final Map<Long, Buffer> buffers = new ConcurrentHashMap<>();
    private final List<CommandQueue> queues = new CopyOnWriteArrayList<>();
    private final Deque<Runnable> releases = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    /** Those that have not been destroyed. They go before the modules and streams that they name. */
    final Set<OwnedGraph> graphs = ConcurrentHashMap.newKeySet();

    protected OwningContext(DeviceProperties properties) {
        this.properties = properties;
    }

    /** Points the vendor's library at this context, for the calling thread. */
    protected abstract void makeCurrent();

    protected abstract long allocateHandle(long bytes);

    /** Frees memory that no queued work uses. */
    protected abstract void freeHandle(long handle);

    protected abstract CommandQueue createQueue();

    /** Comes before any call of the vendor's library, which might crash on the handles of a closed context. */
    @Override
    public final void enter() {
        requireOpen();
        makeCurrent();
    }

    public final void requireOpen() {
        if (closed) {
            throw new IllegalStateException(properties.name() + " is closed");
        }
    }

    /** Refuses a range that is not all live memory of this context. */
    @SuppressWarnings("ReferenceEquality") // A freed buffer equals the next one at its address.
    final void check(Buffer buffer, long offset, long bytes) {
        if (buffers.get(buffer.handle()) != buffer) {
            throw new IllegalStateException("The buffer was freed, or belongs to another device");
        }
        buffer.checkRange(offset, bytes);
    }

    /** Has {@link #close} release something, before whatever was acquired earlier. */
    public final void onClose(Runnable release) {
        releases.push(release);
    }

    /** Runs the steps that make this context usable. If one fails, what the earlier ones acquired is released. */
    protected final void setUp(Runnable steps) {
        try {
            steps.run();
        } catch (DriverException failure) {
            runAll(List.copyOf(releases));
            throw new DeviceUnavailableException(
                    properties.name() + " cannot be opened: " + failure.getMessage(), true, failure);
        }
    }

    @Override
    public final DeviceProperties properties() {
        return properties;
    }

    @Override
    public final Buffer allocate(long bytes) {
        enter();
        Buffer buffer = new Buffer(allocateHandle(bytes), bytes);
        buffers.put(buffer.handle(), buffer);
        return buffer;
    }

    @Override
    public final void free(Buffer buffer) {
        check(buffer, 0, 0);
        buffers.remove(buffer.handle());
        enter();
        freeHandle(buffer.handle());
    }

    @Override
    public final CommandQueue openQueue() {
        enter();
        CommandQueue queue = createQueue();
        queues.add(queue);
        return queue;
    }

    @Override
    public final void close() {
        if (closed) {
            return;
        }
        List<Runnable> steps = new ArrayList<>(List.of(this::makeCurrent));
        queues.forEach(queue -> steps.add(queue::synchronize));
        graphs.forEach(graph -> steps.add(graph::destroy));
        steps.add(() -> closed = true);
        buffers.keySet().forEach(handle -> steps.add(() -> freeHandle(handle)));
        steps.addAll(releases);
        buffers.clear();
        releases.clear();
        release(steps);
    }

    /** Runs all the steps, and throws the first failure. */
    static void release(List<Runnable> steps) {
        DriverException failure = runAll(steps);
        if (failure != null) {
            throw failure;
        }
    }

    /** Carries on past failures and returns the first: after a fault, the others only repeat it. */
    private static @Nullable DriverException runAll(List<Runnable> steps) {
        DriverException first = null;
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (DriverException failure) {
                first = first == null ? failure : first;
            }
        }
        return first;
    }
}
