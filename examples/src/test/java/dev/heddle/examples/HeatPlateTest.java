package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeatPlateTest {
    private static final int ROWS = 41;
    private static final int COLUMNS = 67;

    /**
     * A product of sines that vanishes on the rim is an eigenvector of the step, so under a heater of the same shape
     * its amplitude follows a geometric series.
     */
    @Test
    void followsTheClosedFormSolution() {
        float alpha = 0.2f;
        int steps = 300;
        double decay = 1 - alpha * (4 - 2 * Math.cos(Math.PI / (ROWS - 1)) - 2 * Math.cos(Math.PI / (COLUMNS - 1)));
        double left = Math.pow(decay, steps);
        double amplitude = 100 * left + 0.5 * (1 - left) / (1 - decay);

        try (Device device = Device.open("cpu")) {
            HeatKernels heat = HeatKernels.on(device);
            Grid<float[][]> plate = device.copyOf(sines(100));
            heat.spreadSteps(steps, plate, device.copyOf(sines(0.5)), alpha);

            float[][] actual = plate.toArray();
            float[][] expected = sines(amplitude);
            for (int y = 0; y < ROWS; y++) {
                assertThat(actual[y]).containsExactly(expected[y], within(0.005f));
            }
            assertThat(heat.hottest(plate)).isCloseTo((float) amplitude, within(0.005f));
        }
    }

    @Test
    void drawsAColdRimAndAWhiteHotWire(@TempDir Path directory) throws IOException {
        Path picture = directory.resolve("plate.png");
        try (Device device = Device.open("cpu")) {
            HeatPlate.run(device, 128, 80, picture);
        }

        BufferedImage image = ImageIO.read(picture.toFile());
        assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(128, 128);
        assertThat(image.getRGB(0, 0, 128, 1, null, 0, 128)).containsOnly(0xFF000000);
        assertThat(image.getRGB(0, 0, 128, 128, null, 0, 128)).contains(0xFFFFFFFF);
    }

    private static float[][] sines(double amplitude) {
        float[][] cells = new float[ROWS][COLUMNS];
        for (int y = 0; y < ROWS; y++) {
            for (int x = 0; x < COLUMNS; x++) {
                cells[y][x] = (float)
                        (amplitude * Math.sin(Math.PI * y / (ROWS - 1)) * Math.sin(Math.PI * x / (COLUMNS - 1)));
            }
        }
        return cells;
    }
}
