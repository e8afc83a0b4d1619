package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code Device.open()} takes on a machine with a driver and no compiler. The test kernels are built for sm_90. */
class PreferredDeviceIT {
    @TempDir
    private Path directory;

    /** Opens the preferred device twice. */
    static final class Twice {
        private Twice() {}

        public static void main(String[] arguments) {
            for (int i = 0; i < 2; i++) {
                try (Device device = Device.open()) {
                    System.out.println("opened " + device.name());
                }
            }
        }
    }

    @BeforeEach
    void needsNoCompilerAndNoGpu() {
        List<String> libraries = List.of("libnvrtc.so.12", "libhiprtc.so.6", "libcuda.so.1");
        assumeTrue(
                NativeLibraries.find(libraries, List.of("/usr/local/cuda/lib64"))
                        .isEmpty(),
                "This machine has one");
        assumeTrue(!Vendor.OPENCL.driver().mayHaveGpu(), "This machine has a GPU");
    }

    @ParameterizedTest
    @CsvSource({"CUDA, sm_70", "HIP, gfx1030"})
    void aGpuWithoutCodeIsPassedOverWithOneWarning(Vendor vendor, String architecture) {
        assertThat(openTwice(vendor, architecture))
                .containsOnlyOnce("Not using " + vendor.kind() + ":0: Kernel ")
                .containsOnlyOnce(architecture + " among its architectures")
                .containsPattern("(?m)^opened cpu.*\nopened cpu");
    }

    @Test
    void aGpuWithCodeForEveryKernelIsTakenSilently() {
        assertThat(openTwice(Vendor.CUDA, "sm_90").lines())
                .hasSize(2)
                .allMatch(line -> line.startsWith("opened cuda:0"));
    }

    private String openTwice(Vendor vendor, String architecture) {
        ChildProcess program = ChildSuite.java(
                        ChildSuite.CLASS_PATH, "-Dorg.bytedeco.javacpp.cachedir=" + directory.resolve("javacpp"))
                .with(Twice.class.getName())
                .environment("HEDDLE_DEVICE", "")
                .environment("ROCM_PATH", directory)
                .environment("HEDDLE_EMULATE_ARCHITECTURE", architecture);
        return program.under(ChildSuite.emulate(vendor, directory, "--driver-only"))
                .run()
                .success();
    }
}
