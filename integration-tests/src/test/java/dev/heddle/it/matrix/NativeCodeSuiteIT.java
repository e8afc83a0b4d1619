package dev.heddle.it.matrix;

import static dev.heddle.it.support.ChildJvm.TEST_CLASSES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.Format;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The device suite on native CPU code, under AddressSanitizer and on AArch64. A usual run takes a part of it. */
@Execution(ExecutionMode.CONCURRENT)
class NativeCodeSuiteIT {
    private static final String CANARY = "--select-class=" + CanaryTest.class.getName();
    private static final String EXPORT = "Java_dev_heddle_runtime_cpu_binary_Library_entry";

    /**
     * The JVM handles its own faults, never frees all, and copies within the heap that the agent has poisoned. JDK 17
     * also prints a library's name to its event log after unloading it.
     */
    private static final String ASAN_OPTIONS = "handle_segv=0:handle_sigfpe=0:allow_user_segv_handler=1:detect_leaks=0"
            + ":detect_stack_use_after_return=0:replace_intrin=0:check_printf=0:intercept_memcmp=0";

    /** Its files hide those among the test classes. */
    @TempDir
    Path overlay;

    @TempDir
    Path tools;

    @BeforeEach
    void needsLinux() {
        Tools.requireLinux();
    }

    @Test
    void addressSanitizerFindsNothing() throws IOException {
        Object[] tests = allIfLong("stencil.CpuStencilTest", "reduction.BuiltInsTest", "reduction.PlacementTest");
        DeviceSuite.pass(
                "native code under AddressSanitizer", underAddressSanitizer().with(tests));
    }

    @Test
    void addressSanitizerFindsAPlantedOverrun() throws IOException {
        Path source = Path.of(Format.resource(CanaryTest.class.getName() + "/sum-0", CpuModule.SOURCE_SUFFIX));
        Files.createDirectories(overlay.resolve(source).getParent());
        Files.writeString(overlay.resolve(source), overrun(Files.readString(TEST_CLASSES.resolve(source))));

        assertThat(underAddressSanitizer().with(CANARY).run().failure())
                .contains("ERROR: AddressSanitizer: use-after-poison", "READ of size 4");
    }

    @Test
    void aarch64UnderQemu() {
        Path qemu = Tools.program("qemu-aarch64-static");
        Path root = Path.of(System.getenv().getOrDefault("HEDDLE_AARCH64", ""));
        Path jdk = root.resolve("usr/lib/jvm/java-17-openjdk-arm64");
        Tools.require(Files.isDirectory(jdk), "Debian's JRE for arm64, unpacked in HEDDLE_AARCH64");
        ChildProcess suite = DeviceSuite.on(
                jdk,
                "cpu",
                ChildJvm.CLASS_PATH,
                "-XX:TieredStopAtLevel=1",
                "-Dheddle.cpu.code=neon",
                "-Dheddle.cpu.clang=" + Tools.program("clang-19"),
                // The usual helper is a program for AArch64, which an emulated process cannot start.
                "-Djdk.lang.Process.launchMechanism=FORK");

        Object[] tests = allIfLong("stencil.MixturesTest", "reduction.FreeOrderTest", "language.JdkMethodsTest");
        DeviceSuite.pass("native code on AArch64", suite.under(qemu, "-L", root).with(tests));
    }

    private static Object[] allIfLong(String... usualClasses) {
        return Tools.LONG
                ? new Object[] {"--scan-class-path", TEST_CLASSES}
                : Stream.of(usualClasses)
                        .map(name -> "--select-class=dev.heddle.it." + name)
                        .toArray();
    }

    /** Every kernel is compiled at first use, by a clang that instruments it. */
    private ChildProcess underAddressSanitizer() throws IOException {
        Path clang = Tools.program("clang-19");
        Path runtime = Path.of(ChildProcess.of(clang, "-print-file-name=libclang_rt.asan-x86_64.so")
                .run()
                .success()
                .strip());
        Tools.require(Files.exists(runtime), "libclang-rt-19-dev");
        hideBinaries();
        return DeviceSuite.on(
                        "cpu",
                        overlay + File.pathSeparator + ChildJvm.CLASS_PATH,
                        "-XX:TieredStopAtLevel=1",
                        "-Xms2g",
                        "-Xmx2g",
                        "-agentpath:" + heapGuard(),
                        "-Dheddle.cpu.code=native",
                        "-Dheddle.cpu.clang=" + instrumenting(clang))
                .environment("LD_PRELOAD", runtime)
                .environment("ASAN_OPTIONS", ASAN_OPTIONS);
    }

    private void hideBinaries() throws IOException {
        try (Stream<Path> files = Files.walk(TEST_CLASSES.resolve(Format.ROOT))) {
            for (Path index :
                    files.filter(file -> file.toString().endsWith(".binaries")).toList()) {
                Path empty = overlay.resolve(TEST_CLASSES.relativize(index));
                Files.createDirectories(empty.getParent());
                Files.createFile(empty);
            }
        }
    }

    /** The sanitizer's functions come from the preloaded library, and its red zones enlarge stack frames. */
    private Path instrumenting(Path clang) throws IOException {
        Path script = Files.writeString(tools.resolve("clang"), """
                #!/bin/sh
                unset LD_PRELOAD
                case $1 in --version | -print*) exec '%1$s' "$@" ;; esac
                exec '%1$s' "$@" -fsanitize=address -Wl,-z,undefs -Wno-frame-larger-than
                """.formatted(clang));
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    private Path heapGuard() {
        Path agent = tools.resolve("heap_guard.so");
        Path headers = ChildProcess.JDK.resolve("include");
        ChildProcess.of(Tools.program("g++"), "-std=c++20", "-O1", "-Wall", "-Werror", "-shared", "-fPIC", "-o", agent)
                .with("-I" + headers, "-I" + headers.resolve("linux"))
                .with(ChildProcess.ROOT.resolve("integration-tests/src/test/cpp/asan/heap_guard.cpp"))
                .run()
                .success();
        return agent;
    }

    /** Each entry becomes one that reads on and on through a memory. Without a guard it would end within the heap. */
    private static String overrun(String source) {
        return source.replace(EXPORT, "unused_entry") + """

                static void overrun(const long long *arguments, void **memories, void *host) {
                  for (int i = 0; i < 1 << 20; i++) ((volatile float *)memories[1])[i];
                }
                __attribute__((visibility("default"))) long long %s(void *env, void *type, int number) {
                  return (long long)overrun;
                }
                """.formatted(EXPORT);
    }
}
