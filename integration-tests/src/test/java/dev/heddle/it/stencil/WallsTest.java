package dev.heddle.it.stencil;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.Random;

/** {@code upper}, {@code REFLECT_ODD} and unsigned fills. */
class WallsTest {
    private static final List<String> SCHEDULES =
            List.of("general", "strided", "direct", "shuffle", "stream", "temporal", "resident");

    private final Random random = new Random(1);

    @OnEveryDevice
    void theEdgesAreThoseOfTheManual(Device device) {
        List<Object> arrays =
                List.of(new float[] {1, 2, 7}, new double[] {1, 2, 7}, new byte[] {1, 2, 7}, new int[] {1, 2, 7});
        assertThat(far(device, arrays, -4, 10, false).subList(0, 3))
                .containsExactly(
                        new float[] {7, -1, 4, 5, 1, 2, 7, -1, 4, 5},
                        new double[] {-2, -7, 7, 2, 1, 2, 7, -7, -2, -1},
                        new byte[] {-1, -1, -1, -1, 1, 2, 7, 2, 1, -1});
        assertThat(far(device, arrays, -3, 6, true).get(3)).isEqualTo(new int[] {7, 2, 1, 1, 2, 7});
        for (int shift : new int[] {-4, -2}) {
            assertThatThrownBy(() -> far(device, arrays, shift, 6, true))
                    .isInstanceOf(IndexOutOfBoundsException.class)
                    .hasMessageContaining("Index %s out of bounds for length 3", shift == -4 ? -4 : 3);
        }
    }

    /** The floats are small beside the fill, so that flipping one twice does not give it back. */
    @OnEveryDevice
    void theyHoldAtAnyDistance(Device device) {
        List<String> rules = List.of("REFLECT_ODD", "MIRROR/REFLECT_ODD", "CONSTANT/MIRROR");
        int[] fills = {3, 0, 255};
        for (int length : new int[] {1, 2, 45}) {
            int[] shape = {length};
            List<Object> arrays = List.of(
                    Cells.filled(Primitive.FLOAT, shape, at -> random.nextFloat() / 8),
                    Cells.filled(Primitive.DOUBLE, shape, at -> at[0] == 0 ? -0.0 : random.nextGaussian()),
                    Cells.random(Primitive.BYTE, shape, random),
                    new int[length]);
            for (int shift : new int[] {-50, -1_000_003, Integer.MAX_VALUE - 70}) {
                List<Object> actual = far(device, arrays, shift, 200, false);
                for (int i = 0; i < rules.size(); i++) {
                    int part = i;
                    Object expected = Cells.filled(
                            Cells.type(arrays.get(part)),
                            new int[] {200},
                            at -> Boundaries.read(arrays.get(part), rules.get(part), fills[part], at[0] + shift));
                    assertThat(Cells.difference(expected, actual.get(part)))
                            .as("%s of %s from %s", rules.get(part), length, shift)
                            .isEmpty();
                }
            }
        }
    }

    @OnEveryDevice
    void everyScheduleAppliesThemAtEachStep(Device device) {
        List<float[][]> starts = List.of(floats(new int[] {2, 1}), floats(new int[] {23, 70}));
        Forcing.each(
                device,
                SCHEDULES,
                () -> starts.forEach(start -> {
                    try (Grid<float[][]> u = device.copyOf(start)) {
                        WallsKernels.on(device).flowSteps(7, u);
                        Cells.assertHolds(u, stepped(start, 7));
                    }
                }));
    }

    @OnEveryDevice
    @SuppressWarnings("try")
    void soDoesABatch(Device device) {
        float[][] start = floats(new int[] {90, 64});
        try (Grid<float[][]> u = device.copyOf(start);
                Grid<float[][]> v = device.copyOf(start)) {
            try (Batch batch = device.batch()) {
                for (int turn = 0; turn < 3; turn++) {
                    WallsKernels.on(device).flowInto(v, u);
                    WallsKernels.on(device).flowInto(u, v);
                }
            }
            Cells.assertHolds(u, stepped(start, 6));
        }
    }

    @OnEveryDevice
    void anIndexSpaceMayReachBeyondThem(Device device) {
        float[][] u = floats(new int[] {20, 30});
        try (Grid<float[][]> out = device.zeros(float[][].class, 27, 33);
                Grid<float[][]> in = device.copyOf(u)) {
            WallsKernels.on(device).flowInto(out, in);
            Cells.assertHolds(out, flowed(u, new int[] {27, 33}));
        }
    }

    @OnEveryDevice
    void bytesAndShortsAreFilledAsUnsignedToo(Device device) {
        try (Grid<byte[]> bytes = device.zeros(byte[].class, 1);
                Grid<short[]> shorts = device.zeros(short[].class, 1)) {
            bytes.fill(255);
            shorts.fill(40000.0);
            assertThat(bytes.toArray()).containsExactly((byte) 255);
            assertThat(shorts.toArray()).containsExactly((short) 40000);
            assertThatThrownBy(() -> bytes.fill(256)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> bytes.fill(-129)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> shorts.fill(65536)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    private float[][] floats(int[] shape) {
        return (float[][]) Cells.filled(Primitive.FLOAT, shape, at -> random.nextFloat());
    }

    private static float[][] stepped(float[][] u, int steps) {
        return steps == 0 ? u : stepped(flowed(u, Cells.shape(u)), steps - 1);
    }

    /** The method itself, on a copy with a margin. */
    private static float[][] flowed(float[][] u, int[] shape) {
        float[][] padded = (float[][]) Cells.filled(
                Primitive.FLOAT,
                new int[] {shape[0] + 4, shape[1] + 4},
                at -> Boundaries.read(u, "CLAMP/REFLECT_ODD REFLECT_ODD", 3, at[0] - 2, at[1] - 2));
        return (float[][]) Cells.filled(Primitive.FLOAT, shape, at -> Walls.flow(padded, at[0] + 2, at[1] + 2));
    }

    private static List<Object> far(Device device, List<Object> arrays, int shift, int length, boolean stops) {
        Grid<float[]> odd = device.zeros(float[].class, length);
        Grid<double[]> mirrored = device.zeros(double[].class, length);
        Grid<byte[]> filled = device.zeros(byte[].class, length);
        Grid<int[]> stopped = device.zeros(int[].class, length);
        WallsKernels.on(device)
                .farInto(
                        odd,
                        mirrored,
                        filled,
                        stopped,
                        device.copyOf((float[]) arrays.get(0)),
                        device.copyOf((double[]) arrays.get(1)),
                        device.copyOf((byte[]) arrays.get(2)),
                        device.copyOf((int[]) arrays.get(3)),
                        shift,
                        stops);
        return List.of(odd.toArray(), mirrored.toArray(), filled.toArray(), stopped.toArray());
    }
}
