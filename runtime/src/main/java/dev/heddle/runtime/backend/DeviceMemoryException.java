package dev.heddle.runtime.backend;

import org.jspecify.annotations.Nullable;

/**
 * Says that a device has no room for an allocation. The device goes on working, and the grids that the call reads are as
 * they were, unless it {@linkplain #isPartway stopped partway}.
 */
public final class DeviceMemoryException extends IllegalStateException {
    private static final long serialVersionUID = 1;
    private static final int ATTEMPTS = 3;

    private final boolean partway;

    public DeviceMemoryException(String message, @Nullable Throwable cause) {
        this(message, cause, false);
    }

    public DeviceMemoryException(String message, @Nullable Throwable cause, boolean partway) {
        super(message, cause);
        this.partway = partway;
    }

    /** Takes a later part of a call that has begun to write. The part leaves its grids whole if it finds no room. */
    public static void insistOn(Runnable part) {
        for (int attempt = 1; ; attempt++) {
            try {
                part.run();
                return;
            } catch (DeviceMemoryException e) {
                if (e.partway || attempt == ATTEMPTS) {
                    throw e.asPartway();
                }
            }
        }
    }

    /** Whether something took the room that the call had made sure of, after its first write. */
    public boolean isPartway() {
        return partway;
    }

    public DeviceMemoryException asPartway() {
        return partway
                ? this
                : new DeviceMemoryException(
                        getMessage() + ". The call had begun to write, so its states and outputs are unspecified",
                        getCause(),
                        true);
    }
}
