package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.PlainPoints;
import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.mpi.link.World;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Batches, whose chains share one exchange. */
@Tag(Jobs.TAG)
@SuppressWarnings("try") // A batch need only be open.
class Chains {
    private static final int STEPS = 24;
    private static final int POINTS = 12;

    @Test
    void aYeeStepInABatchSendsAQuarterOfTheMessages() {
        long batched = messagesOfYee(true);
        assertThat(4 * batched).isLessThanOrEqualTo(messagesOfYee(false));
    }

    @Test
    void allFieldsOfAChainTravelInOneMessageToEachNeighbour() {
        try (Device device = Jobs.withoutGathering(0)) {
            List<Grid<float[][]>> fields = Stream.generate(() -> device.zeros(float[][].class, 200, 8))
                    .limit(3)
                    .toList();
            World.Traffic sent = Jobs.sentByAllDuring(() -> {
                try (Batch batch = device.batch()) {
                    IntStream.range(0, 5).forEach(step -> yee(CubesKernels.on(device), fields));
                }
            });
            assertThat(sent.messages()).isEqualTo(2L * (device.processes() - 1));
        }
    }

    /** The later failure lies on the first process. */
    @Test
    void theCallsBeforeTheFirstThatFailsRunToTheirEnd() {
        int[] shape = {20, 20, 20};
        try (Device device = Jobs.open(0, 0, Jobs.layouts().get(0))) {
            CubesKernels kernels = CubesKernels.on(device);
            int[][][] plain = PlainCubes.random(shape, new Random(3));
            Grid<int[][][]> u = device.copyOf(plain);
            Grid<int[][][]> far = device.copyOf(PlainCubes.cells(shape, (z, y, x) -> 57 - z - y - x));
            Grid<int[][][]> near =
                    device.copyOf(PlainCubes.cells(shape, (z, y, x) -> Jobs.isOnTheDouble() ? 1 : z + y + x));
            List<Grid<int[][][]>> out = Stream.generate(() -> device.zeros(int[][][].class, shape))
                    .limit(3)
                    .toList();
            assertThatThrownBy(() -> {
                        try (Batch batch = device.batch()) {
                            kernels.starInto(out.get(0), u);
                            kernels.starInto(out.get(1), out.get(0));
                            kernels.quotientsInto(out.get(2), far);
                            kernels.quotientsInto(out.get(2), near);
                        }
                    })
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContainingAll("z=19", "y=19", "x=19");
            Cells.assertHolds(out.get(1), PlainCubes.star(PlainCubes.star(plain)));
        }
    }

    /** With sources and receivers all over the field, and on the cuts. */
    private static long messagesOfYee(boolean inBatch) {
        int side = 96;
        PlainPoints plain = new PlainPoints(
                IntStream.range(0, POINTS)
                        .mapToObj(i -> new double[] {8 * i - 0.3, i * 40 % side - 0.6})
                        .toArray(double[][]::new),
                Interpolation.SINC);
        List<float[][]> cells =
                Stream.generate(() -> Jobs.floats(side, side)).limit(3).toList();
        float[][] wavelet = Jobs.floats(STEPS, POINTS);
        float[][] traces = new float[STEPS][POINTS];
        try (Device device = Jobs.open(0, 0, "");
                Points points = Points.on(device, plain.positions(), Interpolation.SINC)) {
            List<Grid<float[][]>> fields = cells.stream().map(device::copyOf).toList();
            Grid<float[][]> waveletGrid = device.copyOf(wavelet);
            Grid<float[][]> tracesGrid = device.copyOf(traces);
            IntConsumer step = t -> {
                yee(CubesKernels.on(device), fields);
                points.addInto(fields.get(2), waveletGrid, t);
                points.sampleInto(tracesGrid, t, fields.get(2));
            };
            // The first calls share the points' tables.
            step.accept(0);
            World.Traffic sent = Jobs.sentByAllDuring(() -> {
                try (Batch batch = inBatch ? device.batch() : null) {
                    IntStream.range(1, STEPS).forEach(step);
                }
            });
            for (int t = 0; t < STEPS; t++) {
                PlainCubes.yee(cells.get(0), cells.get(1), cells.get(2));
                plain.add(cells.get(2), wavelet, t);
                plain.sample(traces, t, cells.get(2));
            }
            IntStream.range(0, 3).forEach(field -> Cells.assertHolds(fields.get(field), cells.get(field)));
            Cells.assertHolds(tracesGrid, traces);
            return sent.messages();
        }
    }

    private static void yee(CubesKernels kernels, List<Grid<float[][]>> fields) {
        kernels.magneticInto(fields.get(0), fields.get(1), fields.get(0), fields.get(1), fields.get(2));
        kernels.electricInto(fields.get(2), fields.get(2), fields.get(0), fields.get(1));
    }
}
