package dev.heddle.runtime.backend;

import org.jspecify.annotations.Nullable;

/** Says that a device has no room for an allocation. The device goes on working. */
public final class DeviceMemoryException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public DeviceMemoryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
