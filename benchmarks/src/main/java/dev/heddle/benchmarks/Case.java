package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Workload;
import java.util.List;

/** A workload, who runs it, and what Heddle aims at. */
record Case(String name, Workload workload, List<Contender> contenders, List<Target> targets) {
    /** The subject's rate should be at least {@code factor} times the peer's. */
    record Target(Contender subject, double factor, Contender peer) {}

    Case(String name, Workload workload, List<Contender> contenders, Target... targets) {
        this(name, workload, contenders, List.of(targets));
    }

    /** The name of one measurement, which a filter is matched against. */
    String id(Contender contender) {
        return name + "/" + contender.id();
    }
}
