package pinned;

/** The inputs, and the stencils as plain loops. */
final class Loops {
    private Loops() {}

    /** Whole numbers below 101, whose float sums are the same in any order. */
    static float[][] plate(int rows, int columns) {
        float[][] plate = new float[rows][columns];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                plate[y][x] = (31 * y + 17 * x + x * y) % 101;
            }
        }
        return plate;
    }

    static double[][][] ripples(int planes, int rows, int columns, int seed) {
        double[][][] cells = new double[planes][rows][columns];
        for (int i = 0; i < planes * rows * columns; i++) {
            cells[i / columns / rows][i / columns % rows][i % columns] = i * seed % 23 / 7.0;
        }
        return cells;
    }

    static byte[][] specks(int rows, int columns) {
        byte[][] cells = new byte[rows][columns];
        for (int i = 0; i < rows * columns; i += 29) {
            cells[i / columns][i % columns] = 1;
        }
        return cells;
    }

    static float[][] heat(int steps, float[][] start, float alpha) {
        float[][] u = start;
        int rows = u.length;
        int columns = u[0].length;
        for (int step = 0; step < steps; step++) {
            float[][] next = new float[rows][columns];
            for (int y = 0; y < rows; y++) {
                for (int x = 0; x < columns; x++) {
                    float around = u[Math.max(y - 1, 0)][x]
                            + u[Math.min(y + 1, rows - 1)][x]
                            + u[y][Math.max(x - 1, 0)]
                            + u[y][Math.min(x + 1, columns - 1)];
                    next[y][x] = u[y][x] + alpha * (around - 4 * u[y][x]);
                }
            }
            u = next;
        }
        return u;
    }

    /** The state after one more step. */
    static double[][][] wave(double[][][] now, double[][][] before) {
        int planes = now.length;
        int rows = now[0].length;
        int columns = now[0][0].length;
        double[][][] next = new double[planes][rows][columns];
        for (int z = 0; z < planes; z++) {
            for (int y = 0; y < rows; y++) {
                for (int x = 0; x < columns; x++) {
                    double around = now[Math.floorMod(z - 1, planes)][y][x]
                            + now[z][(y + 1) % rows][x]
                            + now[z][y][Math.floorMod(x - 2, columns)]
                            + now[z][y][(x + 2) % columns];
                    next[z][y][x] = 1.6 * now[z][y][x] - before[z][y][x] + 0.1 * around;
                }
            }
        }
        return next;
    }

    static byte[][] parity(byte[][] u) {
        int rows = u.length;
        int columns = u[0].length;
        byte[][] next = new byte[rows][columns];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                int around = (y > 0 ? u[y - 1][x] : 0)
                        + (y + 1 < rows ? u[y + 1][x] : 0)
                        + (x > 0 ? u[y][x - 1] : 0)
                        + (x + 1 < columns ? u[y][x + 1] : 0);
                next[y][x] = (byte) (around == 1 ? 1 : 0);
            }
        }
        return next;
    }
}
