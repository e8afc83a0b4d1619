package demo;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

public final class Weather {
    /** No kernel here reads further from its cell. */
    static final int REACH = 3;

    private Weather() {}

    @Stencil
    static float drift(@State @Boundary({Edge.CLAMP, Edge.WRAP}) float[][] u, float wind, @Index int y, @Index int x) {
        return u[y][x] + wind * (u[y][x - REACH] - u[y][x]) + 0.125f * (u[y + 2][x + 1] - u[y - 1][x]);
    }

    @Reduce(Op.SUM)
    static float energy(float[][] u, @Index int y, @Index int x) {
        return u[y][x] * u[y][x] - 0.25f;
    }
}
