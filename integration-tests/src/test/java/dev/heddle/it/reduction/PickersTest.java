package dev.heddle.it.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** The CPU looks for the best key instead of folding, which must give what the tree gives. */
class PickersTest {
    private static final double[] FEW = {-0.0, 0.0, 1, 3, 5, Double.POSITIVE_INFINITY};

    @OnEveryDevice
    void tiesZerosAndNotANumberGoWhereTheTreeTakesThem(Device device) {
        PickersKernels pickers = PickersKernels.on(device);
        for (int[] shape : new int[][] {{300, 1}, {301, 3}, {90, 47}, {9, 48}, {6, 4099}}) {
            double[][] u = rows(shape[0], shape[1]);
            try (Grid<double[][]> grid = device.copyOf(u)) {
                assertThat(pickers.lastLeastOfRow(grid).at().toArray())
                        .isEqualTo(picks(
                                u, (y, x) -> Pickers.lastLeastOfRow(u, y, x), Pickers::lastLeast, Pickers.Scored::at));
                assertThat(pickers.nearestOfRow(grid).at().toArray())
                        .isEqualTo(picks(
                                u, (y, x) -> Pickers.nearestOfRow(u, y, x), Pickers::firstLeast, Pickers.Scored::at));
                assertThat(pickers.mostOfRow(grid).at().toArray())
                        .isEqualTo(picks(
                                u, (y, x) -> Pickers.mostOfRow(u, y, x), Pickers::mostThenOddest, Pickers.Counted::at));
            }
        }
    }

    /** By turns: distinct values, many ties, and ties among NaNs. */
    private static double[][] rows(int rows, int columns) {
        Random random = new Random(columns);
        double[][] u = new double[rows][columns];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                double tied = y % 3 == 2 && random.nextInt(1 + columns / 3) == 0
                        ? Double.NaN
                        : FEW[random.nextInt(FEW.length)];
                u[y][x] = y % 3 == 0 ? random.nextGaussian() * 1e6 : tied;
            }
        }
        return u;
    }

    private static <T> int[] picks(
            double[][] u,
            BiFunction<Integer, Integer, T> element,
            BinaryOperator<T> operator,
            ToIntFunction<T> position) {
        return IntStream.range(0, u.length)
                .mapToObj(y -> PromisedOrder.fold(0, u[y].length, x -> element.apply(y, x), operator))
                .mapToInt(position)
                .toArray();
    }
}
