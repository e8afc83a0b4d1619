package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Workload;
import java.util.List;
import java.util.OptionalDouble;

/**
 * A workload, who runs it, and what Heddle aims at.
 *
 * @param leastRate in elements a second, on the hardware that the targets are set for
 */
record Case(
        String name, Workload workload, List<Contender> contenders, List<Target> targets, OptionalDouble leastRate) {
    /** Ends the name of each case of the stencil set. */
    static final String STEPS = "-steps";

    /** Takes its place in the name of the same case on a tenth of the cells. */
    static final String TENTH = "-tenth";

    /** Follows the name of a case that is repeated on a shape that is odd along every axis. */
    static final String ODD = "-odd";

    /** Begins the name of each case of the everyday set. */
    static final String EVERYDAY = "everyday-";

    /** The same for the library set. */
    static final String LIBRARY = "library-";

    /** The subject's rate should be at least {@code factor} times the peer's. */
    record Target(Contender subject, double factor, Contender peer) {}

    Case(String name, Workload workload, List<Contender> contenders, Target... targets) {
        this(name, workload, contenders, List.of(targets), OptionalDouble.empty());
    }

    boolean isEveryday() {
        return name.startsWith(EVERYDAY);
    }

    /** Whether it is of the everyday or the library set. */
    boolean isApplied() {
        return isEveryday() || name.startsWith(LIBRARY);
    }

    /** The name of one measurement, which a filter is matched against. */
    String id(Contender contender) {
        return name + "/" + contender.id();
    }
}
