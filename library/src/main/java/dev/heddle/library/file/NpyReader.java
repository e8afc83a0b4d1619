package dev.heddle.library.file;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.spi.GridInternals;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .npy} file through one channel, so that replacing the file meanwhile does no harm. */
public final class NpyReader implements Closeable {
    private @Nullable FileChannel channel;
    private @Nullable NpyHeader header;

    private NpyReader() {}

    /** Every process of the device must call this. No memory is taken before the file is known to be long enough. */
    public static <A> Grid<A> read(Device device, Class<A> type, Path file) throws IOException {
        ArrayType wanted = ArrayType.of(type, "type");
        Team team = new Team(device, "Npy.read", file);
        try (NpyReader reader = new NpyReader()) {
            team.requireOneFile(team.ask(() -> reader.open(file, wanted)));
            NpyHeader header = Objects.requireNonNull(reader.header);
            Grid<A> grid = device.zeros(type, header.shape);
            try {
                Grid<?> asStored = header.inFortranOrder ? (Grid<?>) GridInternals.withAxesReversed(grid) : grid;
                StoredArray cells = new StoredArray(header.length, asStored.shape(), header.dtype.match(wanted));
                team.upload(asStored, share -> cells.read(Objects.requireNonNull(reader.channel), share));
                return grid;
            } catch (IOException | RuntimeException e) {
                grid.close();
                throw e;
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }

    /** Checks the file, and describes it. */
    private String open(Path file, ArrayType wanted) throws IOException {
        // Opening a pipe would wait for its writer.
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException(Files.isDirectory(file) ? "it is a directory" : "it is not a regular file");
        }
        channel = FileChannel.open(file);
        header = NpyHeader.read(channel);
        String shape = NpyHeader.quoted(Arrays.toString(header.shape));
        if (header.shape.length != wanted.rank()) {
            throw new IOException("it holds " + header.dtype + " of shape " + shape + ", which has "
                    + header.shape.length + " dimensions, but a " + wanted + " has " + wanted.rank());
        }
        BigInteger needed = IntStream.of(header.shape)
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger.valueOf(header.dtype.match(wanted).bytes()), BigInteger::multiply)
                .add(BigInteger.valueOf(header.length));
        if (needed.compareTo(BigInteger.valueOf(channel.size())) > 0) {
            throw new IOException(
                    "it is cut off after " + channel.size() + " bytes, and its shape " + shape + " needs " + needed);
        }
        return file.getFileName() + " of shape " + shape;
    }
}
