package dev.heddle.it.endurance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.OperatingSystemMXBean;
import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs this package's suites in JVMs of their own, of the newer JDK where there is one. */
@Execution(ExecutionMode.CONCURRENT)
class EnduranceIT {
    @TempDir
    static Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "opencl", "cuda"})
    void memoryThreadsAndDamagedJars(String device) {
        Tools.requireLinux();
        select(on(device, Soak.JVM_OPTIONS), Soak.class, Crowd.class, DamagedJar.class)
                // Otherwise glibc keeps freed blocks, in which a later leak would go unseen.
                .environment("MALLOC_MMAP_THRESHOLD_", 128 << 10)
                .run()
                .success()
                .lines()
                .filter(line -> line.contains(" MiB"))
                .forEach(System.out::println);
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "cuda", "hip"})
    void aFailingDriver(String device) {
        ChildProcess suite = select(on(device), FailingDriver.class).environment("HEDDLE_EMULATE_QUIET", 1);
        if (device.equals("opencl")) {
            suite.environment("LD_PRELOAD", openClFaults());
        } else if (device.equals("cuda")) {
            suite.with("--select-class", FullDevice.class.getName());
        }
        suite.run().success();
    }

    @ParameterizedTest
    @MethodSource("devicesFastEnough")
    void aHugeGrid(String device) {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        assumeTrue(memory > 2 * HugeGrid.MEMORY_BYTES, "this machine has too little memory");
        select(on(device, "-Xmx" + HugeGrid.MEMORY_BYTES, "-Xmn64m", "-XX:TieredStopAtLevel=4"), HugeGrid.class)
                .run()
                .success();
    }

    static Stream<String> devicesFastEnough() {
        return Tools.LONG ? Stream.of("cpu", "opencl", "cuda") : Stream.of("cpu");
    }

    private static ChildProcess on(String device, Object... options) {
        Object[] common = {
            "-XX:TieredStopAtLevel=1", "-Dheddle.device=" + device, "-Dheddle.cache=" + directory.resolve("programs")
        };
        ChildProcess suite = ChildJvm.junit(
                Tools.newerJdk().orElse(ChildProcess.JDK),
                ChildJvm.CLASS_PATH,
                Stream.concat(Stream.of(common), Stream.of(options)).toArray());
        if (device.equals("opencl")) {
            Tools.requirePocl();
        } else if (!device.equals("cpu")) {
            suite.under(ChildJvm.emulate(device, ChildJvm.TEST_CLASSES));
        }
        return suite;
    }

    private static ChildProcess select(ChildProcess suite, Class<?>... classes) {
        Stream.of(classes).forEach(tests -> suite.with("--select-class", tests.getName()));
        return suite.with("--include-classname=.*");
    }

    private static Path openClFaults() {
        Tools.requireLinux();
        Path library = directory.resolve("faults.so");
        ChildProcess.of(Tools.program("g++"), "-std=c++20", "-Wall", "-Werror", "-shared", "-fPIC", "-o", library)
                .with(ChildProcess.ROOT.resolve("integration-tests/src/test/cpp/opencl/faults.cpp"))
                .run()
                .success();
        return library;
    }
}
