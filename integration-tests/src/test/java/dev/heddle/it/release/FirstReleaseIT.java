package dev.heddle.it.release;

import static dev.heddle.it.support.ChildJvm.TEST_CLASSES;
import static java.io.File.pathSeparator;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A jar and tuning files that the first release made, on this build's runtime. The program checks its own results. */
class FirstReleaseIT {
    private static final List<String> PARTS =
            List.of("heat wave bytes gather edges views greatest sums scan histogram scatter turns".split(" "));
    private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";
    private static final int COMMIT_MISSING = 3;
    private static final Path JARS = ChildProcess.ROOT.resolve("target/first-release");
    private static final Path PROGRAM = JARS.resolve("program.jar");

    @BeforeAll
    static void build() {
        Tools.requireLinux();
        Tools.program("git");
        Path maven = Path.of(System.getProperty("heddle.test.maven"), "bin");
        ChildProcess.Ending build = ChildProcess.of(ChildProcess.ROOT.resolve("scripts/first-release"))
                .with("-Dmaven.repo.local=" + System.getProperty("heddle.test.repository"))
                .environment("PATH", maven + pathSeparator + System.getenv("PATH"))
                .environment("JAVA_HOME", ChildProcess.JDK)
                .run();
        Tools.require(build.status() != COMMIT_MISSING, "the first release's commit, which a shallow clone lacks");
        build.success();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Dheddle.tuning=off",
                VECTOR_API,
                "-Dheddle.schedule=direct",
                "-Dheddle.schedule=temporal -Dheddle.cpu.tile=3,16,4,32",
                "-Dheddle.schedule=interleaved -Dheddle.cpu.chunk=12000 " + VECTOR_API
            })
    void runsOnTheCpu(String options) {
        agreesOn("cpu", whole("cpu", options.split(" ")));
    }

    @Test
    void runsOnTheReferenceDevice() {
        agreesOn("reference", whole("reference"));
    }

    @Test
    void runsOnPocl() {
        Tools.requirePocl();
        agreesOn("opencl", whole("opencl"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cuda", "hip"})
    void runsOnADouble(String vendor) {
        agreesOn(vendor, whole(vendor).under(ChildJvm.emulate(vendor, PROGRAM + ":" + TEST_CLASSES)));
    }

    @Test
    void runsUnderMpi() {
        agreesOn("mpi", MpiLauncher.MPICH.start(2, whole("mpi:cpu")));
    }

    /** The tuner adds an entry for every call that none serves, so a file that stays as it is has served them all. */
    @ParameterizedTest
    @ValueSource(strings = {"-ea", VECTOR_API})
    void itsTuningFileStillServes(String option, @TempDir Path directory) throws IOException {
        Path file = directory.resolve("tuning.txt");
        String[] tuning = {option, "-Dheddle.tune=true", "-Dheddle.tuning=" + file};
        String oldRuntime = JARS.resolve("heddle-runtime.jar") + pathSeparator + JARS.resolve("heddle-annotations.jar");
        java(oldRuntime, "cpu", tuning).with("heat", "greatest").run().success();
        String written = Files.readString(file);
        assertThat(written).contains("kernel=pinned.Model/heat-0", "kernel=pinned.Model/greatest-0");
        assertThat(written.contains("Vector API")).as(written).isEqualTo(option.equals(VECTOR_API));

        java(ChildJvm.CLASS_PATH, "cpu", tuning).with("heat", "greatest").run().success();
        assertThat(file).hasContent(written);

        // What the tuner chose depends on timings, so a choice that no default makes is put in its place.
        Files.writeString(
                file, written.substring(0, written.indexOf("\nschedule=")) + "\nschedule=temporal\ndepth=7\n");
        String profile = java(ChildJvm.CLASS_PATH, "cpu", option, "-Dheddle.tuning=" + file, "-Dheddle.profile=true")
                .with("heat")
                .run()
                .success();
        assertThat(profile).containsPattern("Model.heat .* temporal .*depth=7");
    }

    private static void agreesOn(String device, ChildProcess program) {
        String output = program.run().success();
        PARTS.forEach(part -> assertThat(output).contains(part + " agrees on " + device));
    }

    private static ChildProcess whole(String device, String... options) {
        return java(ChildJvm.CLASS_PATH, device, options).with(PARTS.toArray());
    }

    private static ChildProcess java(String runtime, String device, String... options) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-ea", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
                .with("--enable-native-access=ALL-UNNAMED", "-Dheddle.cache=off", "-Dheddle.device=" + device)
                .with((Object[]) options)
                .with("-Dpinned.newer=" + Newer.class.getName())
                .with("-cp", PROGRAM + pathSeparator + runtime, "pinned.Program");
    }
}
