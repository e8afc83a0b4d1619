package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CylinderFlowTest {
    /** The benchmark's value is 0.30. A cylinder of 16 cells, with steps for a rim, comes within a few percent. */
    @Test
    void shedsVorticesAtThePublishedRate(@TempDir Path directory) throws IOException {
        try (Device device = Device.open("cpu")) {
            assertThat(CylinderFlow.run(device, 16, directory.resolve("flow.png")))
                    .isCloseTo(0.3, within(0.012));
        }
    }
}
