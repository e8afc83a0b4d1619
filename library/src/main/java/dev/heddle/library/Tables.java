package dev.heddle.library;

import static dev.heddle.library.Transfers.AXES;
import static dev.heddle.library.Transfers.EXTENTS;
import static dev.heddle.library.Transfers.POINT;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.spi.GridInternals;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** The first two arguments of a kernel of {@link Transfers}, for fields of one shape and type. */
record Tables(Grid<int[][]> lines, Grid<?> weights) implements AutoCloseable {
    /** An element for each cell of each point. Those of one cell stay in the order of their points. */
    static Tables forAdding(Device device, List<Patch> patches, int rank, boolean inFloats) {
        List<Patch.Pair> pairs = patches.stream()
                .flatMap(patch -> patch.pairs(inFloats).stream())
                .sorted(Comparator.comparing(Patch.Pair::cell, Arrays::compare))
                .toList();
        int[][] lines = new int[pairs.size()][];
        double[] weights = new double[pairs.size()];
        for (int i = 0; i < lines.length; i++) {
            lines[i] = Arrays.copyOf(pairs.get(i).cell(), POINT + 1);
            lines[i][POINT] = pairs.get(i).point();
            weights[i] = pairs.get(i).weight();
        }
        int[] columns = pairs.stream().mapToInt(Patch.Pair::point).toArray();
        return new Tables(
                noted(device, lines, rank, anchors -> Sites.writing(anchors, Transfers.ADDED, columns)),
                filled(device, inFloats ? float[].class : double[].class, inFloats, weights, lines.length));
    }

    /** An element for each point. */
    static Tables forSampling(Device device, List<Patch> patches, int rank, boolean inFloats, int width) {
        List<Patch> sorted = patches.stream()
                .sorted(Comparator.comparing(Patch::first, Arrays::compare))
                .toList();
        int[][] lines = new int[sorted.size()][];
        double[] weights = new double[Math.multiplyExact(lines.length, AXES * width)];
        for (int i = 0; i < lines.length; i++) {
            Patch patch = sorted.get(i);
            lines[i] = Arrays.copyOf(patch.first(), EXTENTS + AXES);
            lines[i][POINT] = patch.point();
            for (int axis = 0; axis < AXES; axis++) {
                double[] along = patch.weights()[axis];
                lines[i][EXTENTS + axis] = along.length;
                System.arraycopy(along, 0, weights, (i * AXES + axis) * width, along.length);
            }
        }
        int[] columns = sorted.stream().mapToInt(Patch::point).toArray();
        Class<?> type = inFloats ? float[][][].class : double[][][].class;
        return new Tables(
                noted(device, lines, rank, anchors -> Sites.reading(anchors, width - 1, Transfers.SAMPLED, columns)),
                filled(device, type, inFloats, weights, lines.length, AXES, width));
    }

    @Override
    public void close() {
        lines.close();
        weights.close();
    }

    private static Grid<int[][]> noted(Device device, int[][] lines, int rank, Function<int[][], Sites> sites) {
        Grid<int[][]> table = device.copyOf(lines);
        if (lines.length > 0) {
            int[][] anchors = new int[lines.length][];
            Arrays.setAll(anchors, i -> Arrays.copyOfRange(lines[i], AXES - rank, AXES));
            GridInternals.noteSites(table, sites.apply(anchors));
        }
        return table;
    }

    private static Grid<?> filled(Device device, Class<?> type, boolean inFloats, double[] values, int... shape) {
        Grid<?> grid = device.zeros(type, shape);
        if (inFloats) {
            FloatBuffer rounded = FloatBuffer.allocate(values.length);
            Arrays.stream(values).forEach(value -> rounded.put((float) value));
            grid.copyFrom(rounded.flip());
        } else {
            grid.copyFrom(DoubleBuffer.wrap(values));
        }
        return grid;
    }
}
