package dev.heddle.it.matrix;

import static dev.heddle.it.support.ChildJvm.TEST_CLASSES;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The device suite and the topic {@code mpi}, run by every process of a job. */
class MpiSuiteIT {
    private static final String EVERYTHING = "Test";

    /** Runs the topic {@code mpi}, and the classes of the device suite whose names end in a match. */
    record Job(MpiLauncher launcher, int processes, String device, String classes) {}

    /** Every process works out the expected values, so a job costs as much as that many runs of its tests. */
    static Stream<Job> jobs() {
        if (!Boolean.getBoolean("heddle.test.long")) {
            return Stream.of(
                    new Job(MpiLauncher.OPEN_MPI, 1, "cpu", "(Grid|Lifetime|Failure)Test"),
                    new Job(MpiLauncher.MPICH, 2, "cuda", "(Placement|Sweep|Failure|OutOfMemory)Test"),
                    new Job(
                            MpiLauncher.OPEN_MPI,
                            3,
                            "cpu",
                            "(\\.Stencil|Walls|Components|Sweep|Fold|Placement|Merge|Filter|Grid|IndexSpace|Arguments|Reads|OutOfMemory)Test"),
                    new Job(MpiLauncher.MPICH, 5, "cpu", "(Grid|Failure)Test"));
        }
        List<Job> all = new ArrayList<>();
        for (MpiLauncher launcher : MpiLauncher.values()) {
            for (int processes : new int[] {1, 2, 3, 5}) {
                all.add(new Job(launcher, processes, "cpu", EVERYTHING));
                all.add(new Job(launcher, processes, "cuda", EVERYTHING));
            }
        }
        return all.stream();
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void passes(Job job, @TempDir Path shared) {
        ChildProcess suite = DeviceSuite.on(
                        "mpi:" + job.device,
                        ChildJvm.CLASS_PATH,
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx1g",
                        "-Dheddle.test.shared=" + shared)
                // Threads that race would make their calls in another order on each process.
                .with("--include-tag=mpi", "--exclude-tag=racing", "--scan-class-path", TEST_CLASSES)
                .with("--include-classname=.*\\.mpi\\..*", "--include-classname=.*" + job.classes);
        job.launcher.start(job.processes, suite);
        if (job.device.equals("cuda")) {
            suite.under(ChildJvm.emulate("cuda", TEST_CLASSES)).environment("HEDDLE_EMULATE_DEVICES", 2);
        }
        DeviceSuite.pass(job.toString(), suite);
    }
}
