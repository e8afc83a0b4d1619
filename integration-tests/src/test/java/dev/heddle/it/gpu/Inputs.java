package dev.heddle.it.gpu;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded arrays. */
final class Inputs {
    private final Random random = new Random(5);

    /** Of mixed sign and size, so that sums depend on their grouping. */
    float[][] floats(int rows, int columns) {
        float[][] cells = new float[rows][columns];
        for (float[] row : cells) {
            for (int x = 0; x < columns; x++) {
                row[x] = Math.scalb(random.nextFloat() - 0.5f, random.nextInt(6));
            }
        }
        return cells;
    }

    float[][][] floats(int planes, int rows, int columns) {
        return Stream.generate(() -> floats(rows, columns)).limit(planes).toArray(float[][][]::new);
    }

    double[] doubles(int length) {
        return random.doubles(length).toArray();
    }

    int[] ints(int length, int from, int to) {
        return random.ints(length, from, to).toArray();
    }

    int[][] ints(int rows, int columns) {
        return Stream.generate(() -> random.ints(columns).toArray()).limit(rows).toArray(int[][]::new);
    }

    byte[][][] bytes(int planes, int rows, int columns) {
        byte[][][] cells = new byte[planes][rows][columns];
        Arrays.stream(cells).flatMap(Arrays::stream).forEach(random::nextBytes);
        return cells;
    }
}
