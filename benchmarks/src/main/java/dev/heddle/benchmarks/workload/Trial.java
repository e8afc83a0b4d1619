package dev.heddle.benchmarks.workload;

/** One implementation of a workload with its data in place, ready to be timed. */
public interface Trial extends AutoCloseable {
    /** Does the work that many times, then waits for it to finish. */
    void run(int calls);

    /** Does the work once on fresh input and returns the digest of the result. */
    long check();

    @Override
    default void close() {}
}
