package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.runtime.Device;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import org.junit.jupiter.api.Test;

class ConjugateGradientTest {
    private static final int SIZE = 40;

    /** The load is worked out from a chosen answer, on the points themselves and with no matrix. */
    @Test
    void findsTheHeightsThatALoadWasMadeFrom() {
        int[][] numbers = ConjugateGradient.freePoints(SIZE);
        ConjugateGradient.Matrix matrix = ConjugateGradient.laplacian(numbers);
        double[] heights = new Random(7).doubles(matrix.starts().length - 1).toArray();
        double[] load = new double[heights.length];
        ToDoubleBiFunction<Integer, Integer> at = (y, x) -> numbers[y][x] < 0 ? 0 : heights[numbers[y][x]];
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                if (numbers[y][x] >= 0) {
                    load[numbers[y][x]] = 4 * at.applyAsDouble(y, x)
                            - at.applyAsDouble(y - 1, x)
                            - at.applyAsDouble(y + 1, x)
                            - at.applyAsDouble(y, x - 1)
                            - at.applyAsDouble(y, x + 1);
                }
            }
        }

        try (Device device = Device.open("cpu")) {
            assertThat(ConjugateGradient.solve(device, matrix, load, 1e-12)).containsExactly(heights, within(1e-9));
        }
    }

    @Test
    void staysAtAnExactAnswerThatItReachesBetweenChecks() {
        ConjugateGradient.Matrix twice =
                new ConjugateGradient.Matrix(new int[] {0, 1, 2}, new int[] {0, 1}, new double[] {2, 2});
        try (Device device = Device.open("cpu")) {
            assertThat(ConjugateGradient.solve(device, twice, new double[] {6, -1}, 1e-12))
                    .containsExactly(3, -0.5);
        }
    }
}
