package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Workload;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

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

    /** The same for the batch set. */
    static final String CHAIN = "chain-";

    /** The same for cells with several values. */
    static final String CELLS = "cells-";

    /** The same for the sweep set. */
    static final String SWEEP = "sweep-";

    /** The same for boundaries. */
    static final String WALLS = "walls-";

    /** The subject's rate should be at least {@code factor} times the peer's. */
    record Target(Contender subject, double factor, Contender peer) {}

    Case(String name, Workload workload, List<Contender> contenders, Target... targets) {
        this(name, workload, contenders, List.of(targets), OptionalDouble.empty());
    }

    /** The same in a batch too, which should cost it nothing. */
    Case alsoBatched() {
        return contenders.contains(Contender.BATCH)
                ? this
                : new Case(
                        name,
                        workload,
                        Stream.concat(contenders.stream(), Stream.of(Contender.BATCH))
                                .toList(),
                        Stream.concat(targets.stream(), Stream.of(new Target(Contender.BATCH, 0.95, Contender.HEDDLE)))
                                .toList(),
                        leastRate);
    }

    boolean isEveryday() {
        return name.startsWith(EVERYDAY);
    }

    /** Whether it is of the everyday, the library, the batch, the cells, the sweep or the walls set. */
    boolean isApplied() {
        return isEveryday()
                || name.startsWith(LIBRARY)
                || name.startsWith(CHAIN)
                || name.startsWith(CELLS)
                || name.startsWith(SWEEP)
                || name.startsWith(WALLS);
    }

    /** The name of one measurement, which a filter is matched against. */
    String id(Contender contender) {
        return name + "/" + contender.id();
    }
}
