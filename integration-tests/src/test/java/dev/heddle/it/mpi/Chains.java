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
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches, whose chains share one exchange. */
@Tag(Jobs.TAG)
@SuppressWarnings("try") // A batch need only be open.
class Chains {
    private static final int STEPS = 24;
    private static final int POINTS = 12;

    /** One side of an absorbing layer, with its memory as a plain array and as a grid. */
    @SuppressWarnings("ArrayRecordComponent") // Sides are never compared.
    private record Side(int top, int left, float[][] plain, Grid<float[][]> memory) {
        static Side of(Device device, int top, int left, int rows, int columns) {
            float[][] plain = Jobs.floats(rows, columns);
            return new Side(top, left, plain, device.copyOf(plain));
        }

        static List<Side> around(Device device, int side, int depth) {
            int far = side - 1 - depth;
            return List.of(
                    of(device, 0, 0, depth, side - 1),
                    of(device, far, 0, depth, side - 1),
                    of(device, 0, 0, side - 1, depth),
                    of(device, 0, far, side - 1, depth));
        }

        void absorb(CubesKernels kernels, Grid<float[][]> field, Grid<float[][]> other) {
            Grid<float[][]> view = field.slice(0, top, top + plain.length).slice(1, left, left + plain[0].length);
            kernels.absorbInto(view, memory, view, memory, other, top, left);
        }

        void absorb(float[][] field, float[][] other) {
            float[][] view = IntStream.range(0, plain.length)
                    .mapToObj(y -> Arrays.copyOfRange(field[top + y], left, left + plain[y].length))
                    .toArray(float[][]::new);
            Cells.forEach(new int[2], Cells.shape(plain), at -> {
                Cubes.Absorbed next = Cubes.absorb(view, plain, other, top, left, at[0], at[1]);
                field[top + at[0]][left + at[1]] = next.field();
                plain[at[0]][at[1]] = next.memory();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aYeeStepInABatchSendsAQuarterOfTheMessages(boolean absorbs) {
        long batched = messagesOfYee(true, absorbs);
        assertThat(4 * batched).isLessThanOrEqualTo(messagesOfYee(false, absorbs));
    }

    @Test
    void theMemoryOfALayerStaysWithItsField() {
        try (Device device = Jobs.open(0, 0, "")) {
            CubesKernels kernels = CubesKernels.on(device);
            Grid<float[][]> field = device.zeros(float[][].class, 400, 400);
            Grid<float[][]> other = device.copyOf(field);
            List<Side> sides = Side.around(device, 400, 8);
            Runnable absorb = () -> sides.forEach(side -> side.absorb(kernels, field, other));
            absorb.run();
            // Each cut crosses at most two sides, whose halos are a row or less. Their memory would be eight.
            assertThat(Jobs.sentByAllDuring(absorb).bytes())
                    .isLessThanOrEqualTo((device.processes() - 1) * 2L * 400 * Float.BYTES);
        }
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
    private static long messagesOfYee(boolean inBatch, boolean absorbs) {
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
            CubesKernels kernels = CubesKernels.on(device);
            List<Side> layer = absorbs ? Side.around(device, side, 5) : List.of();
            IntConsumer step = t -> {
                layer.forEach(one -> one.absorb(kernels, fields.get(0), fields.get(2)));
                yee(kernels, fields);
                points.addInto(fields.get(2), waveletGrid, t);
                points.sampleInto(tracesGrid, t, fields.get(2));
            };
            // The first calls share the points' tables, and move the layer's memory.
            step.accept(0);
            World.Traffic sent = Jobs.sentByAllDuring(() -> {
                try (Batch batch = inBatch ? device.batch() : null) {
                    IntStream.range(1, STEPS).forEach(step);
                }
            });
            for (int t = 0; t < STEPS; t++) {
                layer.forEach(one -> one.absorb(cells.get(0), cells.get(2)));
                PlainCubes.yee(cells.get(0), cells.get(1), cells.get(2));
                plain.add(cells.get(2), wavelet, t);
                plain.sample(traces, t, cells.get(2));
            }
            IntStream.range(0, 3).forEach(field -> Cells.assertHolds(fields.get(field), cells.get(field)));
            layer.forEach(one -> Cells.assertHolds(one.memory(), one.plain()));
            Cells.assertHolds(tracesGrid, traces);
            return sent.messages();
        }
    }

    private static void yee(CubesKernels kernels, List<Grid<float[][]>> fields) {
        kernels.magneticInto(fields.get(0), fields.get(1), fields.get(0), fields.get(1), fields.get(2));
        kernels.electricInto(fields.get(2), fields.get(2), fields.get(0), fields.get(1));
    }
}
