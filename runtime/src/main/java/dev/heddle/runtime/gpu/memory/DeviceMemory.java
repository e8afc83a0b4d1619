package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Padding;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.format.ElementType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Hands out buffers, and keeps released ones for the next request of their size. A driver's allocation is slow and its
 * release waits for the device, whereas reuse needs neither: the queue runs the old owner's work before the new one's.
 */
public final class DeviceMemory {
    /** Lets a kernel reach the last narrow cell through the word around it. */
    private static final int GRANULE = 4;

    private static final int IDLE_SHARE_OF_MEMORY = 8;
    private static final int MAX_IDLE_BUFFERS = 256;

    private final String device;
    private final Context context;

    /** Oldest first. */
    private final Deque<Buffer> idle = new ArrayDeque<>();

    private long idleBytes;
    private long heldBytes;

    public DeviceMemory(String device, Context context) {
        this.device = device;
        this.context = context;
    }

    /** Room for a grid, with its rows padded. */
    public GpuStorage allocateGrid(ElementType type, int[] shape) {
        return allocate(type, new Box(new int[shape.length], shape).size(), GpuStorage.padding(type, shape));
    }

    public GpuStorage allocate(ElementType type, long size) {
        return allocate(type, size, Padding.NONE);
    }

    private GpuStorage allocate(ElementType type, long size, Padding padding) {
        boolean countable = size < Long.MAX_VALUE / (2 * Long.BYTES);
        if (!countable) {
            throw new DeviceMemoryException(device + " has no room for " + size + " cells of " + type, null);
        }
        return new GpuStorage(type, size, padding, allocate(padding.place(size) * type.bytes()));
    }

    public Buffer allocate(long wanted) {
        long bytes = Math.max(GRANULE, (wanted + GRANULE - 1) & -GRANULE);
        for (Iterator<Buffer> newestFirst = idle.descendingIterator(); newestFirst.hasNext(); ) {
            Buffer buffer = newestFirst.next();
            if (buffer.bytes() == bytes) {
                newestFirst.remove();
                idleBytes -= bytes;
                return buffer;
            }
        }
        if (bytes > context.properties().limits().allocationBytes()) {
            throw noRoom(bytes, null);
        }
        // OpenCL may hand out more than it has, and fail only at the first use.
        while (!idle.isEmpty() && heldBytes + bytes > context.properties().memoryBytes()) {
            freeOldest();
        }
        if (heldBytes + bytes > context.properties().memoryBytes()) {
            throw noRoom(bytes, null);
        }
        return allocateAnew(bytes);
    }

    /** The newest buffer is kept whatever its size, so that a loop over one large temporary never waits. */
    public void release(Buffer buffer) {
        idle.addLast(buffer);
        idleBytes += buffer.bytes();
        while (idle.size() > MAX_IDLE_BUFFERS
                || (idle.size() > 1 && idleBytes > context.properties().memoryBytes() / IDLE_SHARE_OF_MEMORY)) {
            freeOldest();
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
        boolean any = !idle.isEmpty();
        while (!idle.isEmpty()) {
            freeOldest();
        }
        return any;
    }

    private Buffer allocateAnew(long bytes) {
        while (true) {
            try {
                Buffer buffer = context.allocate(bytes);
                heldBytes += bytes;
                return buffer;
            } catch (DriverException e) {
                if (!makeRoomAfter(e)) {
                    throw noRoom(bytes, e);
                }
            }
        }
    }

    private void freeOldest() {
        Buffer buffer = idle.removeFirst();
        idleBytes -= buffer.bytes();
        heldBytes -= buffer.bytes();
        context.free(buffer);
    }

    private DeviceMemoryException noRoom(long bytes, @Nullable Throwable cause) {
        DeviceProperties properties = context.properties();
        return new DeviceMemoryException(
                device + " has no room for " + bytes + " bytes: it has " + properties.memoryBytes() + ", of which "
                        + (heldBytes - idleBytes) + " are in use here, and gives at most "
                        + properties.limits().allocationBytes() + " at once",
                cause);
    }
}
