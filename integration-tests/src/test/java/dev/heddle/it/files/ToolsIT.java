package dev.heddle.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Tools;
import dev.heddle.library.Npy;
import dev.heddle.library.Vtk;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's NumPy and VTK at the other end, by way of {@code oracle.py}. */
class ToolsIT {
    @TempDir
    private Path directory;

    @Test
    void heddleReadsWhatNumpyWrites() throws IOException {
        python("write");
        List<String> names = NpyBytes.names(directory);
        assertThat(names).hasSize(9 * 5 * 2 * 2 * 3 + 3);
        try (Device device = Device.open("cpu")) {
            for (String name : names) {
                Path file = directory.resolve(name);
                String[] parts = name.split("-", -1);
                if (parts[0].equals("parcels")) {
                    assertArrayEquals(
                            Parcel.grid(3, 5),
                            Npy.read(device, Parcel[][].class, file).toArray(),
                            name);
                    continue;
                }
                Primitive type = Primitive.valueOf(parts[0].toUpperCase(Locale.ROOT));
                int[] shape = shape(parts[1]);
                Grid<?> grid = Npy.read(device, Bits.arrayClass(type, shape.length), file);
                assertArrayEquals(shape, grid.shape(), name);
                assertArrayEquals(Bits.bytes(type, shape), Bits.held(grid, type), name);
            }
        }
    }

    @Test
    void numpyAndVtkReadWhatHeddleWrites() throws IOException {
        try (Device device = Device.open("cpu")) {
            for (String extents : List.of("7", "3x5", "2x3x5", "2x3x4x5", "3x0")) {
                Map<String, Grid<?>> fields = new HashMap<>();
                for (Primitive type : Primitive.values()) {
                    Grid<?> grid = Bits.grid(device, type, shape(extents));
                    Npy.write(directory.resolve(type + "-" + extents + ".npy"), grid);
                    fields.put(type.toString(), grid);
                }
                if (shape(extents).length < 4) {
                    Vtk.write(directory.resolve(extents + ".vti"), 2.5e-7, fields);
                }
            }
            Grid<Parcel[][]> parcels = device.copyOf(Parcel.grid(3, 5));
            Npy.write(directory.resolve("parcels.npy"), parcels);
            String odd = "a<b & \"c\" ρ🌊\n'/><AppendedData";
            Vtk.write(
                    directory.resolve("parcels.vti"),
                    1,
                    Map.of("p", parcels, odd, parcels.component(float[][].class, "flow.u")));
        }
        python("check");
    }

    /** The long variant is past 2 GiB. The 62 MiB hold the JVM's own objects and the rows' padding too. */
    @Test
    void aLargeGridNeedsLittleMoreHeapThanItsCells() {
        long side = Tools.LONG ? 23_200 : 4_400;
        python("write-large", side);
        System.out.print(ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:+UseG1GC", "-XX:MaxDirectMemorySize=8m")
                .with("-Xmx" + (((4 * side * side) >> 20) + 62) + "m", "--enable-native-access=ALL-UNNAMED")
                .with("-cp", ChildJvm.CLASS_PATH, LargeGrid.class.getName(), directory)
                .run()
                .success());
        python("check-large", side);
    }

    private void python(String command, Object... arguments) {
        for (String module : List.of("numpy", "vtkmodules")) {
            Tools.require(
                    Files.exists(Path.of("/usr/lib/python3/dist-packages", module)), "python3-numpy and python3-vtk9");
        }
        Path script = ChildJvm.TEST_CLASSES.resolve("dev/heddle/it/files/oracle.py");
        // VTK reports a damaged file by printing.
        assertThat(ChildProcess.of("/usr/bin/python3", script, command, directory)
                        .with(arguments)
                        .run()
                        .success())
                .isEmpty();
    }

    private static int[] shape(String extents) {
        return Stream.of(extents.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    }
}
