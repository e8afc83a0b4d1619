package dev.heddle.it.matrix;

import static dev.heddle.it.support.ChildJvm.TEST_CLASSES;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The tests that {@code mvn test} runs on {@code cpu} and {@code reference}, on every device that needs a JVM of its
 * own. The doubles load the binaries that the plugin built, where it could. Each JVM has another locale, in which case or digits
 * differ from English.
 */
@Execution(ExecutionMode.CONCURRENT)
class DeviceSuiteIT {
    /** The JVM only drives these devices, and its optimising compiler would take a core from them. */
    private static final String LIGHT_JIT = "-XX:TieredStopAtLevel=1";

    @Test
    void cpuWithTheVectorApi() {
        DeviceSuite.pass("cpu with the Vector API", whole("cpu", "tr", "--add-modules=jdk.incubator.vector"));
    }

    @Test
    void openClOnPocl() {
        Tools.requirePocl();
        DeviceSuite.pass("opencl", whole("opencl", "de", LIGHT_JIT));
    }

    @ParameterizedTest
    @CsvSource({"cuda, tr", "hip, ar"})
    void driverDouble(String vendor, String language) {
        DeviceSuite.pass(
                "the double of " + vendor,
                whole(vendor, language, LIGHT_JIT).under(ChildJvm.emulate(vendor, TEST_CLASSES)));
    }

    private static ChildProcess whole(String device, String language, String jvmOption) {
        return DeviceSuite.on(device, ChildJvm.CLASS_PATH, jvmOption, "-Duser.language=" + language)
                .with("--scan-class-path", TEST_CLASSES);
    }
}
