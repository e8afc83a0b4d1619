package dev.heddle.runtime.driver;

import java.util.List;

/** One vendor's library. Nothing native is loaded before a method other than {@link #kind}. */
public interface Driver {
    /** {@code cuda}, {@code hip} or {@code opencl}. */
    String kind();

    /** False where it is plain, with nothing native loaded, that none of the devices is a GPU. */
    default boolean mayHaveGpu() {
        return true;
    }

    /**
     * The devices in the order of their ordinals, at least one.
     *
     * @throws DeviceUnavailableException if there are none, with the reason
     */
    List<DeviceProperties> devices();

    /**
     * Opens a queue and memory independent of any other.
     *
     * @throws DeviceUnavailableException if there is no such device or it cannot be used
     */
    Context open(int ordinal);
}
