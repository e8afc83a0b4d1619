package dev.heddle.runtime.backend;

import java.util.Arrays;

/** Tells a thread that it would read the output of another thread's failed call. The cause is that call's failure. */
public final class SpoiledGridException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    SpoiledGridException(View grid, RuntimeException failure) {
        super(
                "The grid of " + grid.type() + " " + Arrays.toString(grid.shape())
                        + " holds the output of another thread's call, which failed: " + failure.getMessage()
                        + ". Overwrite those cells before reading them",
                failure);
    }
}
