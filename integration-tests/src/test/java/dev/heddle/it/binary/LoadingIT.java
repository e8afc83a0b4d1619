package dev.heddle.it.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.clang.BridgeFiles;
import dev.heddle.runtime.driver.clang.LlvmJar;
import dev.heddle.runtime.format.Format;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a program's native code comes from, and what it prints when there is none. It checks its own results. */
class LoadingIT {
    private static final String BINARIES = ".*\\.(so|crc32|binaries)";
    private static final String ADVICE = "slower JVM form";

    @TempDir
    Path directory;

    private Path classes;
    private Path temporary;
    private Path cache;
    private String libraries = Stream.of(ChildJvm.CLASS_PATH.split(File.pathSeparator))
            .filter(entry -> entry.matches(".*/(runtime|annotations)/target/[^/]*"))
            .collect(Collectors.joining(File.pathSeparator));

    @BeforeEach
    void copyProgram() throws IOException {
        Tools.requireLinux();
        classes = directory.resolve("the classes");
        temporary = Files.createDirectory(directory.resolve("temporary files"));
        cache = directory.resolve("the cache");
        for (Path file : files(ChildJvm.TEST_CLASSES, ".*(binary[./]Program|heddle/bridge-).*")) {
            Path copy = classes.resolve(ChildJvm.TEST_CLASSES.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
    }

    @Test
    void prebuiltCodeNeedsNoCompilerPrintsNothingAndLeavesNoFile() {
        String output = program().run().success();

        assertNative(output, temporary);
        assertThat(output.lines()).allMatch(line -> line.startsWith("Mapped "));
        assertThat(temporary).isEmptyDirectory();
        assertThat(cache).doesNotExist();
    }

    @Test
    void twoCopiesOfTheRuntimeEachGetABridge() {
        assertThat(program().with("twice").run().success().lines().distinct())
                .filteredOn(line -> line.contains("/bridge.so"))
                .hasSize(2);
    }

    @Test
    void librariesCanBeKeptForAProfiler() throws IOException {
        program("-Dheddle.cpu.keepLibraries=true").run().success();

        assertThat(files(temporary, ".*\\.so")).hasSize(3);
    }

    @Test
    void aClangOnThePathCompilesOnceForAllLaterRuns() throws IOException {
        Tools.program("clang-19");
        deleteBinaries();

        assertNative(program().environment("PATH", System.getenv("PATH")).run().success(), temporary);
        assertThat(temporary).isEmptyDirectory();
        assertNative(program().run().success(), temporary);
        assertJvmForm(program("-Dheddle.cpu.clang=off").run().success(), "heddle.cpu.clang is off");
    }

    @Test
    void theLlvmJarOnTheClassPathIsACompiler() throws IOException {
        deleteBinaries();
        libraries += File.pathSeparator
                + Path.of(
                        System.getProperty("heddle.test.repository"),
                        "org/bytedeco/llvm",
                        LlvmJar.VERSION,
                        "llvm-" + LlvmJar.VERSION + "-linux-x86_64.jar");

        assertNative(program().run().success(), temporary);
    }

    @Test
    void withNoBinaryAndNoClangOneLineSaysHowToGetThem() throws IOException {
        deleteBinaries();

        assertJvmForm(program().run().success(), "no clang is on the PATH", "heddle-maven-plugin", "cpuTargets");
        assertJvmForm(program("-Dheddle.cpu.clang=/no/such/clang").run().success(), "/no/such/clang");
        assertThat(program("-Dheddle.cpu.code=native").run().failure())
                .contains("IllegalStateException: heddle.cpu.code is native, but kernel Program.square", "no clang");
    }

    @Test
    void aKernelOfTheFirstFormatIsToldToBeRebuilt() throws IOException {
        for (Path descriptor : files(classes, ".*\\.kernel")) {
            String text = Files.readString(descriptor);
            Files.writeString(
                    descriptor,
                    text.replaceFirst("format=\\d+", "format=1")
                            .replaceFirst("(?m)^split ", "split inside= ")
                            .replaceAll("(?m)^band ", "band before=0 after=0 ")
                            .replaceAll("(?m)^native.*\n", ""));
        }

        assertJvmForm(program().run().success(), "a release of Heddle that had no native code", "Rebuild it");
    }

    @Test
    void anotherPlatformRunsTheJvmForm() {
        assertJvmForm(program("-Dos.arch=riscv64").run().success(), "no native code for Linux on riscv64");
    }

    @Test
    void aProcessorWithoutAvx2RunsTheJvmForm() {
        Path qemu = Tools.program("qemu-x86_64-static");

        assertJvmForm(program().under(qemu, "-cpu", "Nehalem").run().success(), "the processor lacks avx2");
    }

    @Test
    void aJvmThatCopiesArraysGetsTheJvmForm() {
        String output = program("-Xcheck:jni").run().success();

        if (output.contains("square-0.so")) {
            assertThat(Runtime.version().feature()).as("JDK 17 copies").isGreaterThan(17);
        } else {
            assertJvmForm(output, "-Xcheck:jni");
        }
    }

    @Test
    void theJvmFormIsSilentWhereItIsAskedForOrKeepsTheJvmsBits() {
        assertThat(program("-Dheddle.cpu.code=jvm").run().success()).isEmpty();
        assertThat(program("-Dheddle.cpu.code=native").with("exp").run().success())
                .doesNotContain(ADVICE, "grow-0");
    }

    @Test
    void aChoiceThatCannotBeMetIsAnException() {
        assertThat(program("-Dheddle.cpu.code=neon").run().failure()).contains("the processor lacks neon");
        assertThat(program("-Dheddle.cpu.code=fast").run().failure()).contains("heddle.cpu.code is 'fast'", "avx512");
    }

    @Test
    void theCacheStandsInForATemporaryDirectoryThatForbidsExecution() {
        Object[] noExecution = {
            "/usr/bin/unshare",
            "--map-root-user",
            "--mount",
            "/bin/sh",
            "-c",
            "/bin/mount -t tmpfs -o noexec tmpfs \"$0\" && exec \"$@\"",
            temporary
        };
        assumeTrue(
                ChildProcess.of(noExecution).with("/bin/true").run().status() == 0,
                "this process may not have mounts of its own");

        assertNative(program().under(noExecution).run().success(), cache);
        assertJvmForm(
                program("-Dheddle.cache=off").under(noExecution).run().success(), "failed to map", "java.io.tmpdir");
    }

    @Test
    void theCacheStandsInForATemporaryDirectoryThatIsMissing() throws IOException {
        Files.delete(temporary);

        assertNative(program().run().success(), cache);
        assertJvmForm(program("-Dheddle.cache=off").run().success(), "no library can be loaded from " + temporary);
    }

    @Test
    void aNewerJdkWarnsOfNativeAccessUnlessItIsEnabledAndMayDenyIt() {
        Tools.require(Tools.newerJdk().isPresent(), "JDK 25, in HEDDLE_NEWER_JDK");
        Path jdk = Tools.newerJdk().orElseThrow();

        String warned = program(jdk).run().success();
        assertNative(warned, temporary);
        assertThat(warned).containsOnlyOnce("A restricted method in java.lang.System has been called");
        assertThat(program(jdk, "--enable-native-access=ALL-UNNAMED").run().success())
                .contains("square-0.so")
                .doesNotContain("WARNING");
        assertJvmForm(program(jdk, "--illegal-native-access=deny").run().success(), "--enable-native-access");
    }

    @ParameterizedTest
    @ValueSource(strings = {"square-0.*\\.so", "bridge-.*\\.so"})
    void aDamagedLibraryNeverReachesTheLoader(String name) throws IOException {
        Path library = files(classes, ".*/" + name).get(0);
        Files.write(library, Arrays.copyOf(Files.readAllBytes(library), (int) Files.size(library) / 2));

        assertThat(program().run().failure())
                .startsWith("Exception in thread \"main\" java.lang.IllegalStateException")
                .contains(classes.relativize(library) + ", is damaged. Rebuild it, and package " + Format.ROOT);
    }

    @Test
    void aMissingBridgeIsCompiledForPrebuiltKernels() throws IOException {
        Files.delete(classes.resolve(BridgeFiles.library(CpuPlatform.LINUX_X86_64)));

        assertNative(
                program("-Dheddle.cpu.clang=" + Tools.program("clang-19")).run().success(), temporary);
        assertThat(files(cache, ".*\\.program")).hasSize(1);
    }

    private static void assertNative(String output, Path from) {
        assertThat(output).doesNotContain(ADVICE);
        for (String library : List.of("bridge", "square-0", "count-0")) {
            assertThat(output.lines())
                    .anyMatch(line -> line.startsWith("Mapped " + from) && line.endsWith(library + ".so (deleted)"));
        }
    }

    private static void assertJvmForm(String output, String... causes) {
        assertThat(output).doesNotContain("square-0.so", "count-0.so");
        assertThat(output.lines().filter(line -> line.contains(ADVICE)))
                .as(output)
                .singleElement()
                .asString()
                .contains(causes);
    }

    private ChildProcess program(String... options) {
        return program(ChildProcess.JDK, options);
    }

    /** With no clang on its path. */
    private ChildProcess program(Path jdk, String... options) {
        return ChildProcess.of(jdk.resolve("bin/java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .with("-Djava.io.tmpdir=" + temporary, "-Dheddle.cache=" + cache)
                .with((Object[]) options)
                .with("-cp", classes + File.pathSeparator + libraries, Program.class.getName())
                .environment("PATH", directory);
    }

    private void deleteBinaries() throws IOException {
        for (Path file : files(classes, BINARIES)) {
            Files.delete(file);
        }
    }

    private static List<Path> files(Path root, String pattern) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file -> file.toString().matches(pattern) && Files.isRegularFile(file))
                    .toList();
        }
    }
}
