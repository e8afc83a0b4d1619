package dev.heddle.library;

import dev.heddle.library.file.Contents;
import dev.heddle.library.file.NpyHeader;
import dev.heddle.library.file.NpyReader;
import dev.heddle.library.file.Replacement;
import dev.heddle.library.file.StoredCell;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.spi.GridInternals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * NumPy's {@code .npy} files. Cells keep their bits, and pass through a few MiB of heap whatever the size of the grid.
 *
 * <p>A {@code byte} is an {@code int8}, a {@code char} a {@code uint16}, and a record a structured type with its
 * components' names. On an {@code mpi:} device every process makes the call, and reads or writes its own part of the one
 * file. If one of them fails, all throw.
 */
public final class Npy {
    private Npy() {}

    /**
     * Waits for a grid or view, and saves it. The file is replaced in one step, so it holds either what it did or the whole
     * grid, even if the process is killed.
     */
    public static void write(Path file, Grid<?> grid) throws IOException {
        Objects.requireNonNull(file, "file is null");
        int[] shape = Objects.requireNonNull(grid, "grid is null").shape();
        ArrayType type = GridInternals.type(grid);
        Contents contents = new Contents();
        contents.add(NpyHeader.encode(type.cell(), shape));
        contents.add(grid, StoredCell.packed(type));
        Replacement.write((Device) GridInternals.device(grid), "Npy.write", file, contents);
    }

    /**
     * A new grid with a file's array, as in {@code read(device, float[][].class, file)}. The file may be in C or Fortran
     * order, and in either byte order. No value is converted, but bytes take the bits of a {@code uint8} too.
     *
     * @throws java.nio.file.NoSuchFileException if there is no such file
     * @throws IOException if it is damaged, or has another type or number of dimensions
     */
    public static <A> Grid<A> read(Device device, Class<A> type, Path file) throws IOException {
        return NpyReader.read(
                Objects.requireNonNull(device, "device is null"),
                Objects.requireNonNull(type, "type is null"),
                Objects.requireNonNull(file, "file is null"));
    }
}
