package dev.heddle.library;

import static dev.heddle.library.Transfers.AXES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The cells of a field that a point weighs, on the four axes of {@link Transfers}.
 *
 * @param first a cell of the field, even if the point has none
 * @param weights for each axis, those of the cells from the first on
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Patch(int point, int[] first, double[][] weights) {
    /** One cell of one point. */
    record Pair(int point, int[] cell, double weight) {}

    /** In a field that is not empty. */
    static Patch of(int point, double[] position, Interpolation interpolation, int[] shape) {
        int[] first = new int[AXES];
        double[][] weights = new double[AXES][];
        Arrays.fill(weights, new double[] {1});
        for (int axis = 0; axis < shape.length; axis++) {
            double coordinate = position[axis];
            double start = interpolation.firstCell(coordinate);
            double end = Math.min(shape[axis], start + interpolation.cells(coordinate));
            int from = (int) Math.max(0, start);
            double[] along = new double[(int) Math.max(0, end - from)];
            Arrays.setAll(along, cell -> interpolation.weight(Math.abs(coordinate - (from + cell))));
            first[AXES - shape.length + axis] = Math.min(from, shape[axis] - 1);
            weights[AXES - shape.length + axis] = along;
        }
        return new Patch(point, first, weights);
    }

    /** With the products that sampling forms, in floats or in doubles. */
    List<Pair> pairs(boolean inFloats) {
        List<Pair> pairs = List.of(new Pair(point, first, 1));
        for (int axis = 0; axis < AXES; axis++) {
            List<Pair> longer = new ArrayList<>();
            for (Pair pair : pairs) {
                for (int step = 0; step < weights[axis].length; step++) {
                    int[] cell = pair.cell.clone();
                    cell[axis] += step;
                    double factor = weights[axis][step];
                    longer.add(new Pair(
                            point, cell, inFloats ? (float) pair.weight * (float) factor : pair.weight * factor));
                }
            }
            pairs = longer;
        }
        return pairs;
    }
}
