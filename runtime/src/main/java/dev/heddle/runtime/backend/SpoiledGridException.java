package dev.heddle.runtime.backend;

/** Tells a thread that it would read the output of another thread's failed call. The cause is that call's failure. */
public final class SpoiledGridException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public SpoiledGridException(String grid, RuntimeException failure) {
        super(
                grid + " holds the output of another thread's call, which failed: " + failure.getMessage()
                        + ". Overwrite those cells before reading them",
                failure);
    }
}
