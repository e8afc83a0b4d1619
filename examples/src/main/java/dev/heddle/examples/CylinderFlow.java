package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Flow past a cylinder in a channel at Reynolds number 100, by the lattice Boltzmann method. The shape is that of
 * Schaefer and Turek's benchmark. Writes vortices.png.
 */
public final class CylinderFlow {
    /** The mean speed, in cells per step. */
    private static final float SPEED = 0.06f;

    // The fluid in a cell rests, or moves to one of its eight neighbours. North is the row before.
    private static final int Q = 9;
    private static final int[] EAST = {0, 1, -1, 0, 0, 1, -1, 1, -1};
    private static final int[] SOUTH = {0, 0, 0, -1, 1, -1, -1, 1, 1};
    private static final int[] OPPOSITE = {0, 2, 1, 4, 3, 8, 7, 6, 5};
    private static final float[] WEIGHT = {4 / 9f, 1 / 9f, 1 / 9f, 1 / 9f, 1 / 9f, 1 / 36f, 1 / 36f, 1 / 36f, 1 / 36f};

    private CylinderFlow() {}

    /** Fluid arrives from the neighbours, and then collides, or bounces back from a solid. */
    @Stencil
    @Components(Q)
    static float[] flow(
            @State @Boundary(Edge.CLAMP) float[][][] f,
            boolean[][] solid,
            float viscosity,
            @Index int y,
            @Index int x) {
        float[] in = new float[Q];
        for (int q = 0; q < Q; q++) {
            in[q] = f[q][y - SOUTH[q]][x - EAST[q]];
        }
        // The inlet sets the velocity, and the outlet the density.
        boolean inlet = x == 0, outlet = x == solid[y].length - 1;
        float share = inlet || outlet ? 1 : 1 / (3 * viscosity + 0.5f);
        float[] out = equilibrium(
                outlet ? 1 : density(in),
                inlet ? inflow(y, solid.length) : momentum(in, EAST),
                inlet ? 0 : momentum(in, SOUTH));
        for (int q = 0; q < Q; q++) {
            out[q] = solid[y][x] ? in[OPPOSITE[q]] : in[q] + share * (out[q] - in[q]);
        }
        return out;
    }

    @Stencil
    @Components(Q)
    static float[] initial(boolean[][] solid, @Index int y, @Index int x) {
        return equilibrium(1, solid[y][x] ? 0 : inflow(y, solid.length), 0);
    }

    private static float[] equilibrium(float density, float u, float v) {
        float[] f = new float[Q];
        for (int q = 0; q < Q; q++) {
            float along = EAST[q] * u + SOUTH[q] * v;
            f[q] = WEIGHT[q] * (density - 1.5f * (u * u + v * v) + along * (3 + 4.5f * along));
        }
        return f;
    }

    private static float density(float[] f) {
        float sum = 0;
        for (float amount : f) {
            sum += amount;
        }
        return sum;
    }

    private static float momentum(float[] f, int[] direction) {
        float sum = 0;
        for (int q = 0; q < Q; q++) {
            sum += direction[q] * f[q];
        }
        return sum;
    }

    /** A parabola between the walls, which lie half a cell inside the first and last rows. */
    private static float inflow(int y, int rows) {
        float across = (y - 0.5f) / (rows - 2);
        return 6 * SPEED * across * (1 - across);
    }

    @Stencil
    static boolean solid(int diameter, int rows, @Index int y, @Index int x) {
        return y == 0 || y == rows - 1 || Math.hypot(y - 0.5 - 2 * diameter, x - 2 * diameter) < diameter / 2.0;
    }

    /** Eastward, and then southward. */
    @Stencil
    @Components(2)
    static float[] velocity(float[][][] f, @Index int y, @Index int x) {
        float[] cell = new float[Q];
        for (int q = 0; q < Q; q++) {
            cell[q] = f[q][y][x];
        }
        return new float[] {momentum(cell, EAST), momentum(cell, SOUTH)};
    }

    @Stencil
    @Interior(1)
    static float curl(float[][][] v, @Index int y, @Index int x) {
        return (v[1][y][x + 1] - v[1][y][x - 1] - v[0][y + 1][x] + v[0][y - 1][x]) / 2;
    }

    /** Returns the Strouhal number: how many pairs of vortices are shed while the fluid moves one diameter. */
    static double run(Device device, int diameter, Path picture) throws IOException {
        int rows = Math.round(4.1f * diameter) + 2, columns = 22 * diameter;
        print("Flow through %d x %d cells on %s", rows, columns, device.name());
        CylinderFlowKernels kernels = CylinderFlowKernels.on(device);
        Grid<boolean[][]> solid = kernels.within(Region.of(rows, columns)).solid(diameter, rows);
        Grid<float[][][]> f = kernels.initial(solid);
        Grid<float[][][]> v = kernels.velocity(f);
        Grid<float[][][]> probe = v.slice(1, 2 * diameter, 2 * diameter + 1).slice(2, 4 * diameter, 4 * diameter + 1);

        // The times at which the flow behind the cylinder turns south, in diameters travelled.
        List<Double> turns = new ArrayList<>();
        int steps = 2 * diameter, rounds = 500;
        float earlier = 0;
        long start = System.nanoTime();
        for (int round = 1; round <= rounds; round++) {
            kernels.flowSteps(steps, f, solid, SPEED * diameter / 100);
            kernels.velocityInto(v, f);
            float south = probe.toArray()[1][0][0];
            if (earlier < 0 && south >= 0) {
                turns.add((round - (double) south / (south - earlier)) * steps * SPEED / diameter);
            }
            earlier = south;
            if (round % 50 == 0) {
                print("  step %6d: the wake has swung %d times", round * steps, turns.size());
            }
        }
        printRate(start, (double) solid.size() * steps * rounds, "cell updates");
        double strouhal = 4 / (turns.get(turns.size() - 1) - turns.get(turns.size() - 5));
        print("The Strouhal number is %.3f. The benchmark's is 0.295 to 0.305.", strouhal);

        float[][] curl = kernels.curl(v).toArray();
        boolean[][] black = solid.toArray();
        Pictures.write(
                picture, rows, columns, (y, x) -> black[y][x] ? 0 : Pictures.signed(curl[y][x] * diameter / SPEED / 3));
        return strouhal;
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 40, Path.of("vortices.png"));
        }
    }
}
