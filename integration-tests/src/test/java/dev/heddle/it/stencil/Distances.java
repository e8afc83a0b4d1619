package dev.heddle.it.stencil;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** Kernels with a {@code long} fill. */
final class Distances {
    static final long FAR = Long.MAX_VALUE / 2;

    private Distances() {}

    @Stencil
    static long beyond(@Boundary(value = Edge.CONSTANT, fill = Long.MAX_VALUE / 2) long[] a, int reach, @Index int i) {
        return a[i - 1] + a[i + reach];
    }

    @Stencil
    static long mix(@State @Boundary(value = Edge.CONSTANT, fill = FAR) long[][] u, @Index int y, @Index int x) {
        return u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1];
    }
}
