package dev.heddle.it.release;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.function.BiConsumer;

/** Three steps of a kernel from this build, which the first release's program takes between its own. */
public final class Newer implements BiConsumer<Device, Grid<float[][]>> {
    @Stencil
    static float heat(@State @Boundary(Edge.CLAMP) float[][] u, @Index int y, @Index int x) {
        return u[y][x] + 0.125f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    @Override
    public void accept(Device device, Grid<float[][]> u) {
        NewerKernels kernels = NewerKernels.on(device);
        kernels.heatSteps(2, u);
        kernels.heatInto(u, u);
    }
}
