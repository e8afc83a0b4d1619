package dev.heddle.it.files;

import dev.heddle.it.support.Primitive;
import dev.heddle.library.Npy;
import dev.heddle.library.Vtk;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A program that reads and writes a grid which all but fills its heap. */
final class LargeGrid {
    private LargeGrid() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        try (Device device = Device.open("cpu")) {
            read(device, directory.resolve("fortran.npy")).close();
            Grid<float[][]> u = read(device, directory.resolve("c.npy"));
            long start = System.nanoTime();
            Npy.write(directory.resolve("out.npy"), u);
            start = say("Npy.write", start);
            Vtk.write(directory.resolve("out.vti"), 1, Map.of("u", u));
            say("Vtk.write", start);
        }
    }

    private static Grid<float[][]> read(Device device, Path file) throws IOException {
        long start = System.nanoTime();
        Grid<float[][]> u = Npy.read(device, float[][].class, file);
        say("Npy.read of " + Files.size(file) + " bytes of " + file.getFileName(), start);
        Files.delete(file);
        int side = u.shape()[0];
        float[][] row = new float[1][side];
        for (int y = 0; y < side; y++) {
            u.slice(0, y, y + 1).copyTo(row);
            for (int x = 0; x < side; x++) {
                if (Float.floatToRawIntBits(row[0][x]) != (int) Bits.of(Primitive.FLOAT, (long) y * side + x)) {
                    throw new AssertionError(file + " has other bits at " + y + ", " + x);
                }
            }
        }
        return u;
    }

    private static long say(String what, long start) {
        long end = System.nanoTime();
        System.out.println(what + " took " + (end - start) / 1_000_000 + " ms");
        return end;
    }
}
