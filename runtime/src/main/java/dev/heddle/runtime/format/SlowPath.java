package dev.heddle.runtime.format;

/**
 * Something in a kernel that the compiler could not make fast.
 *
 * @param cause sentences for the kernel's author: what happens, why, and what would avoid it
 */
public record SlowPath(Calls calls, Place place, String cause) {
    /** Those that it slows. */
    public enum Calls {
        NATIVE,
        JVM,
        GPU,
        GPU_STEPS
    }
}
