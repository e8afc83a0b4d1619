package dev.heddle.library;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Scatter;

/**
 * The kernels of {@link Points}. They see every field with four axes, of which the leading ones may have one cell. Each
 * element's line of the first table starts with a cell, and the lines are sorted by that.
 */
final class Transfers {
    static final int AXES = 4;

    /** Where a line has the number of its point. */
    static final int POINT = AXES;

    /** Where a line goes on with the extents of a box that starts at its cell. */
    static final int EXTENTS = POINT + 1;

    /** Which array of a sampling kernel is the field. */
    static final int SAMPLED = 2;

    /** Which array of an adding kernel is the row of the series. */
    static final int ADDED = 2;

    /** Where a box starts. A kernel is told that of the cells that it has of the field. */
    record Corner(int w, int z, int y, int x) {}

    private Transfers() {}

    private static Corner corner(int[][] lines, int i, Corner from) {
        return new Corner(
                lines[i][0] - from.w(), lines[i][1] - from.z(), lines[i][2] - from.y(), lines[i][3] - from.x());
    }

    record FloatShare(int w, int z, int y, int x, float value) {}

    record FloatSample(int row, int point, float value) {}

    @Scatter(Op.SUM)
    static FloatShare addFloats(int[][] pairs, float[] weights, float[][] row, Corner from, @Index int i) {
        Corner at = corner(pairs, i, from);
        return new FloatShare(at.w(), at.z(), at.y(), at.x(), weights[i] * row[0][pairs[i][POINT]]);
    }

    @Scatter
    static FloatSample sampleFloats(
            int[][] boxes, float[][][] weights, float[][][][] field, Corner from, @Index int i) {
        Corner at = corner(boxes, i, from);
        float sum = 0;
        for (int w = 0; w < boxes[i][EXTENTS]; w++) {
            for (int z = 0; z < boxes[i][EXTENTS + 1]; z++) {
                float ofPlane = weights[i][0][w] * weights[i][1][z];
                for (int y = 0; y < boxes[i][EXTENTS + 2]; y++) {
                    float ofRow = ofPlane * weights[i][2][y];
                    for (int x = 0; x < boxes[i][EXTENTS + 3]; x++) {
                        sum += ofRow * weights[i][3][x] * field[at.w() + w][at.z() + z][at.y() + y][at.x() + x];
                    }
                }
            }
        }
        return new FloatSample(0, boxes[i][POINT], sum);
    }

    record DoubleShare(int w, int z, int y, int x, double value) {}

    record DoubleSample(int row, int point, double value) {}

    @Scatter(Op.SUM)
    static DoubleShare addDoubles(int[][] pairs, double[] weights, double[][] row, Corner from, @Index int i) {
        Corner at = corner(pairs, i, from);
        return new DoubleShare(at.w(), at.z(), at.y(), at.x(), weights[i] * row[0][pairs[i][POINT]]);
    }

    @Scatter
    static DoubleSample sampleDoubles(
            int[][] boxes, double[][][] weights, double[][][][] field, Corner from, @Index int i) {
        Corner at = corner(boxes, i, from);
        double sum = 0;
        for (int w = 0; w < boxes[i][EXTENTS]; w++) {
            for (int z = 0; z < boxes[i][EXTENTS + 1]; z++) {
                double ofPlane = weights[i][0][w] * weights[i][1][z];
                for (int y = 0; y < boxes[i][EXTENTS + 2]; y++) {
                    double ofRow = ofPlane * weights[i][2][y];
                    for (int x = 0; x < boxes[i][EXTENTS + 3]; x++) {
                        sum += ofRow * weights[i][3][x] * field[at.w() + w][at.z() + z][at.y() + y][at.x() + x];
                    }
                }
            }
        }
        return new DoubleSample(0, boxes[i][POINT], sum);
    }
}
