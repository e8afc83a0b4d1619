package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The CUDA and HIP drivers on their doubles, and the doubles' own strictness. */
@Execution(ExecutionMode.CONCURRENT)
class DoublesIT {
    @TempDir
    private Path directory;

    @Test
    void cuda() {
        run(
                Vendor.CUDA,
                DriverContract.class,
                KernelStrictness.class,
                InjectedFailures.class,
                GraphContract.class,
                CudaApiStrictness.class);
    }

    @Test
    void hip() {
        run(
                Vendor.HIP,
                DriverContract.class,
                KernelStrictness.class,
                InjectedFailures.class,
                GraphContract.class,
                OldHiprtc.class);
    }

    @Test
    void addressSanitizerPassesRightKernels() {
        ChildSuite.of(Vendor.CUDA, directory, List.of(), DriverContract.class)
                .under(ChildSuite.emulate(Vendor.CUDA, directory, "--asan"))
                .run()
                .success();
    }

    @ParameterizedTest
    @CsvSource({
        "write_at, 2048, AddressSanitizer: use-after-poison",
        "shared_at, -8, AddressSanitizer: global-buffer-overflow",
        "add_to_max, 1, a signed overflow"
    })
    void addressSanitizerFailsPlantedFaults(String kernel, int n, String report) {
        ChildProcess probe = ChildSuite.java(
                        ChildSuite.CLASS_PATH, "-D" + Vendor.PROPERTY + "=HIP", "-Dheddle.cache=off")
                .with(Probe.class.getName(), kernel, n);
        assertThat(probe.under(ChildSuite.emulate(Vendor.HIP, directory, "--asan"))
                        .run()
                        .failure())
                .contains(report);
    }

    private void run(Vendor vendor, Class<?>... suites) {
        ChildSuite.of(vendor, directory, List.of(), suites)
                .environment("HEDDLE_EMULATE_QUIET", 1)
                .under(ChildSuite.emulate(vendor, directory))
                .run()
                .success();
    }
}
