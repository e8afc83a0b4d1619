package dev.heddle.it.support;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded arrays. */
public final class Inputs {
    private final Random random = new Random(5);

    /** Of mixed sign and size, so that sums depend on their grouping. */
    public float[][] floats(int rows, int columns) {
        float[][] cells = new float[rows][columns];
        for (float[] row : cells) {
            for (int x = 0; x < columns; x++) {
                row[x] = Math.scalb(random.nextFloat() - 0.5f, random.nextInt(6));
            }
        }
        return cells;
    }

    public float[][][] floats(int planes, int rows, int columns) {
        return Stream.generate(() -> floats(rows, columns)).limit(planes).toArray(float[][][]::new);
    }

    public double[] doubles(int length) {
        return random.doubles(length).toArray();
    }

    public int[] ints(int length, int from, int to) {
        return random.ints(length, from, to).toArray();
    }

    public int[][] ints(int rows, int columns) {
        return Stream.generate(() -> random.ints(columns).toArray()).limit(rows).toArray(int[][]::new);
    }

    public byte[][][] bytes(int planes, int rows, int columns) {
        byte[][][] cells = new byte[planes][rows][columns];
        Arrays.stream(cells).flatMap(Arrays::stream).forEach(random::nextBytes);
        return cells;
    }
}
