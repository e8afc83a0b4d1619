package dev.heddle.it.files;

import static dev.heddle.it.support.Primitive.FLOAT;
import static dev.heddle.it.support.Primitive.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.library.Npy;
import dev.heddle.library.Vtk;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.mpi.link.World;
import dev.heddle.runtime.spi.GridInternals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Grids of every device in files, against bytes from plain loops. In an MPI job, all processes use the first one's directory. */
class GridFilesTest {
    @TempDir
    private Path own;

    record Layered(int stirred, long still) {}

    @OnEveryDevice
    void everyTypeKeepsItsBitsInEveryRankAndLayout(Device device) throws IOException {
        Path file = shared(device, "u.npy");
        int[][] shapes = {{37}, {9, 14}, {5, 6, 7}, {4, 3, 5, 2}, {1, 1}, {4, 0}};
        Layout layout = Layout.WHOLE;
        for (Primitive type : Primitive.values()) {
            layout = layout.next();
            for (int[] shape : shapes) {
                layout = layout.next();
                try (Grid<Object> cells = Bits.grid(device, type, shape);
                        Layout.Placed placed = layout.place(device, cells.toArray(), shape)) {
                    Npy.write(file, placed.view());
                }
                String what = type + Arrays.toString(shape) + " " + layout;
                assertArrayEquals(Bits.bytes(type, shape), NpyBytes.cells(file), what);
                try (Grid<?> read = Npy.read(device, Bits.arrayClass(type, shape.length), file)) {
                    assertArrayEquals(shape, read.shape(), what);
                    assertArrayEquals(Bits.bytes(type, shape), Bits.held(read, type), what);
                }
            }
        }
    }

    /** A row is longer than the 4 MiB that move at once. */
    @OnEveryDevice
    void aLargeGridGoesInPiecesAndNoProcessSendsACell(Device device) throws IOException {
        Path file = shared(device, "u.npy");
        int[] shape = {2, (1 << 20) + 5};
        byte[] expected = Bits.bytes(FLOAT, shape);
        Grid<?> u = device.copyOf(float[][].class, Bits.littleEndian(expected), shape);
        long sent = bytesSent(device);
        Npy.write(file, u);
        Grid<?> read = Npy.read(device, float[][].class, file);
        assertThat(bytesSent(device)).isEqualTo(sent);
        assertArrayEquals(expected, NpyBytes.cells(file));
        assertArrayEquals(expected, Bits.held(read, FLOAT));
    }

    @OnEveryDevice
    void fortranOrderAndBigEndianAreRead(Device device) throws IOException {
        Path file = shared(device, "u.npy");
        int[] shape = {9, 4, 7};
        ByteBuffer cells = ByteBuffer.allocate(4 * 9 * 4 * 7);
        Cells.forEach(new int[3], new int[] {7, 4, 9}, at -> cells.putInt(100 * at[2] + 10 * at[1] + at[0]));
        if (device.process() == 0) {
            Files.write(
                    file, NpyBytes.of("{'descr': '>i4', 'fortran_order': True, 'shape': (9, 4, 7)}", cells.array()));
        }
        device.synchronize();
        Cells.assertHolds(
                Npy.read(device, int[][][].class, file),
                Cells.filled(INT, shape, at -> 100 * at[0] + 10 * at[1] + at[2]));
    }

    @OnEveryDevice
    void recordsComeBackFromAView(Device device) throws IOException {
        Path file = shared(device, "u.npy");
        Grid<Parcel[][]> stored = device.zeros(Parcel[][].class, 11, 6).transpose();
        stored.copyFrom(Parcel.grid(6, 11));
        Npy.write(file, stored);
        assertThat(Npy.read(device, Parcel[][].class, file).toArray()).isDeepEqualTo(Parcel.grid(6, 11));
    }

    /** Under MPI the kernel has one component cut along another axis than the other. */
    @OnEveryDevice
    @SuppressWarnings("try") // A batch need only be open.
    void aBatchRunsWhatTheFileDependsOn(Device device) throws IOException {
        Path file = shared(device, "u.npy");
        try (Batch batch = device.batch();
                Grid<Layered[][][]> u = device.zeros(Layered[][][].class, 2, 12, 5)) {
            u.fill(1);
            StirringKernels.on(device).stirSteps(1, u.component(int[][][].class, "stirred"));
            Npy.write(file, u);
            u.fill(7);
            byte[] expected = new byte[120 * 12];
            ByteBuffer cells = Bits.littleEndian(expected);
            for (int i = 0; i < 120; i++) {
                cells.putInt(i < 60 ? 2 : 32).putLong(1);
            }
            assertArrayEquals(expected, NpyBytes.cells(file));

            Grid<int[][][]> read = Npy.read(device, Layered[][][].class, file).component(int[][][].class, "stirred");
            StirringKernels.on(device).stirSteps(1, read);
            Cells.assertHolds(read, Cells.filled(INT, read.shape(), at -> at[0] == 0 ? 3 : 32 * 32 + (32 ^ 2)));
        }
    }

    @OnEveryDevice
    void anImageHasItsFieldsOneAfterTheOther(Device device) throws IOException {
        Path file = shared(device, "u.vti");
        Vtk.write(file, 0.5, Map.of("b", Bits.grid(device, INT, 9, 7), "a", Bits.grid(device, FLOAT, 9, 7)));
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        byte[] field = new byte[8 + 252];
        Bits.littleEndian(field).putLong(252).put(Bits.bytes(INT, 9, 7));
        assertThat(text)
                .contains("WholeExtent=\"0 6 0 8 0 0\"", "Spacing=\"0.5 0.5 0.5\"")
                .contains("type=\"Int32\" Name=\"b\" format=\"appended\" offset=\"260\"")
                .contains("_" + new String(field, StandardCharsets.ISO_8859_1).repeat(2) + "\n");
        device.synchronize();
    }

    /** An interrupt closes the channel of the last process as it writes. */
    @OnEveryDevice
    void aFailureOnOneProcessThrowsOnAllAndLeavesTheOldFile(Device device) throws IOException {
        Path file = shared(device, "u.npy");
        assertThatThrownBy(() -> Npy.read(device, int[][].class, file)).isInstanceOf(NoSuchFileException.class);
        Npy.write(file, Bits.grid(device, INT, 16, 3));
        Grid<int[][]> next = device.zeros(int[][].class, 16, 3);
        if (device.process() == device.processes() - 1) {
            Thread.currentThread().interrupt();
        }
        try {
            assertThatIOException()
                    .isThrownBy(() -> Npy.write(file, next))
                    .withMessageContainingAll(file.toString(), "ClosedByInterrupt");
        } finally {
            Thread.interrupted();
        }
        device.synchronize();
        assertThat(NpyBytes.names(file.getParent())).containsExactly("u.npy");
        assertArrayEquals(Bits.bytes(INT, 16, 3), Bits.held(Npy.read(device, int[][].class, file), INT));

        if (device.processes() > 1) {
            assertThatIOException()
                    .isThrownBy(() -> Npy.write(file.resolveSibling(device.process() + ".npy"), next))
                    .withMessageContaining("process 0 has 0.npy and process 1 has 1.npy");
            assertThatIOException()
                    .isThrownBy(() -> Npy.write(own.resolve("u.npy"), next))
                    .withMessageContainingAll("must share its directory", "(on process 1)");
            assertThatIOException()
                    .isThrownBy(() -> Npy.read(device, int[][].class, own.resolve("u.npy")))
                    .isNotInstanceOf(NoSuchFileException.class)
                    .withMessageContaining("no such file or directory (on process 1)");
        }
    }

    private Path shared(Device device, String name) {
        return Path.of(
                GridInternals.onEachProcess(device, "the test", own::toString).get(0), name);
    }

    private static long bytesSent(Device device) {
        return device.processes() > 1 ? World.join().traffic().bytes() : 0;
    }
}
