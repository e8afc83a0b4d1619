package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.tuning.Steering;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The kernels that one device has loaded. A thread that loads one holds up only those that want the same. */
public final class Kernels {
    private final String device;
    private final Context context;
    private final DeviceMemory memory;
    private final Steering steering;
    private final Map<CompiledKernel, Slot> slots = new ConcurrentHashMap<>();

    private static final class Slot {
        volatile @Nullable LoadedKernel loaded;
    }

    public Kernels(String device, Context context, DeviceMemory memory, Steering steering) {
        this.device = device;
        this.context = context;
        this.memory = memory;
        this.steering = steering;
    }

    public LoadedKernel load(CompiledKernel kernel) {
        Slot slot = slots.get(kernel);
        LoadedKernel loaded = slot == null ? null : slot.loaded;
        return loaded != null ? loaded : loadOnce(kernel, slots.computeIfAbsent(kernel, absent -> new Slot()));
    }

    private LoadedKernel loadOnce(CompiledKernel kernel, Slot slot) {
        synchronized (slot) {
            LoadedKernel loaded = slot.loaded;
            while (loaded == null) {
                try {
                    loaded = new LoadedKernel(device, context, kernel, steering);
                } catch (DriverException e) {
                    makeRoom(kernel, e);
                }
            }
            slot.loaded = loaded;
            return loaded;
        }
    }

    /** A driver allocates too, when it loads code and when a launch needs deeper stacks than any before. */
    void makeRoom(CompiledKernel kernel, DriverException failure) {
        if (!memory.makeRoomAfter(failure)) {
            throw new DeviceMemoryException(
                    device + " has no room to run kernel " + kernel.descriptor().name()
                            + ". Its code takes memory, and so do its local arrays, for every thread that the device"
                            + " can hold. Close some grids, or make such arrays smaller. " + failure.getMessage(),
                    failure);
        }
    }
}
