package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command, on the CUDA double in good and bad health. */
class DoctorIT {
    private static final Path JAR = ChildProcess.ROOT.resolve("doctor/target/heddle-doctor.jar");

    @BeforeEach
    void needsTheJar() {
        Tools.require(Files.exists(JAR), "the jar of the module doctor, which -pl has left out");
    }

    @Test
    void triesWhatIsThereAndSaysWhyTheRestIsNot() {
        assertThat(doctor(JAR).environment("HEDDLE_EMULATE_DEVICES", 2).run().success())
                .containsPattern("(?m)^cuda:0 +ok ")
                .containsPattern("(?m)^cuda:1 +ok ")
                .containsPattern("(?m)^cpu +ok ")
                .containsPattern("(?m)^hip(:0 +ok | +missing .*(HIP|hip|AMD))")
                .contains("Device.open() takes cuda:0");
    }

    @Test
    void aDriverThatDoesNotStartFailsAndTheOthersAreStillTried() {
        assertThat(doctor(JAR)
                        .with("cuda", "cpu")
                        .environment("HEDDLE_EMULATE_FAIL", "cuInit:1:803")
                        .run()
                        .failure())
                .containsPattern("(?m)^cuda +FAILED .*cuInit.*803")
                .containsPattern("(?m)^cpu +ok ");
    }

    @Test
    void saysWhichFormTheCpuRunsAndWhy() {
        Tools.requireLinux();
        Path java = ChildProcess.jdkTool("java");
        assertThat(ChildProcess.of(java, "-Dheddle.cpu.clang=off", "-jar", JAR, "cpu")
                        .run()
                        .success())
                .containsPattern("(?m)^cpu +ok .*its code is native avx(2|512)$");
        assertThat(ChildProcess.of(java, "-Dos.arch=riscv64", "-jar", JAR, "cpu")
                        .run()
                        .success())
                .contains("its code is JVM, since Heddle has no native code for Linux on riscv64");
    }

    @Test
    void aDeviceThatIsNamedMustBeThere() {
        assertThat(doctor(JAR).with("cuda:7").run().failure()).containsPattern("(?m)^cuda:7 +missing ");
    }

    @Test
    void aWrongAnswerFails(@TempDir Path directory) throws IOException {
        Path jar = Files.copy(JAR, directory.resolve("doctor.jar"));
        try (FileSystem files = FileSystems.newFileSystem(jar)) {
            Path source = files.getPath("META-INF/heddle/dev.heddle.doctor.Probe/smooth-0.cu");
            Files.writeString(source, Files.readString(source).replace("0.125f", "0.25f"));
        }
        ChildProcess.of("cp", "-rs", JAR.resolveSibling("lib"), directory).run().success();

        assertThat(doctor(jar).with("cuda").run().failure()).containsPattern("(?m)^cuda +FAILED .*differs from Java's");
    }

    private static ChildProcess doctor(Path jar) {
        return ChildProcess.of(
                        ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-Dheddle.cache=off", "-jar", jar)
                .under(ChildJvm.emulate("cuda", jar));
    }
}
