package dev.heddle.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The tests that {@code mvn test} runs on {@code cpu} and {@code reference}, on every device that needs a JVM of its
 * own. The doubles load the binaries that the plugin built, where it could.
 */
@Execution(ExecutionMode.CONCURRENT)
class DeviceSuiteIT {
    private static final Pattern PASSED = Pattern.compile("(\\d+) tests successful");

    @Test
    void cpuWithTheVectorApi() {
        passes("cpu with the Vector API", Suite.whole("cpu", "--add-modules", "jdk.incubator.vector"));
    }

    @Test
    void openClOnPocl() {
        Path pocl = Path.of("/etc/OpenCL/vendors/pocl.icd");
        Tools.require(Files.exists(pocl), "pocl-opencl-icd");
        passes("opencl", Suite.whole("opencl"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cuda", "hip"})
    void driverDouble(String vendor) {
        passes("the double of " + vendor, Suite.whole(vendor).under(Suite.emulator(vendor, Suite.TEST_CLASSES)));
    }

    private static void passes(String where, ChildProcess suite) {
        long start = System.nanoTime();
        String output = suite.run().success();
        Matcher passed = PASSED.matcher(output);
        assertThat(passed.find()).withFailMessage(output).isTrue();
        assertThat(Integer.parseInt(passed.group(1))).withFailMessage(output).isPositive();
        System.out.printf(
                Locale.ROOT,
                "%s device tests passed on %s in %.0f s%n",
                passed.group(1),
                where,
                (System.nanoTime() - start) / 1e9);
    }
}
