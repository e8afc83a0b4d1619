package dev.heddle.examples;

import static dev.heddle.examples.DamBreak.GRAVITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heddle.examples.DamBreak.Water;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A straight dam across the middle of a channel, which lies along either axis. */
class DamBreakTest {
    private static final double DEEP = 2;
    private static final double SHALLOW = 1;
    private static final double DEEP_WAVE = Math.sqrt(GRAVITY * DEEP);

    /** Stoker's plateau, which the rarefaction from the deep side and the bore into the shallow one give the same speed. */
    private static final double PLATEAU = root(h -> jump(h, SHALLOW) - rarefied(h), SHALLOW, DEEP);

    private static final double CURRENT = rarefied(PLATEAU);
    private static final double BORE = PLATEAU * CURRENT / (PLATEAU - SHALLOW);

    /** With a bore in it, no method converges faster than to first order, which would give a quarter each time. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void convergesToStokersSolution(boolean alongY) {
        double coarse = error(50, alongY);
        double middle = error(200, alongY);
        double fine = error(800, alongY);
        assertThat(middle).isLessThan(coarse / 3);
        assertThat(fine).isLessThan(middle / 3).isLessThan(0.001);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWallsHoldTheWaterAndThrowTheBoreBack(boolean alongY) {
        int cells = 200;
        Water[] line = flow(cells, 0.7 * cells / BORE, alongY);
        assertThat(mean(line, Water::h)).isCloseTo((DEEP + SHALLOW) / 2, within(1e-13));
        double stopped = root(h -> jump(h, PLATEAU) - CURRENT, PLATEAU, 2 * DEEP);
        Water[] atTheWall = Arrays.copyOfRange(line, cells - 20, cells);
        assertThat(mean(atTheWall, Water::h)).isCloseTo(stopped, withinPercentage(0.1));
        assertThat(mean(atTheWall, Water::hu)).isCloseTo(0, within(0.01));
    }

    @Test
    void goesOnFromItsCheckpointWithTheSameBits(@TempDir Path unbroken, @TempDir Path broken) throws IOException {
        try (Device device = Device.open("cpu")) {
            Water[][] expected = DamBreak.run(device, 20, 4, unbroken).toArray();
            DamBreak.run(device, 20, 2, broken);
            Files.delete(broken.resolve("water-2.vti"));
            assertThat(DamBreak.run(device, 20, 4, broken).toArray()).isDeepEqualTo(expected);
            assertThat(broken.toFile().list())
                    .containsExactlyInAnyOrder("water-1.vti", "water-3.vti", "water-4.vti", "checkpoint-4.npy");
        }
    }

    private static double mean(Water[] cells, ToDoubleFunction<Water> component) {
        return Stream.of(cells).mapToDouble(component).average().orElseThrow();
    }

    /** The mean error of the depth, before any wave reaches a wall. */
    private static double error(int cells, boolean alongY) {
        double seconds = 0.4 * cells / DEEP_WAVE;
        Water[] line = flow(cells, seconds, alongY);
        return IntStream.range(0, cells)
                .mapToDouble(x -> Math.abs(line[x].h() - meanDepth(x - cells / 2.0, seconds)))
                .average()
                .orElseThrow();
    }

    private static double meanDepth(double from, double seconds) {
        return IntStream.range(0, 100)
                .mapToDouble(part -> stoker((from + (part + 0.5) / 100) / seconds))
                .average()
                .orElseThrow();
    }

    /** The depth that an observer sees who leaves the dam at this speed. */
    private static double stoker(double speed) {
        double fan = Math.pow(Math.max(0, 2 * DEEP_WAVE - speed) / 3, 2) / GRAVITY;
        return speed > BORE ? SHALLOW : Math.max(PLATEAU, Math.min(DEEP, fan));
    }

    private static double rarefied(double h) {
        return 2 * (DEEP_WAVE - Math.sqrt(GRAVITY * h));
    }

    /** The difference in speed across a bore, by Rankine and Hugoniot's conditions. */
    private static double jump(double high, double low) {
        return (high - low) * Math.sqrt(GRAVITY / 2 * (1 / high + 1 / low));
    }

    private static double root(DoubleUnaryOperator rising, double low, double high) {
        double middle = (low + high) / 2;
        if (high - low < 1e-14) {
            return middle;
        }
        return rising.applyAsDouble(middle) < 0 ? root(rising, middle, high) : root(rising, low, middle);
    }

    /** A channel one cell wide, as if it lay along x. */
    private static Water[] flow(int cells, double seconds, boolean alongY) {
        Water[] still = new Water[cells];
        Arrays.setAll(still, x -> new Water(x < cells / 2 ? DEEP : SHALLOW, 0, 0));
        try (Device device = Device.open("cpu")) {
            Grid<Water[][]> q = device.zeros(Water[][].class, alongY ? cells : 1, alongY ? 1 : cells);
            Grid<Water[][]> channel = alongY ? q.transpose() : q;
            channel.copyFrom(new Water[][] {still});
            DamBreak.flow(device, q, seconds);
            return Stream.of(channel.toArray()[0])
                    .map(water -> alongY ? water.transposed() : water)
                    .toArray(Water[]::new);
        }
    }
}
