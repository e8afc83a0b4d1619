package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Grids from cells that have no shape of their own. */
class FlatCellsTest {
    private static final float[][] ROWS = {{1, 2, 3}, {4, 5, 6}};

    @OnEveryDevice
    void aFlatArrayOfAnyTypeTakesAShape(Device device) {
        for (Primitive type : Primitive.values()) {
            Object flat = Cells.random(type, new int[] {3 * 5 * 37}, new Random(1));
            Object nested =
                    Cells.filled(type, new int[] {3, 5, 37}, at -> Array.get(flat, (at[0] * 5 + at[1]) * 37 + at[2]));
            Cells.assertHolds(device.copyOf(nested.getClass(), flat, 3, 5, 37), nested);
        }
    }

    @OnEveryDevice
    void soDoesWhatRemainsOfABuffer(Device device) {
        FloatBuffer floats = FloatBuffer.wrap(new float[] {9, 1, 2, 3, 4, 5, 6, 9}, 1, 6);
        Cells.assertHolds(device.copyOf(float[][].class, floats.asReadOnlyBuffer(), 2, 3), ROWS);
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer bytes = ByteBuffer.allocateDirect(27).order(order).position(3);
            bytes.asFloatBuffer().put(floats.duplicate());
            Cells.assertHolds(device.copyOf(float[][].class, bytes, 2, 3), ROWS);
            assertThat(bytes.position()).isEqualTo(3);
        }
    }

    @OnEveryDevice
    void aMistakeIsToldWhatToWrite(Device device) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(DoubleBuffer.allocate(6)))
                .withMessage("A DoubleBuffer has no shape. Give it one, as in"
                        + " device.copyOf(double[][].class, cells, rows, columns)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(float[][].class, new float[7], 2, 3))
                .withMessage("cells has 7 elements, but shape [2, 3] needs 6");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(float[][].class, ByteBuffer.allocate(6), 2, 3))
                .withMessage("cells has 6 bytes remaining, but shape [2, 3] needs 24");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(float[][].class, DoubleBuffer.allocate(6), 2, 3))
                .withMessage("cells is a DoubleBuffer, but a grid of float[][] takes a float[], a FloatBuffer, a"
                        + " ByteBuffer or a MemorySegment");
    }

    /** The grid is large enough for several threads, of which only the caller may touch a confined segment. */
    @Test
    void aMemorySegmentTakesAShapeOnAJdkThatHasThem(@TempDir Path directory) throws IOException {
        Tools.require(Tools.newerJdk().isPresent(), "JDK 25, in HEDDLE_NEWER_JDK");
        Path source = Files.writeString(directory.resolve("Segments.java"), """
                import dev.heddle.runtime.*;
                import java.lang.foreign.*;
                import java.nio.*;
                import java.util.*;

                void main() {
                    int side = 2000;
                    int[] flat = new Random(1).ints(side * side).toArray();
                    int[][] rows = new int[side][];
                    Arrays.setAll(rows, y -> Arrays.copyOfRange(flat, y * side, (y + 1) * side));
                    try (Device device = Device.open("cpu"); Arena arena = Arena.ofConfined()) {
                        MemorySegment confined = arena.allocate(4L * flat.length + 1).asSlice(1);
                        confined.copyFrom(MemorySegment.ofArray(flat));
                        IntBuffer view = confined.asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer();
                        for (Object cells : List.of(confined, MemorySegment.ofArray(flat), view)) {
                            Grid<int[][]> grid = device.copyOf(int[][].class, cells, side, side);
                            grid.copyTo(view);
                            IO.print(Arrays.deepEquals(grid.toArray(), rows) + " ");
                        }
                        MemorySegment flags = MemorySegment.ofArray(new byte[] {0, 2});
                        IO.println(Arrays.toString(device.copyOf(boolean[].class, flags, 2).toArray()));
                        try {
                            device.copyOf(confined);
                        } catch (IllegalArgumentException e) {
                            IO.println(e.getMessage());
                        }
                    }
                }
                """);
        assertThat(ChildProcess.of(Tools.newerJdk().orElseThrow().resolve("bin/java"), "-Dheddle.cpu.threads=3")
                        .with("--enable-native-access=ALL-UNNAMED", "-cp", ChildJvm.CLASS_PATH, source)
                        .run()
                        .success())
                .contains("true true true [false, true]", "A MemorySegment has no shape. Give it one");
    }
}
