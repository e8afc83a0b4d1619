package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.innerRows;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The operations of {@link Multigrid} in plain Java. A sweep works in place, as no cell reads another of its colour. */
enum MultigridLoops implements Multigrid.Operations<float[][]> {
    BY_METHOD {
        @Override
        void relaxRow(float[][] u, float[][] f, int colour, int y) {
            float[] target = u[y];
            for (int x = 1; x < target.length - 1; x++) {
                target[x] = Multigrid.relax(u, f, colour, y, x);
            }
        }

        @Override
        void residualRow(float[] target, float[][] u, float[][] f, int y) {
            for (int x = 1; x < target.length - 1; x++) {
                target[x] = Multigrid.residual(u, f, y, x);
            }
        }

        @Override
        void restrictRow(float[] target, float[][] fine, int y) {
            for (int x = 1; x < target.length - 1; x++) {
                target[x] = Multigrid.restrict(fine, y, x);
            }
        }

        @Override
        void prolongRow(float[][] fine, float[][] coarse, int y) {
            float[] target = fine[y];
            for (int x = 1; x < target.length - 1; x++) {
                target[x] = Multigrid.prolong(fine, coarse, y, x);
            }
        }
    },

    BY_HAND {
        @Override
        void relaxRow(float[][] u, float[][] f, int colour, int y) {
            float[] above = u[y - 1], row = u[y], below = u[y + 1], source = f[y];
            for (int x = 2 - (y + colour) % 2; x < row.length - 1; x += 2) {
                row[x] = 0.25f * (above[x] + below[x] + row[x - 1] + row[x + 1] + source[x]);
            }
        }

        @Override
        void residualRow(float[] target, float[][] u, float[][] f, int y) {
            float[] above = u[y - 1], row = u[y], below = u[y + 1], source = f[y];
            for (int x = 1; x < row.length - 1; x++) {
                target[x] = source[x] + above[x] + below[x] + row[x - 1] + row[x + 1] - 4 * row[x];
            }
        }

        @Override
        void restrictRow(float[] target, float[][] fine, int y) {
            float[] above = fine[2 * y - 1], row = fine[2 * y], below = fine[2 * y + 1];
            for (int x = 1; x < target.length - 1; x++) {
                int at = 2 * x;
                float sides = above[at] + below[at] + row[at - 1] + row[at + 1];
                float corners = above[at - 1] + above[at + 1] + below[at - 1] + below[at + 1];
                target[x] = row[at] + 0.5f * sides + 0.25f * corners;
            }
        }

        /** Two fine cells for each coarse one. */
        @Override
        void prolongRow(float[][] fine, float[][] coarse, int y) {
            float[] above = coarse[y / 2], below = coarse[(y + 1) / 2], row = fine[y];
            int last = above.length - 1;
            float left = above[0] + below[0];
            for (int x = 1; x < last; x++) {
                float right = above[x] + below[x];
                row[2 * x - 1] += 0.25f * (left + right);
                row[2 * x] += 0.25f * (right + right);
                left = right;
            }
            row[2 * last - 1] += 0.25f * (left + (above[last] + below[last]));
        }
    };

    abstract void relaxRow(float[][] u, float[][] f, int colour, int y);

    abstract void residualRow(float[] target, float[][] u, float[][] f, int y);

    abstract void restrictRow(float[] target, float[][] fine, int y);

    abstract void prolongRow(float[][] fine, float[][] coarse, int y);

    @Override
    public void relax(int halfSweeps, float[][] u, float[][] f) {
        IntStream.range(0, halfSweeps).forEach(colour -> innerRows(u.length, y -> relaxRow(u, f, colour, y)));
    }

    @Override
    public void residual(float[][] r, float[][] u, float[][] f) {
        innerRows(r.length, y -> residualRow(r[y], u, f, y));
    }

    @Override
    public void restrict(float[][] coarse, float[][] fine) {
        innerRows(coarse.length, y -> restrictRow(coarse[y], fine, y));
    }

    @Override
    public void prolong(float[][] fine, float[][] coarse) {
        innerRows(fine.length, y -> prolongRow(fine, coarse, y));
    }

    @Override
    public void clear(float[][] u) {
        innerRows(u.length, y -> Arrays.fill(u[y], 0));
    }
}
