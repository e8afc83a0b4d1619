package dev.heddle.library;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.spi.GridInternals;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Positions between the cells of a field, such as sources and receivers. It may be used from any thread.
 *
 * <p>A field is a {@code float} or {@code double} grid with an axis for each coordinate, and its cells lie at whole
 * coordinates. A series is a 2-D grid of the same type with a column for each point. Cells outside the field count as zero and
 * receive nothing. {@link #addInto} is the transpose of {@link #sampleInto}. Both give the same bits on every device, and
 * neither stops a batch from fusing or makes MPI gather a field.
 */
public final class Points implements AutoCloseable {
    private static final int MOST_TABLES = 16;
    private static final Transfers.Corner WHOLE = new Transfers.Corner(0, 0, 0, 0);

    private final Device device;
    private final TransfersKernels kernels;
    private final double[][] positions;
    private final Interpolation interpolation;

    /** The least recently used first. It guards itself and {@link #closed}. */
    private final Map<Use, Tables> tables = new LinkedHashMap<>(MOST_TABLES, 0.75f, true);

    private boolean closed;

    private record Use(boolean adds, boolean inFloats, List<Integer> shape) {}

    private Points(Device device, double[][] positions, Interpolation interpolation) {
        this.device = device;
        this.kernels = TransfersKernels.on(device);
        this.positions = positions;
        this.interpolation = interpolation;
    }

    /** Points with {@link Interpolation#LINEAR} weights. */
    public static Points on(Device device, double[][] positions) {
        return on(device, positions, Interpolation.LINEAR);
    }

    /**
     * Copies the positions.
     *
     * @param positions by point and then axis, in cells: 1 to 4 finite coordinates, slowest axis first
     */
    public static Points on(Device device, double[][] positions, Interpolation interpolation) {
        Objects.requireNonNull(interpolation, "interpolation is null");
        double[][] copy = Objects.requireNonNull(positions, "positions is null").clone();
        for (int point = 0; point < copy.length; point++) {
            if (copy[point] == null) {
                throw new NullPointerException("positions[" + point + "] is null");
            }
            copy[point] = copy[point].clone();
            requirePosition(point, copy[point], copy[0].length);
        }
        return new Points(device, copy, interpolation);
    }

    /** Spreads {@code series[row][p]} over the cells around each point p, and adds it to what they hold. */
    public void addInto(Grid<?> field, Grid<?> series, int row) {
        Use use = checked("addInto", true, field, series, row);
        if (field.size() == 0 || positions.length == 0) {
            return;
        }
        Tables known = tables(use);
        if (known.lines().size() == 0) {
            return;
        }
        try (Grid<?> cells = withAllAxes(field);
                Grid<?> values = series.slice(0, row, row + 1)) {
            if (use.inFloats) {
                kernels.addFloatsInto(typed(cells), known.lines(), typed(known.weights()), typed(values), WHOLE);
            } else {
                kernels.addDoublesInto(typed(cells), known.lines(), typed(known.weights()), typed(values), WHOLE);
            }
        }
    }

    /** Sets {@code series[row][p]} to the field at each point p. */
    public void sampleInto(Grid<?> series, int row, Grid<?> field) {
        Use use = checked("sampleInto", false, field, series, row);
        try (Grid<?> cells = withAllAxes(field);
                Grid<?> values = series.slice(0, row, row + 1)) {
            if (field.size() == 0 || positions.length == 0) {
                values.fill(0);
                return;
            }
            Tables known = tables(use);
            if (use.inFloats) {
                kernels.sampleFloatsInto(typed(values), known.lines(), typed(known.weights()), typed(cells), WHOLE);
            } else {
                kernels.sampleDoublesInto(typed(values), known.lines(), typed(known.weights()), typed(cells), WHOLE);
            }
        }
    }

    /** Frees the points' tables on the device. A second close does nothing. */
    @Override
    public void close() {
        synchronized (tables) {
            closed = true;
            tables.values().forEach(Tables::close);
            tables.clear();
        }
    }

    @Override
    public String toString() {
        return "Points [" + positions.length + "] " + interpolation + " on " + device;
    }

    private static void requirePosition(int point, double[] position, int axes) {
        if (position.length != axes || axes < 1 || axes > Transfers.AXES) {
            throw new IllegalArgumentException("positions[" + point + "] has " + position.length + " coordinates, but "
                    + (point == 0 ? "a field has 1 to " + Transfers.AXES + " axes" : "positions[0] has " + axes));
        }
        if (!Arrays.stream(position).allMatch(Double::isFinite)) {
            throw new IllegalArgumentException(
                    "positions[" + point + "] is " + Arrays.toString(position) + ", and must be finite");
        }
    }

    private Use checked(String method, boolean adds, Grid<?> field, Grid<?> series, int row) {
        requireOpen();
        String call = "Points." + method + ": ";
        Class<?> type = GridInternals.primitive(device, field, call + "field");
        Class<?> ofSeries = GridInternals.primitive(device, series, call + "series");
        int[] shape = field.shape();
        int[] table = series.shape();
        if (type != float.class && type != double.class) {
            throw new IllegalArgumentException(call + "field is " + field + ", and must hold floats or doubles");
        } else if (positions.length > 0 && shape.length != positions[0].length) {
            throw new IllegalArgumentException(
                    call + "field is " + field + ", but the points have " + positions[0].length + " coordinates");
        } else if (ofSeries != type || table.length != 2 || table[1] != positions.length) {
            throw new IllegalArgumentException(call + "series is " + series + ", and must be a Grid<" + type
                    + "[][]> with a column for each of the " + positions.length + " points");
        } else if (row < 0 || row >= table[0]) {
            throw new IllegalArgumentException(call + "row is " + row + ", but series has " + table[0] + " rows");
        }
        return new Use(adds, type == float.class, IntStream.of(shape).boxed().toList());
    }

    private void requireOpen() {
        synchronized (tables) {
            if (closed) {
                throw new IllegalStateException(this + " is closed");
            }
        }
    }

    private Tables tables(Use use) {
        synchronized (tables) {
            requireOpen();
            Tables known = tables.computeIfAbsent(use, this::newTables);
            if (tables.size() > MOST_TABLES) {
                // Another thread may be using them, so the collector frees them.
                tables.remove(tables.keySet().iterator().next());
            }
            return known;
        }
    }

    private Tables newTables(Use use) {
        int[] shape = use.shape.stream().mapToInt(Integer::intValue).toArray();
        List<Patch> patches = IntStream.range(0, positions.length)
                .mapToObj(point -> Patch.of(point, positions[point], interpolation, shape))
                .toList();
        return use.adds
                ? Tables.forAdding(device, patches, shape.length, use.inFloats)
                : Tables.forSampling(device, patches, shape.length, use.inFloats, interpolation.width);
    }

    private static Grid<?> withAllAxes(Grid<?> field) {
        return (Grid<?>) GridInternals.withRank(field, Transfers.AXES);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A launcher checks its grids.
    private static <A> Grid<A> typed(Grid<?> grid) {
        return (Grid<A>) grid;
    }
}
