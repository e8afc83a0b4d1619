package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Short last axes, thin and transposed views, and few costly elements, against the kernels' own methods. */
class ThinShapesTest {
    private static final List<String> STRATEGIES = List.of("short-rows", "strided", "general");
    private static final int REACH = 2;

    /** Around a block's rows and its line, with lines that start anywhere in a word. */
    private static final int[][] SHAPES = {{3, 3, 1}, {17, 86, 3}, {5, 128, 2}, {9, 103, 5}, {4, 33, 16}};

    private final Random random = new Random(3);

    @OnEveryGpu
    void aBlurKeepsItsChannelsApartInEveryLayout(Device device) {
        Forcing.each(STRATEGIES, () -> {
            Layout layout = Layout.WHOLE;
            for (int[] shape : SHAPES) {
                byte[][][] image = (byte[][][]) Cells.random(Primitive.BYTE, shape, random);
                byte[][][] padded = (byte[][][]) Boundaries.extended(image, Collections.nCopies(3, Edge.CLAMP), 0, 1);
                Object expected =
                        Cells.filled(Primitive.BYTE, shape, at -> Pixels.blur(padded, at[0] + 1, at[1] + 1, at[2] + 1));
                for (Layout read : List.of(Layout.RESHAPED, layout.next())) {
                    Grid<byte[][][]> out = TiledTest.place(device, layout, image);
                    PixelsKernels.on(device).blurInto(out, TiledTest.place(device, read, image));
                    Cells.assertHolds(out, expected, read + " into " + layout);
                }
                layout = layout.next();
            }
        });
    }

    @OnEveryGpu
    void everyBoundaryHoldsAtTheEndsOfALine(Device device) {
        for (int[] shape : SHAPES) {
            short[][][] near = (short[][][]) Cells.random(Primitive.SHORT, shape, random);
            double[][][] far = (double[][][]) Cells.filled(Primitive.DOUBLE, shape, at -> 10 * random.nextDouble());
            byte[][][] own = (byte[][][]) Cells.random(Primitive.BYTE, shape, random);
            int[] gain = random.ints(shape[2]).toArray();
            short[][][] paddedNear = extended(near, Edge.MIRROR, Edge.WRAP, Edge.CLAMP);
            double[][][] paddedFar = extended(far, Edge.CONSTANT, Edge.REFLECT, Edge.CLAMP);
            byte[][][] paddedOwn = extended(own, Edge.CLAMP, Edge.CLAMP, Edge.CLAMP);
            int[] paddedGain = extended(gain, Edge.CLAMP);
            Function<int[], Pixels.Graded> expected = at -> Pixels.grade(
                    paddedNear, paddedFar, paddedOwn, paddedGain, at[0] + REACH, at[1] + REACH, at[2] + REACH);
            Forcing.each(List.of("short-rows"), () -> {
                PixelsKernels.GradeResult result = PixelsKernels.on(device)
                        .grade(
                                TiledTest.place(device, Layout.RESHAPED, near),
                                device.copyOf(far),
                                TiledTest.place(device, Layout.STEPPED, own),
                                device.copyOf(gain));
                Cells.assertHolds(
                        result.level(),
                        Cells.filled(
                                Primitive.SHORT, shape, at -> expected.apply(at).level()));
                Cells.assertHolds(
                        result.bright(),
                        Cells.filled(
                                Primitive.BOOLEAN,
                                shape,
                                at -> expected.apply(at).bright()));
            });
        }
    }

    @OnEveryGpu
    void aRegionMayStartAnywhereInALine(Device device) {
        int[] shape = {2, 19, 120, 3};
        int[] lower = {1, 2, 13, 0};
        int[] upper = {2, 19, 119, 3};
        float[][][][] frames = (float[][][][]) Cells.filled(Primitive.FLOAT, shape, at -> random.nextFloat());
        Object expected = Cells.copy(frames);
        Cells.forEach(lower, upper, at -> Cells.set(expected, at, Pixels.slope(frames, at[0], at[1], at[2], at[3])));
        Forcing.each(STRATEGIES, () -> {
            Grid<float[][][][]> out = device.copyOf(frames);
            PixelsKernels.on(device).within(Region.between(lower, upper)).slopeInto(out, device.copyOf(frames));
            Cells.assertHolds(out, expected);
        });
    }

    @OnEveryGpu
    void fewCostlyElementsAreEachComputedOnce(Device device) {
        for (int count : new int[] {1, 31, 700, 4099}) {
            PixelsKernels kernels = PixelsKernels.on(device).within(Region.of(count));
            int[] flights = IntStream.range(0, count).map(Pixels::flight).toArray();
            long[] lengths = new long[300];
            Arrays.stream(flights).forEach(steps -> lengths[steps]++);
            assertThat(kernels.flight().toArray()).isEqualTo(flights);
            assertThat(kernels.flightLengths(lengths.length).toArray()).isEqualTo(lengths);
            Cells.assertHolds(
                    kernels.within(Region.of(count, 3)).flights(),
                    Cells.filled(
                            Primitive.FLOAT,
                            new int[] {3},
                            at -> PromisedOrder.fold(0, count, i -> Pixels.flights(i, at[0]), Float::sum)));
        }
    }

    @SuppressWarnings("unchecked") // The copy has the array's type.
    private static <A> A extended(A array, Edge... edges) {
        return (A) Boundaries.extended(array, List.of(edges), 5, REACH);
    }
}
