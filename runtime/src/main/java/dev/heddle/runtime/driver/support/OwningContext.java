package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DriverException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of a context that no vendor shapes: it checks handles and ranges, and releases everything once. */
public abstract class OwningContext implements Context {
    private final DeviceProperties properties;
    private final Set<Buffer> buffers = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private boolean closed;

    protected OwningContext(DeviceProperties properties) {
        this.properties = properties;
    }

    /** Points the vendor's library at this context, for the calling thread. */
    protected abstract void makeCurrent();

    protected abstract long allocateHandle(long bytes);

    /** Frees memory that no queued work uses. */
    protected abstract void freeHandle(long handle);

    protected abstract void queueFill(long target, long offset, long bytes, int width, long bits);

    protected abstract void queueCopy(long source, long sourceOffset, long target, long targetOffset, long bytes);

    protected abstract void queueRows(Rows source, Rows target, long rowBytes, long rows);

    protected abstract void drain();

    /** Comes before any call of the vendor's library, which might crash on the handles of a closed context. */
    public final void enter() {
        if (closed) {
            throw new IllegalStateException(properties.name() + " is closed");
        }
        makeCurrent();
    }

    /** Refuses a range that is not all live memory of this context. */
    public final void check(Buffer buffer, long offset, long bytes) {
        if (!buffers.contains(buffer)) {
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
        buffers.add(buffer);
        return buffer;
    }

    @Override
    public final void free(Buffer buffer) {
        enter();
        check(buffer, 0, 0);
        drain();
        buffers.remove(buffer);
        freeHandle(buffer.handle());
    }

    @Override
    public final void fill(Buffer target, long offset, long bytes, int width, long bits) {
        enter();
        check(target, offset, bytes);
        queueFill(target.handle(), offset, bytes, width, bits);
    }

    @Override
    public final void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        enter();
        check(source, sourceOffset, bytes);
        check(target, targetOffset, bytes);
        queueCopy(source.handle(), sourceOffset, target.handle(), targetOffset, bytes);
    }

    @Override
    public final void copyRows(Rows source, Rows target, long rowBytes, long rows) {
        enter();
        check(source.buffer(), source.offset(), (rows - 1) * source.pitch() + rowBytes);
        check(target.buffer(), target.offset(), (rows - 1) * target.pitch() + rowBytes);
        // Pitches are 32-bit in the drivers, and rows that far apart are few.
        if (Math.max(source.pitch(), target.pitch()) <= Integer.MAX_VALUE) {
            queueRows(source, target, rowBytes, rows);
            return;
        }
        for (long row = 0; row < rows; row++) {
            long from = source.offset() + row * source.pitch();
            long to = target.offset() + row * target.pitch();
            queueCopy(source.buffer().handle(), from, target.buffer().handle(), to, rowBytes);
        }
    }

    @Override
    public final void synchronize() {
        enter();
        drain();
    }

    @Override
    public final void close() {
        if (closed) {
            return;
        }
        closed = true;
        List<Runnable> steps = new ArrayList<>(List.of(this::makeCurrent, this::drain));
        buffers.forEach(buffer -> steps.add(() -> freeHandle(buffer.handle())));
        steps.addAll(releases);
        buffers.clear();
        releases.clear();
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
