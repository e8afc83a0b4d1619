package dev.heddle.benchmarks;

/** What became of one contender in one case. */
sealed interface Outcome {
    /** The rates of the median iteration, and half the range of all iterations as a fraction of that median. */
    record Measured(double elementsPerSecond, double bytesPerSecond, double spread) implements Outcome {}

    /** A peer that this machine lacks. */
    record Missing(String reason) implements Outcome {}

    /** An exception or a wrong result. */
    record Failed(String reason) implements Outcome {}
}
