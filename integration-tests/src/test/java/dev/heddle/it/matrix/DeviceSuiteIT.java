package dev.heddle.it.matrix;

import static dev.heddle.it.support.ChildJvm.TEST_CLASSES;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The tests that {@code mvn test} runs on {@code cpu} and {@code reference}, on every device that needs a JVM of its
 * own. The doubles load the binaries that the plugin built, where it could. Each JVM has another locale, in which case or digits
 * differ from English.
 */
@Execution(ExecutionMode.CONCURRENT)
// A worker starts with the last test, and an idle one takes the first. So the slowest start early, and both end
// together.
@Order(1)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DeviceSuiteIT {
    /** The JVM only drives these devices, and its optimising compiler would take a core from them. */
    private static final String LIGHT_JIT = "-XX:TieredStopAtLevel=1";

    /** It takes seconds to compile a stencil, and these show nothing of OpenCL that the others and the doubles do not. */
    private static final String NOT_WORTH_POCLS_TIME =
            ".*\\.(Replay|DriverCalls|PointsInBatches|FlatCells|OutOfMemory|HostRecords|Walls|D3q19|SweepKernels)Test";

    /** Generated kernels take both forms wherever they run, and so need be compiled only once. */
    @Test
    @Order(1)
    void cpuInTheJvmForm() {
        DeviceSuite.pass(
                "cpu in the JVM form",
                whole("cpu", "tr", "-Dheddle.cpu.code=jvm").with("--exclude-package=dev.heddle.it.generated"));
    }

    @Test
    @Order(4)
    void openClOnPocl() {
        Tools.requirePocl();
        ChildProcess suite = wholeIfLong("opencl", "de");
        if (!Tools.LONG) {
            suite.with("--exclude-classname=" + NOT_WORTH_POCLS_TIME);
            // It compiles much more quickly. The other tests of OpenCL keep the system's.
            Tools.newerPocl().ifPresent(drivers -> suite.environment("OCL_ICD_VENDORS", drivers));
        }
        DeviceSuite.pass("opencl", suite);
    }

    @Test
    @Order(3)
    void cudaDouble() {
        DeviceSuite.pass(
                "the double of cuda", whole("cuda", "tr", LIGHT_JIT).under(ChildJvm.emulate("cuda", TEST_CLASSES)));
    }

    @Test
    @Order(2)
    void hipDouble() {
        DeviceSuite.pass("the double of hip", wholeIfLong("hip", "ar").under(ChildJvm.emulate("hip", TEST_CLASSES)));
    }

    /** The dialects share their schedules, so a usual run compiles the many wide stencils for CUDA alone. */
    private static ChildProcess wholeIfLong(String device, String language) {
        ChildProcess suite = whole(device, language, LIGHT_JIT);
        return Tools.LONG
                ? suite
                : suite.with("--exclude-tag=large", "--exclude-classname=.*\\.(Stencil|SteppingKernels)Test");
    }

    private static ChildProcess whole(String device, String language, String jvmOption) {
        return DeviceSuite.on(device, ChildJvm.CLASS_PATH, jvmOption, "-Duser.language=" + language)
                .with("--scan-class-path", TEST_CLASSES);
    }
}
