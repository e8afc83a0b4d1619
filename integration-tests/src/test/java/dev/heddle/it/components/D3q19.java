package dev.heddle.it.components;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** The lattice Boltzmann method with 19 velocities, in a periodic box. */
final class D3q19 {
    static final int Q = 19;
    private static final int[] CX = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
    private static final int[] CY = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
    private static final int[] CZ = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

    private D3q19() {}

    @Stencil
    @Components(Q)
    static float[] collide(
            @State @Boundary(Edge.WRAP) float[][][][] f, float omega, @Index int z, @Index int y, @Index int x) {
        float[] g = new float[Q];
        float density = 0, u = 0, v = 0, w = 0;
        for (int q = 0; q < Q; q++) {
            g[q] = f[q][z - CZ[q]][y - CY[q]][x - CX[q]];
            density += g[q];
            u += CX[q] * g[q];
            v += CY[q] * g[q];
            w += CZ[q] * g[q];
        }
        u /= density;
        v /= density;
        w /= density;
        float rest = 1 - 1.5f * (u * u + v * v + w * w);
        for (int q = 0; q < Q; q++) {
            float weight = q == 0 ? 1 / 3f : q < 7 ? 1 / 18f : 1 / 36f;
            float along = CX[q] * u + CY[q] * v + CZ[q] * w;
            g[q] += omega * (weight * density * (rest + along * (3 + 4.5f * along)) - g[q]);
        }
        return g;
    }
}
