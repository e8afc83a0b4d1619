package dev.heddle.it.matrix;

import static dev.heddle.it.support.ChildJvm.TEST_CLASSES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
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

    /**
     * Runs the topic {@code mpi}, and the classes of the device suite whose names end in a match.
     *
     * @param blocks for {@code heddle.mpi.blocks}. The suite's grids are small, and most would be cut along one axis.
     */
    record Job(MpiLauncher launcher, int processes, String blocks, String device, String classes) {}

    /** Every process works out the expected values, so a job costs as much as that many runs of its tests. */
    static Stream<Job> jobs() {
        if (!Boolean.getBoolean("heddle.test.long")) {
            return Stream.of(
                    new Job(MpiLauncher.OPEN_MPI, 1, "", "cpu", "(Grid|Lifetime|Failure)Test"),
                    new Job(MpiLauncher.MPICH, 2, "1x2", "cuda", "(Placement|Sweep|Failure|OutOfMemory)Test"),
                    new Job(
                            MpiLauncher.OPEN_MPI,
                            3,
                            "",
                            "cpu",
                            "(Sweep|Fold|Placement|Merge|Filter|Grid|IndexSpace|Arguments|OutOfMemory)Test"),
                    new Job(
                            MpiLauncher.MPICH,
                            4,
                            "2x2",
                            "cpu",
                            "(\\.Stencil|Walls|Components|Reads|Grid|GridFiles|Failure)Test"));
        }
        List<Job> all = new ArrayList<>();
        for (MpiLauncher launcher : MpiLauncher.values()) {
            for (String device : List.of("cpu", "cuda")) {
                all.add(new Job(launcher, 1, "", device, EVERYTHING));
                all.add(new Job(launcher, 3, "", device, EVERYTHING));
                all.add(new Job(launcher, 4, "2x2", device, EVERYTHING));
            }
            all.add(new Job(launcher, 6, "3x2", "cpu", EVERYTHING));
            all.add(new Job(launcher, 8, "2x2x2", "cpu", EVERYTHING));
        }
        return all.stream();
    }

    /** MPICH is made to take the double's pointers. Open MPI says that it does not, and would crash on one. */
    @ParameterizedTest
    @MethodSource("jobs")
    void passes(Job job, @TempDir Path shared) {
        ChildProcess suite = DeviceSuite.on(
                        "mpi:" + job.device,
                        ChildJvm.CLASS_PATH,
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx1g",
                        "-Dheddle.mpi.blocks=" + job.blocks,
                        "-Dheddle.test.shared=" + shared)
                // Threads that race would make their calls in another order on each process.
                .with("--include-tag=mpi", "--exclude-tag=racing", "--scan-class-path", TEST_CLASSES)
                .with("--include-classname=.*\\.mpi\\..*", "--include-classname=.*" + job.classes);
        boolean direct = job.device.equals("cuda") && job.launcher == MpiLauncher.MPICH && job.processes > 1;
        if (direct) {
            suite.under("env", "LD_PRELOAD=" + takingDevicePointers(shared));
        }
        job.launcher.start(job.processes, suite);
        if (job.device.equals("cuda")) {
            suite.under(ChildJvm.emulate("cuda", TEST_CLASSES)).environment("HEDDLE_EMULATE_DEVICES", 2);
        }
        String output = DeviceSuite.pass(job.toString(), suite);
        if (direct) {
            assertThat(output).containsPattern("MPI sent [1-9][0-9]+ messages from device memory, and received [1-9]");
        }
    }

    private static Path takingDevicePointers(Path directory) {
        Path source = ChildProcess.ROOT.resolve("integration-tests/src/test/cpp/mpi/device_pointers.cpp");
        Path library = directory.resolve("device_pointers.so");
        ChildProcess.of(Tools.program("g++"), "-std=c++20", "-shared", "-fPIC", source, "-o", library)
                .run()
                .success();
        return library;
    }
}
