package dev.heddle.it.drivers;

import dev.heddle.it.support.Tools;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The OpenCL driver on a real platform. */
@Execution(ExecutionMode.CONCURRENT)
class OpenClIT {
    @Test
    void pocl(@TempDir Path directory) {
        Tools.requirePocl();
        ChildSuite.of(
                        Vendor.OPENCL,
                        directory,
                        List.of(),
                        DriverContract.class,
                        CompilerErrors.class,
                        OpenClPrograms.class)
                .run()
                .success();
    }
}
