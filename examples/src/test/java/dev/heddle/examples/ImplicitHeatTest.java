package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleBinaryOperator;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImplicitHeatTest {
    /** On the unit square, this product of sines decays at the rate 5 pi^2. Space and time are refined together. */
    @Test
    void isOfSecondOrderInSpaceAndTime() {
        assertSecondOrder(
                (y, x) -> Math.sin(Math.PI * y) * Math.sin(2 * Math.PI * x), (y, x) -> 1, 5 * Math.PI * Math.PI, 0.02);
    }

    /** The differences of a parabola are exact, so all of the error is the steps'. With this diffusivity its rate is 1. */
    @Test
    void isOfSecondOrderInTimeWhereTheDiffusivityVaries() {
        DoubleBinaryOperator shape = (y, x) -> y * (1 - y) * x * (1 - x);
        assertSecondOrder(shape, (y, x) -> shape.applyAsDouble(y, x) / (2 * y * (1 - y) + 2 * x * (1 - x)), 1, 1);
    }

    @Test
    void drawsColdCornersAndAWhiteHotBlock(@TempDir Path directory) throws IOException {
        Path picture = directory.resolve("cooling.png");
        try (Device device = Device.open("cpu")) {
            ImplicitHeat.run(device, 96, 40, picture);
        }
        BufferedImage image = ImageIO.read(picture.toFile());
        assertThat(image.getRGB(0, 0, 96, 96, null, 0, 96)).contains(0xFFFFFFFF);
        assertThat(new Color(image.getRGB(0, 0)).getRed()).isLessThan(10);
    }

    private static void assertSecondOrder(
            DoubleBinaryOperator shape, DoubleBinaryOperator diffusivity, double rate, double time) {
        try (Device device = Device.open("cpu")) {
            double before = Double.NaN;
            for (int intervals = 16; intervals <= 128; intervals *= 2) {
                int steps = intervals / 4;
                double scale = time / steps / 2 * intervals * intervals;
                Grid<double[][]> u = device.copyOf(sample(intervals, shape, 1));
                ImplicitHeat.advance(device, u, device.copyOf(sample(intervals, diffusivity, scale)), steps);
                double error = distance(u.toArray(), sample(intervals, shape, Math.exp(-rate * time)));
                if (!Double.isNaN(before)) {
                    assertThat(Math.log(before / error) / Math.log(2))
                            .as("order up to " + intervals + " intervals")
                            .isBetween(1.95, 2.05);
                }
                before = error;
            }
        }
    }

    private static double[][] sample(int intervals, DoubleBinaryOperator function, double factor) {
        double[][] cells = new double[intervals - 1][intervals - 1];
        for (int y = 0; y < cells.length; y++) {
            for (int x = 0; x < cells.length; x++) {
                cells[y][x] = factor * function.applyAsDouble((y + 1.0) / intervals, (x + 1.0) / intervals);
            }
        }
        return cells;
    }

    private static double distance(double[][] one, double[][] other) {
        double most = 0;
        for (int y = 0; y < one.length; y++) {
            for (int x = 0; x < one.length; x++) {
                most = Math.max(most, Math.abs(one[y][x] - other[y][x]));
            }
        }
        return most;
    }
}
