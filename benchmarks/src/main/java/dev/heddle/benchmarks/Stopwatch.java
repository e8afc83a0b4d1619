package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Oracle;
import dev.heddle.benchmarks.workload.Workload;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs {@link Timed} for one contender at a time. */
final class Stopwatch {
    /** On a GPU, calls are queued until they hold this many elements, so that the wait at the end weighs little. */
    private static final long GPU_BATCH = 1L << 33;

    /** An everyday case may be hundreds of launches, so its elements say little about its time. */
    private static final int GPU_EVERYDAY_CALLS = 16;

    private final Options options;
    private final Oracle oracle = new Oracle(
            Optional.ofNullable(System.getProperty("heddle.benchmark.digests")).map(Path::of));

    Stopwatch(Options options) {
        this.options = options;
    }

    Outcome measure(Case c, Contender contender) {
        Workload workload = contender.workloadFor(c.workload());
        boolean gpu = options.suite() == Suite.GPU;
        int calls = !gpu || options.small()
                ? 1
                : c.isApplied() ? GPU_EVERYDAY_CALLS : (int) Math.max(1, GPU_BATCH / workload.elements());
        ChainedOptionsBuilder jmh = timing(contender.waitsForTheJit() || (c.isApplied() && !gpu))
                .include(Timed.class.getName())
                .param("suite", options.suite().name())
                .param("small", Boolean.toString(options.small()))
                .param("caseName", c.name())
                .param("contender", contender.name())
                .param("calls", Integer.toString(calls))
                .param("expectedDigest", Long.toString(oracle.digest(workload)))
                .param("peers", options.peers().toString())
                // A GPU's speed does not depend on the JVM's state, and a fork would need a loopback socket.
                .forks(gpu ? 0 : 1)
                .jvmArgs(contender.codeProperty())
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        try {
            Statistics seconds =
                    new Runner(jmh.build()).runSingle().getPrimaryResult().getStatistics();
            double median = seconds.getPercentile(50);
            return new Outcome.Measured(
                    workload.elements() * calls / median,
                    workload.bytes() * calls / median,
                    (seconds.getMax() - seconds.getMin()) / 2 / median);
        } catch (RunnerException e) {
            return explain(e);
        }
    }

    private ChainedOptionsBuilder timing(boolean waitsForTheJit) {
        // A GPU's clock is steadier than a shared CPU's.
        boolean gpu = options.suite() == Suite.GPU;
        return new OptionsBuilder()
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.SECONDS)
                .warmupIterations(options.small() ? 0 : 1)
                .warmupTime(TimeValue.milliseconds(!waitsForTheJit ? 300 : options.quick() ? 1000 : 4000))
                .measurementIterations(options.small() ? 1 : options.quick() ? 3 : 5)
                .measurementTime(TimeValue.milliseconds(options.small() ? 1 : gpu || options.quick() ? 100 : 300));
    }

    /** JMH hands over what the benchmark threw as a suppressed exception of its own one's cause. */
    private static Outcome explain(RunnerException e) {
        Throwable wrapper = Objects.requireNonNullElse(e.getCause(), e);
        Throwable thrown = Arrays.stream(wrapper.getSuppressed()).findFirst().orElse(wrapper);
        String reason = Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
        if (thrown instanceof NativePeer.UnavailableException) {
            return new Outcome.Missing(reason);
        }
        thrown.printStackTrace();
        return new Outcome.Failed(reason);
    }
}
