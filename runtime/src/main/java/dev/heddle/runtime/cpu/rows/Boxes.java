package dev.heddle.runtime.cpu.rows;

/** Computes boxes of a stencil's elements into its outputs, on one thread. */
public interface Boxes {
    /** Makes later boxes those of a step of {@code Steps}. */
    void step(int step);

    /** Computes, or queues, the elements from one corner up to another. */
    void compute(int[] from, int[] to);

    /** Runs all that is queued. */
    void flush();
}
