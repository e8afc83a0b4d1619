package dev.heddle.runtime.backend;

import org.jspecify.annotations.Nullable;

/** Says why a device cannot be opened. */
public final class DeviceUnavailableException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    private final boolean present;

    /**
     * Names the reason.
     *
     * @param present whether the hardware seems to be there, so that passing over it deserves a warning
     */
    public DeviceUnavailableException(String reason, boolean present, @Nullable Throwable cause) {
        super(reason, cause);
        this.present = present;
    }

    public boolean isPresent() {
        return present;
    }
}
