package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The schedule that shares operands in tiles, against the kernels' own methods. */
class TiledTest {
    private static final List<String> TILED = List.of("tiled");

    /** Rows, columns and turns: around a tile, a group, a round, and the levels of totals that leave the registers. */
    private static final int[][] SHAPES = {
        {1, 1, 1}, {3, 2, 3}, {64, 64, 16}, {65, 17, 4}, {5, 130, 37}, {17, 9, 127}, {2, 3, 128}, {7, 5, 1031}
    };

    private final Inputs inputs = new Inputs();

    @OnEveryGpu
    void aProductKeepsItsOrderInBothFormsAndEveryLayout(Device device) {
        ProductsKernels kernels = ProductsKernels.on(device);
        Forcing.each(TILED, () -> {
            Layout layout = Layout.WHOLE;
            for (int[] shape : SHAPES) {
                float[][] a = inputs.floats(shape[0], shape[2]);
                float[][] b = inputs.floats(shape[2], shape[1]);
                Grid<float[][]> left = place(device, layout, a);
                layout = layout.next();
                Grid<float[][]> right = place(device, layout, b);
                int[] size = {shape[0], shape[1]};
                Cells.assertHolds(
                        kernels.looped(left, right),
                        Cells.filled(Primitive.FLOAT, size, at -> Products.looped(a, b, at[0], at[1])));
                Cells.assertHolds(
                        kernels.folded(left, right),
                        Cells.filled(Primitive.FLOAT, size, at -> folded(a, b, at, 0, shape[2])));
            }
        });
    }

    @OnEveryGpu
    void cellsOutsideARegionAreLeftAlone(Device device) {
        float[][] a = inputs.floats(70, 300);
        float[][] b = inputs.floats(300, 9);
        float[][] before = inputs.floats(70, 9);
        int[] lower = {3, 2, 5};
        int[] upper = {69, 7, 298};
        Forcing.each(TILED, () -> {
            float[][] expected = (float[][]) Cells.copy(before);
            Grid<float[][]> out = place(device, Layout.TRANSPOSED, before);
            int[][] kept = {Arrays.copyOf(lower, 2), Arrays.copyOf(upper, 2)};
            ProductsKernels kernels = ProductsKernels.on(device);

            kernels.within(Region.between(kept[0], kept[1])).loopedInto(out, device.copyOf(a), device.copyOf(b));
            Cells.forEach(kept[0], kept[1], at -> Cells.set(expected, at, Products.looped(a, b, at[0], at[1])));
            Cells.assertHolds(out, expected);

            kernels.within(Region.between(lower, upper)).foldedInto(out, device.copyOf(a), device.copyOf(b));
            Cells.forEach(kept[0], kept[1], at -> Cells.set(expected, at, folded(a, b, at, lower[2], upper[2])));
            Cells.assertHolds(out, expected);
        });
    }

    @OnEveryGpu
    void anyOperatorFoldsAlongAnyIndex(Device device) {
        ProductsKernels kernels = ProductsKernels.on(device);
        byte[][][] legs = inputs.bytes(2, 67, 67);
        Forcing.each(
                TILED,
                () -> Cells.assertHolds(
                        kernels.shortest(device.copyOf(legs)),
                        Cells.filled(
                                Primitive.INT,
                                new int[] {2, 67, 67},
                                at -> IntStream.range(0, 67)
                                        .map(via -> Products.shortest(legs, at[0], at[1], via, at[2]))
                                        .min()
                                        .orElseThrow())));
        for (int turns : new int[] {1, 6, 259}) {
            int[][] a = inputs.ints(turns, 33);
            int[][] b = inputs.ints(5, turns);
            Function<int[], Object> first =
                    at -> PromisedOrder.fold(0, turns, k -> Products.strongest(a, b, at[0], at[1], k), Products::better)
                            .at();
            Forcing.each(
                    TILED,
                    () -> Cells.assertHolds(
                            kernels.strongest(device.copyOf(a), device.copyOf(b))
                                    .at(),
                            Cells.filled(Primitive.INT, new int[] {33, 5}, first)));
        }
    }

    @OnEveryGpu
    void bodiesShareOneIndexToo(Device device) {
        ProductsKernels kernels = ProductsKernels.on(device);
        for (int bodies : new int[] {1, 128, 263}) {
            double[] x = inputs.doubles(bodies);
            double[] y = inputs.doubles(bodies);
            int[] size = {bodies};
            Function<int[], Object> potential =
                    at -> PromisedOrder.fold(0, bodies, j -> Products.potential(x, y, at[0], j), Double::sum);
            Forcing.each(
                    TILED,
                    () -> Cells.assertHolds(
                            kernels.pull(device.copyOf(x), device.copyOf(y)).y(),
                            Cells.filled(
                                    Primitive.DOUBLE,
                                    size,
                                    at -> Products.pull(x, y, at[0]).y())));
            Forcing.each(
                    TILED,
                    () -> Cells.assertHolds(
                            kernels.potential(device.copyOf(x), device.copyOf(y)),
                            Cells.filled(Primitive.DOUBLE, size, potential)));
        }
    }

    @OnEveryGpu
    void loopsMayLieInBranchesAndInEachOther(Device device) {
        ProductsKernels kernels = ProductsKernels.on(device);
        for (int axes : new int[] {3, 21}) {
            float[][] points = inputs.floats(131, axes);
            float[][] centres = inputs.floats(5, axes);
            Forcing.each(
                    TILED,
                    () -> Cells.assertHolds(
                            kernels.within(Region.of(131, 131)).distance(device.copyOf(points)),
                            Cells.filled(
                                    Primitive.FLOAT,
                                    new int[] {131, 131},
                                    at -> Products.distance(points, at[0], at[1]))));
            Forcing.each(
                    TILED,
                    () -> Cells.assertHolds(
                            kernels.nearest(device.copyOf(points), device.copyOf(centres), 7),
                            Cells.filled(
                                    Primitive.INT,
                                    new int[] {131},
                                    at -> Products.nearest(points, centres, 7, at[0]))));
        }
    }

    @OnEveryGpu
    void anEmptyArrayIsLeftToTheGeneralEntry(Device device) {
        Grid<float[][]> none = device.zeros(float[][].class, 3, 0);
        Runnable call =
                () -> Cells.assertHolds(ProductsKernels.on(device).looped(none, none.transpose()), new float[3][3]);
        assertThat(Forcing.used("tiled", call)).containsExactly("general");
    }

    /** With turns to skip, the first tile would read before the array, and the other does not. */
    @OnEveryGpu
    void aReadThatJavaDoesNotMakeCannotFail(Device device) {
        int[][] c = inputs.ints(70, 5);
        int[] a = inputs.ints(70 * 41, -1000, 1000);
        int[] b = inputs.ints(41 * 5, 1, 9);
        for (int skipped : new int[] {0, 4}) {
            Arrays.fill(b, 0, 5 * skipped, 0);
            Grid<int[][]> inPlace = device.copyOf(c);
            Forcing.each(
                    TILED,
                    () -> ProductsKernels.on(device)
                            .quotientsInto(inPlace, inPlace, device.copyOf(a), device.copyOf(b), 41, skipped));
            Cells.assertHolds(
                    inPlace,
                    Cells.filled(
                            Primitive.INT,
                            Cells.shape(c),
                            at -> Products.quotients(c, a, b, 41, skipped, at[0], at[1])));
        }
    }

    @OnEveryGpu
    void aFoldWhoseSkippedReadsLieOutsideKeepsItsOrder(Device device) {
        float[][] a = inputs.floats(66, 150);
        float[][] b = inputs.floats(150, 3);
        Function<int[], Object> sum =
                at -> PromisedOrder.fold(0, 150, k -> Products.rises(a, b, at[0], at[1], k), Float::sum);
        Forcing.each(
                TILED,
                () -> Cells.assertHolds(
                        ProductsKernels.on(device)
                                .within(Region.of(66, 3, 150))
                                .rises(device.copyOf(a), device.copyOf(b)),
                        Cells.filled(Primitive.FLOAT, new int[] {66, 3}, sum)));
    }

    /** The loops would take hours if they went on after a failure. */
    @OnEveryGpu
    void theFailureIsTheFirstThatJavaMeets(Device device) {
        ProductsKernels kernels = ProductsKernels.on(device);
        int[][] c = new int[1][3];
        int[] a = new int[40];
        int[] b = inputs.ints(3 * 60, 1, 9);
        for (int turns : new int[] {50, 1 << 29, Integer.MAX_VALUE}) {
            for (int zero : new int[] {38, 40}) {
                int[] divisors = b.clone();
                Arrays.fill(divisors, 3 * zero, 3 * zero + 3, 0);
                Throwable expected = catchThrowable(() -> Products.quotients(c, a, divisors, turns, 0, 0, 0));
                Runnable call =
                        () -> kernels.quotients(device.copyOf(c), device.copyOf(a), device.copyOf(divisors), turns, 0);
                assertThat(failure(device, call))
                        .isInstanceOf(
                                expected instanceof ArithmeticException
                                        ? ArithmeticException.class
                                        : IndexOutOfBoundsException.class)
                        .hasMessageContaining("Products.java:" + expected.getStackTrace()[0].getLineNumber());
            }
        }
        Grid<float[][]> square = device.zeros(float[][].class, 20, 20);
        assertThat(failure(
                        device,
                        () -> kernels.within(Region.of(20, 21, 20))
                                .foldedInto(device.zeros(float[][].class, 20, 21), square, square)))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("Products.folded");
    }

    private static Throwable failure(Device device, Runnable call) {
        Forcing.each(TILED, call);
        return catchThrowable(device::synchronize);
    }

    private static float folded(float[][] a, float[][] b, int[] at, int from, int to) {
        return PromisedOrder.fold(from, to, k -> Products.folded(a, b, at[0], at[1], k), Float::sum);
    }

    @SuppressWarnings("unchecked") // A view has its array's type.
    static <A> Grid<A> place(Device device, Layout layout, A array) {
        return (Grid<A>) layout.place(device, array, Cells.shape(array)).view();
    }
}
