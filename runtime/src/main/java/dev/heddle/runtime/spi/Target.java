package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Box;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a launcher's kernels run: a device, and perhaps a region. */
public final class Target {
    private final DeviceHandle device;
    private final @Nullable Box region;

    private Target(DeviceHandle device, @Nullable Box region) {
        this.device = device;
        this.region = region;
    }

    public static Target of(DeviceHandle device) {
        Objects.requireNonNull(device, "device is null").owner.requireOpen();
        return new Target(device, null);
    }

    /** Keeps the arrays, of which a region gives out copies. */
    public Target within(int[] lower, int[] upper) {
        return new Target(device, new Box(lower, upper));
    }

    public Call call(Kernel kernel) {
        return new Call(device, kernel.compiled(), region);
    }
}
