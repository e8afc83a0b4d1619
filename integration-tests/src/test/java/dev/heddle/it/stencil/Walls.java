package dev.heddle.it.stencil;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.MIRROR;
import static dev.heddle.annotations.Edge.REFLECT;
import static dev.heddle.annotations.Edge.REFLECT_ODD;
import static dev.heddle.annotations.Edge.THROW;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** Kernels whose edges flip values, or differ at the two ends of an axis. */
final class Walls {
    record Far(float odd, double mirrored, byte filled, int stopped) {}

    private Walls() {}

    @Stencil
    static float flow(
            @State
                    @Boundary(
                            value = {CLAMP, REFLECT_ODD},
                            upper = REFLECT_ODD,
                            fill = 3)
                    float[][] u,
            @Index int y,
            @Index int x) {
        return 0.5f * u[y - 1][x] + 0.25f * u[y + 2][x + 1] + 0.125f * u[y][x - 2] + 0.0625f * u[y - 1][x - 1];
    }

    @Stencil
    static Far far(
            @Boundary(value = REFLECT_ODD, fill = 3) float[] odd,
            @Boundary(value = MIRROR, upper = REFLECT_ODD) double[] mirrored,
            @Boundary(value = CONSTANT, upper = MIRROR, fill = 255) byte[] filled,
            @Boundary(value = REFLECT, upper = THROW) int[] stopped,
            int shift,
            boolean stops,
            @Index int i) {
        return new Far(odd[i + shift], mirrored[i + shift], filled[i + shift], stops ? stopped[i + shift] : 0);
    }
}
