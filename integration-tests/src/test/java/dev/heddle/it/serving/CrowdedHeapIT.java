package dev.heddle.it.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@link OutOfMemoryTest} shows with injected failures holds on a heap that is really full. */
class CrowdedHeapIT {
    private static final List<Workload> WORKLOADS =
            List.of(Workload.STEPS, Workload.STEPS_WITH_A_FOLLOWER, Workload.OVER_BOTH_ITS_ARRAYS, Workload.TO_ARRAY);

    @ParameterizedTest
    @CsvSource({"-XX:+UseG1GC, -Dheddle.cpu.threads=3", "-XX:+UseSerialGC, -Dheddle.cpu.code=jvm"})
    void onTheCpu(String collector, String setting) {
        assertRefusedAndThenRight(program(WORKLOADS, collector, setting, "-Dheddle.device=cpu"), WORKLOADS);
    }

    @Test
    void onOneProcessOfAJob() {
        List<Workload> workloads = List.of(Workload.STEPS, Workload.HISTOGRAM, Workload.TO_ARRAY);
        assertRefusedAndThenRight(
                MpiLauncher.MPICH.start(2, program(workloads, "-XX:+UseSerialGC", "-Dheddle.device=mpi:cpu")),
                workloads);
    }

    private static void assertRefusedAndThenRight(ChildProcess program, List<Workload> workloads) {
        assertThat(program.run().success())
                .contains(workloads.stream()
                        .map(workload -> workload + " was refused, and then right")
                        .toList());
    }

    private static ChildProcess program(List<Workload> workloads, Object... options) {
        return ChildProcess.of(
                        ChildProcess.jdkTool("java"),
                        "-Xmx40m",
                        "-XX:ParallelGCThreads=1",
                        "--enable-native-access=ALL-UNNAMED")
                .with(options)
                .with("-cp", ChildJvm.CLASS_PATH, CrowdedHeap.class.getName())
                .with(workloads.toArray());
    }
}
