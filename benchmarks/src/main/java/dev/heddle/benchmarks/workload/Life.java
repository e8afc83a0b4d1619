package dev.heddle.benchmarks.workload;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** The Game of Life on bytes, with clamped edges like the rest of the set. */
final class Life {
    static final Formula<byte[][]> FORMULA = new Formula<>(
            "life",
            byte[][].class,
            1,
            (on, to, u) -> LifeKernels.on(on).nextInto(to, u.get(0)),
            (on, steps, u) -> LifeKernels.on(on).nextSteps(steps, u.get(0)),
            (to, u, z, y, x) -> to[y][x] = next(u.get(0), y, x));

    private Life() {}

    @Stencil
    static byte next(@State @Boundary(Edge.CLAMP) byte[][] alive, @Index int y, @Index int x) {
        int around = alive[y - 1][x - 1]
                + alive[y - 1][x]
                + alive[y - 1][x + 1]
                + alive[y][x - 1]
                + alive[y][x + 1]
                + alive[y + 1][x - 1]
                + alive[y + 1][x]
                + alive[y + 1][x + 1];
        return (byte) (around == 3 || (around == 2 && alive[y][x] == 1) ? 1 : 0);
    }
}
