package dev.heddle.runtime;

/**
 * A stretch of one thread's calls that a device may hold back and run together, tile by tile. The results have the bits that
 * they have without it.
 *
 * <pre>{@code
 * try (Batch batch = device.batch()) {
 *     for (int t = 0; t < steps; t++) {
 *         yee.magneticInto(hx, hy, hx, hy, ez);
 *         yee.electricInto(ez, ez, hx, hy);
 *     }
 * }
 * }</pre>
 *
 * <p>Wrong arguments throw at the call, and a kernel's failure no later than the next call that waits. What the failed call
 * and the later ones write is then unspecified.
 */
public final class Batch implements AutoCloseable {
    private final Runnable end;
    private final Thread thread = Thread.currentThread();
    private boolean closed;

    Batch(Runnable end) {
        this.end = end;
    }

    /**
     * Ends the batch, and waits for its calls unless it lies within another. A second close does nothing.
     *
     * @throws IllegalStateException on any thread but the one that opened it
     */
    @Override
    public void close() {
        if (!thread.equals(Thread.currentThread())) {
            throw new IllegalStateException(
                    "A batch belongs to the thread that opened it, " + thread.getName() + ", so close it there");
        } else if (!closed) {
            closed = true;
            end.run();
        }
    }
}
