package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The one JMH benchmark. {@link Stopwatch} sets its parameters, which say who runs what. */
@State(Scope.Thread) // JMH keeps a shared state in a static field, where one that failed would meet the next run.
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and then calls start.
public class Timed {
    @Param("CPU")
    public String suite;

    @Param("false")
    public boolean small;

    @Param("heat2d-steps")
    public String caseName;

    @Param("HEDDLE")
    public String contender;

    @Param("1")
    public int calls;

    @Param("0")
    public long expectedDigest;

    @Param(".")
    public String peers;

    private @Nullable Device device;
    private Trial trial;

    @Setup
    public void start() throws IOException {
        Case chosen = Suite.valueOf(suite).cases(small).stream()
                .filter(candidate -> candidate.name().equals(caseName))
                .findAny()
                .orElseThrow();
        Contender who = Contender.valueOf(contender);
        trial = who.start(Suite.valueOf(suite), who.workloadFor(chosen.workload()), this::openDevice, Path.of(peers));
    }

    @Benchmark
    public void run() {
        trial.run(calls);
    }

    /** Checks after the timing, so that the code checked is the compiled code that was timed. */
    @TearDown
    public void check() {
        try (Device opened = device;
                Trial finished = trial) {
            if (finished.check() != expectedDigest) {
                throw new IllegalStateException("the result " + (opened == null ? "" : "on " + opened.name() + " ")
                        + "differs from plain Java's");
            }
        }
    }

    private Device openDevice() {
        device = Device.open(Suite.valueOf(suite).device);
        return device;
    }
}
