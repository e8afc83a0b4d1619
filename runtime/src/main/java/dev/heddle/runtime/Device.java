package dev.heddle.runtime;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.host.FlatCells;
import dev.heddle.runtime.host.Shapes;
import dev.heddle.runtime.spi.Cells;
import dev.heddle.runtime.spi.DeviceHandle;
import dev.heddle.runtime.spi.GridHandle;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * A GPU, or the CPU's cores, that holds grids and runs kernels. It may be used from any thread, and runs the calls
 * of one thread, and those on one grid, in order. Only a call that returns data, {@link #synchronize} and {@link #close}
 * need wait; a kernel's failure is thrown to the thread that made the call, no later than its next of those.
 */
public final class Device extends DeviceHandle implements AutoCloseable {
    private Device(Backend backend) {
        super(backend);
    }

    /**
     * Opens the device that the system property {@code heddle.device} names, or else the environment variable
     * {@code HEDDLE_DEVICE}, or else the first of CUDA, HIP, an OpenCL GPU and the CPU that can run all the kernels on
     * the class path.
     */
    public static Device open() {
        return new Device(DeviceFinder.standard().openPreferred());
    }

    /**
     * Opens a device by name, such as {@code cpu}, {@code reference}, {@code cuda}, {@code cuda:1} or {@code mpi:cuda}.
     * Each call gives an independent device.
     *
     * @throws IllegalArgumentException if that is not the name of a kind of device
     * @throws IllegalStateException if the device is not there or cannot be used
     */
    public static Device open(String name) {
        return new Device(DeviceFinder.standard().open(Objects.requireNonNull(name, "name is null")));
    }

    /** The names of the devices on this machine, as {@link #open(String)} takes them. */
    public static List<String> available() {
        return DeviceFinder.standard().available();
    }

    /** What {@link #open(String)} takes, followed by a description, as in {@code cuda:0 (NVIDIA H100)}. */
    public String name() {
        return deviceName();
    }

    /** Which of the {@link #processes} this is, from 0. A program can leave its printing and its files to one of them. */
    public int process() {
        return processNumber();
    }

    /** How many processes share the device: those of the job on an {@code mpi:} device, and 1 on any other. */
    public int processes() {
        return processCount();
    }

    /**
     * A new grid with the contents of a rectangular array with 1 to 4 dimensions, of primitives or of records that are
     * made of primitives, enums and such records.
     */
    public <A> Grid<A> copyOf(A array) {
        FlatCells.requireShaped(array);
        return filled(Shapes.typeOf(array), Shapes.of(array), grid -> grid.upload(array));
    }

    /**
     * A new grid with cells that are given in row-major order, as in {@code copyOf(float[][].class, cells, rows, columns)}.
     *
     * @param cells exactly as many as the shape has: a flat array or a buffer of the grid's element type, a
     *     {@link java.nio.ByteBuffer} in its byte order, or a {@code MemorySegment} in the machine's. A buffer gives what
     *     remains of it, and keeps its position. Records come as a flat array.
     */
    public <A> Grid<A> copyOf(Class<A> type, Object cells, int... shape) {
        ArrayType arrayType = ArrayType.of(Objects.requireNonNull(type, "type is null"), "type");
        int[] extents = Objects.requireNonNull(shape, "shape is null").clone();
        if (arrayType.records().isPresent()) {
            FlatCells.requireRecords(arrayType, cells, extents);
            return filled(arrayType, extents, grid -> grid.uploadFlatRecords((Object[]) cells));
        }
        List<HostCells> source = List.of(FlatCells.of(arrayType, cells, extents));
        return filled(arrayType, extents, grid -> grid.uploadComponents(source));
    }

    /** A new grid with the contents of a grid or view from any device. */
    public <A> Grid<A> copyOf(Grid<A> grid) {
        View source = Objects.requireNonNull(grid, "grid is null").view();
        return filled(grid.type(), source.shape(), copy -> copy.copyFrom(grid));
    }

    /** A new grid of zeros, as in {@code zeros(float[][].class, rows, columns)}. */
    public <A> Grid<A> zeros(Class<A> type, int... shape) {
        ArrayType arrayType = ArrayType.of(Objects.requireNonNull(type, "type is null"), "type");
        int[] extents = Objects.requireNonNull(shape, "shape is null").clone();
        arrayType.sizeOf(extents);
        return new Grid<>(allocate(arrayType, extents, true));
    }

    /** Opens a {@link Batch} for the calling thread's calls on this device. Batches may nest. */
    public Batch batch() {
        return new Batch(beginBatch());
    }

    /** Waits until this thread's calls have finished. */
    public void synchronize() {
        awaitQueuedWork();
    }

    /** Waits for every thread's calls, and frees the device and its grids. A second close does nothing. */
    @Override
    public void close() {
        closeBackend();
    }

    @Override
    public String toString() {
        return name();
    }

    @Override
    protected GridHandle wrap(Cells cells) {
        return new Grid<>(cells);
    }

    private <A> Grid<A> filled(ArrayType type, int[] shape, Consumer<Grid<A>> filler) {
        Grid<A> grid = new Grid<>(allocate(type, shape, false));
        try {
            filler.accept(grid);
            return grid;
        } catch (RuntimeException e) {
            grid.close();
            throw e;
        }
    }
}
