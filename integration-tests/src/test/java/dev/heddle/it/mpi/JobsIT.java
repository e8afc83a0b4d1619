package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a job starts and ends. A job that hung would run into the limit of {@link ChildProcess}. */
class JobsIT {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MPICH    | CRASHES     | ''
            OPEN_MPI | CRASHES     | ''
            MPICH    | THROWS      | the program's own fault
            OPEN_MPI | EXITS       | process 1 ended while process
            OPEN_MPI | READS_ALONE | the processes did not make the same calls
            MPICH    | LINGERS     | the processes did not make the same calls
            """)
    void aProcessThatGoesAstrayEndsTheJob(MpiLauncher launcher, Mishap mishap, String reason) {
        assertThat(launcher.start(3, program(mishap)).run().failure())
                .contains("process 1 " + mishap, reason)
                .doesNotContain("finished on");
    }

    @Test
    void withoutALauncherAProcessIsAJobOfItsOwn() {
        Tools.program("mpiexec.mpich");
        assertThat(program(Mishap.NONE).environment("UCX_TLS", "sm,self").run().success())
                .startsWith("finished on mpi:cpu (process 0 of 1 on cpu (");
    }

    /** A wrapper, by way of MPI's profiling interface, asks the library itself. */
    @Test
    void theThreadThatStartedMpiEndsIt(@TempDir Path directory) throws IOException {
        Tools.program("mpiexec.mpich");
        Path source = Files.writeString(directory.resolve("wrapper.cpp"), """
                extern "C" int PMPI_Is_thread_main(int*), PMPI_Finalize();
                extern "C" int MPI_Finalize() {
                  int is_main = 0;
                  PMPI_Is_thread_main(&is_main);
                  __builtin_printf("finalized by the main thread: %d\\n", is_main);
                  return PMPI_Finalize();
                }
                """);
        Path wrapper = directory.resolve("wrapper.so");
        ChildProcess.of(Tools.program("g++"), "-shared", "-fPIC", source, "-o", wrapper)
                .run()
                .success();
        assertThat(program(Mishap.NONE)
                        .environment("UCX_TLS", "sm,self")
                        .environment("LD_PRELOAD", wrapper)
                        .run()
                        .success())
                .contains("finalized by the main thread: 1");
    }

    @Test
    void theLibraryOfAnotherMpiThanTheLaunchersIsRefused() {
        Tools.program("mpiexec.mpich");
        ChildProcess mismatched = program(Mishap.NONE, "-Dheddle.mpi.library=/usr/lib/x86_64-linux-gnu/libmpich.so.12")
                .environment("UCX_TLS", "sm,self");
        assertThat(MpiLauncher.OPEN_MPI.start(2, mismatched).run().failure())
                .contains("The launcher started 2 processes", "libmpich.so.12 sees only this one");
    }

    @Test
    void badSettingsAreNamed() {
        assertThat(program(Mishap.NONE, "-Dheddle.mpi.library=nowhere").run().failure())
                .contains("heddle.mpi.library is 'nowhere', which is no file");
        assertThat(program(Mishap.NONE, "-Dheddle.mpi.gather=1g").run().failure())
                .contains("heddle.mpi.gather is '1g', not a whole number");
    }

    private static ChildProcess program(Mishap mishap, Object... options) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .with("--enable-native-access=ALL-UNNAMED", "-Dheddle.device=mpi:cpu")
                .with(options)
                .with("-cp", ChildJvm.CLASS_PATH, Mishap.class.getName(), mishap);
    }
}
