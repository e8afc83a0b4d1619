package dev.heddle.examples;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** The physics. Heddle generates the launcher {@code HeatKernels} from these methods. */
final class Heat {
    private Heat() {}

    /** A cell's temperature one time step later. The plate's outermost cells keep theirs. */
    @Stencil
    @Interior(1)
    static float spread(@State float[][] u, float[][] heater, float alpha, @Index int y, @Index int x) {
        return u[y][x] + alpha * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]) + heater[y][x];
    }

    /** The temperature of the hottest cell. */
    @Reduce(Op.MAX)
    static float hottest(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }
}
