package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Padding;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.order.QueuedCall;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands out buffers to any threads, and keeps released ones for the next request of their size. A driver's allocation is
 * slow and its release waits for the device, whereas reuse needs neither: a buffer goes to a queue that runs the old owner's
 * work first.
 */
public final class DeviceMemory {
    /** Lets a kernel reach the last cell through the vector around it. */
    private static final int GRANULE = 16;

    private static final int IDLE_SHARE_OF_MEMORY = 8;
    private static final int MAX_IDLE_BUFFERS = 256;

    private record Idle(Buffer buffer, List<QueuedCall> uses) {
        boolean serves(long bytes, Timeline queue) {
            boolean serves = buffer.bytes() == bytes;
            for (int i = 0; serves && i < uses.size(); i++) {
                serves = uses.get(i).precedes(queue);
            }
            return serves;
        }
    }

    private final String device;
    private final Context context;

    /** Oldest first. No driver is called under the lock that guards these. */
    private final List<Idle> idle = new ArrayList<>();

    private long idleBytes;
    private long heldBytes;

    public DeviceMemory(String device, Context context) {
        this.device = device;
        this.context = context;
    }

    /** Room for a grid, with its rows padded. */
    public GpuStorage allocateGrid(ElementType type, int[] shape, Timeline queue) {
        return allocate(type, new Box(new int[shape.length], shape).size(), GpuStorage.padding(type, shape), queue);
    }

    /** A grid that takes its room at its first use, or null if the device could never give that much. */
    public @Nullable GpuStorage deferGrid(ElementType type, int[] shape, boolean zeroed) {
        long size = new Box(new int[shape.length], shape).size();
        return size > context.properties().limits().allocationBytes() / type.bytes()
                ? null
                : GpuStorage.deferred(new GpuStorage.Wanted(type, shape.clone(), zeroed), size);
    }

    GpuStorage allocate(ElementType type, long size, Padding padding, Timeline queue) {
        boolean countable = size < Long.MAX_VALUE / (2 * Long.BYTES);
        if (!countable) {
            throw new DeviceMemoryException(device + " has no room for " + size + " cells of " + type, null);
        }
        return new GpuStorage(type, size, padding, allocate(padding.place(size) * type.bytes(), queue));
    }

    /** A buffer that work on this queue may use from now on. */
    public Buffer allocate(long wanted, Timeline queue) {
        long bytes = Math.max(GRANULE, (wanted + GRANULE - 1) & -GRANULE);
        Buffer reused = reuse(bytes, queue);
        if (reused != null) {
            return reused;
        } else if (bytes > context.properties().limits().allocationBytes()) {
            throw noRoom(bytes, null);
        }
        // OpenCL may hand out more than it has, and fail only at the first use.
        while (!reserve(bytes)) {
            if (!freeOldestIf(() -> true)) {
                throw noRoom(bytes, null);
            }
        }
        while (true) {
            try {
                return context.allocate(bytes);
            } catch (DriverException e) {
                reserve(-bytes);
                if (!makeRoomAfter(e) || !reserve(bytes)) {
                    throw noRoom(bytes, e);
                }
            }
        }
    }

    /** The newest buffer is kept whatever its size, so that a loop over one large temporary never waits. */
    public void release(Buffer buffer, List<QueuedCall> uses) {
        boolean hasTooMany;
        synchronized (this) {
            idle.add(new Idle(buffer, uses));
            idleBytes += buffer.bytes();
            hasTooMany = hasTooManyIdle();
        }
        while (hasTooMany) {
            hasTooMany = freeOldestIf(this::hasTooManyIdle);
        }
    }

    /**
     * Frees the idle buffers after a call that lacked memory, and says whether there were any.
     *
     * @throws DriverException the failure itself, if it has another cause
     */
    public boolean makeRoomAfter(DriverException failure) {
        if (!failure.isOutOfMemory()) {
            throw failure;
        }
        boolean any = false;
        while (freeOldestIf(() -> true)) {
            any = true;
        }
        return any;
    }

    private synchronized @Nullable Buffer reuse(long bytes, Timeline queue) {
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (idle.get(i).serves(bytes, queue)) {
                idleBytes -= bytes;
                return idle.remove(i).buffer();
            }
        }
        return null;
    }

    private synchronized boolean reserve(long bytes) {
        boolean fits = heldBytes + bytes <= context.properties().memoryBytes();
        heldBytes += fits ? bytes : 0;
        return fits;
    }

    private synchronized boolean hasTooManyIdle() {
        return idle.size() > MAX_IDLE_BUFFERS
                || (idle.size() > 1 && idleBytes > context.properties().memoryBytes() / IDLE_SHARE_OF_MEMORY);
    }

    private boolean freeOldestIf(BooleanSupplier condition) {
        Idle oldest;
        synchronized (this) {
            if (idle.isEmpty() || !condition.getAsBoolean()) {
                return false;
            }
            oldest = idle.remove(0);
            idleBytes -= oldest.buffer().bytes();
            heldBytes -= oldest.buffer().bytes();
        }
        for (QueuedCall use : oldest.uses()) {
            // A temporary's call may not have ended, so it has no mark to wait for.
            if (!use.isDone()) {
                use.timeline().queue().synchronize();
            }
        }
        context.free(oldest.buffer());
        return true;
    }

    private synchronized DeviceMemoryException noRoom(long bytes, @Nullable Throwable cause) {
        DeviceProperties properties = context.properties();
        return new DeviceMemoryException(
                device + " has no room for " + bytes + " bytes: it has " + properties.memoryBytes() + ", of which "
                        + (heldBytes - idleBytes) + " are in use here, and gives at most "
                        + properties.limits().allocationBytes() + " at once",
                cause);
    }
}
