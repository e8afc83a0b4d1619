package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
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

    /** The fluid in a cell that rests, or moves towards a point of the compass. North is the row before. */
    record Cell(float o, float e, float w, float n, float s, float ne, float nw, float se, float sw) {
        float density() {
            return o + e + w + n + s + ne + nw + se + sw;
        }

        float eastward() {
            return e + ne + se - (w + nw + sw);
        }

        float southward() {
            return s + se + sw - (n + ne + nw);
        }

        /** Moves a share of the way to equilibrium with this density and velocity. */
        Cell relaxed(float share, float density, float u, float v) {
            float rest = density - 1.5f * (u * u + v * v);
            return new Cell(
                    relax(o, share, 4 / 9f, rest, 0),
                    relax(e, share, 1 / 9f, rest, u),
                    relax(w, share, 1 / 9f, rest, -u),
                    relax(n, share, 1 / 9f, rest, -v),
                    relax(s, share, 1 / 9f, rest, v),
                    relax(ne, share, 1 / 36f, rest, u - v),
                    relax(nw, share, 1 / 36f, rest, -u - v),
                    relax(se, share, 1 / 36f, rest, u + v),
                    relax(sw, share, 1 / 36f, rest, v - u));
        }

        private static float relax(float amount, float share, float weight, float rest, float along) {
            return amount + share * (weight * (rest + along * (3 + 4.5f * along)) - amount);
        }
    }

    private CylinderFlow() {}

    /** Fluid arrives from the neighbours, and then collides, or bounces back from a solid. */
    @Stencil
    static Cell flow(
            @State float[][] o,
            @State @Boundary(Edge.CLAMP) float[][] e,
            @State @Boundary(Edge.CLAMP) float[][] w,
            @State @Boundary(Edge.CLAMP) float[][] n,
            @State @Boundary(Edge.CLAMP) float[][] s,
            @State @Boundary(Edge.CLAMP) float[][] ne,
            @State @Boundary(Edge.CLAMP) float[][] nw,
            @State @Boundary(Edge.CLAMP) float[][] se,
            @State @Boundary(Edge.CLAMP) float[][] sw,
            boolean[][] solid,
            float viscosity,
            @Index int y,
            @Index int x) {
        Cell in = new Cell(
                o[y][x],
                e[y][x - 1],
                w[y][x + 1],
                n[y + 1][x],
                s[y - 1][x],
                ne[y + 1][x - 1],
                nw[y + 1][x + 1],
                se[y - 1][x - 1],
                sw[y - 1][x + 1]);
        if (solid[y][x]) {
            return new Cell(in.o, in.w, in.e, in.s, in.n, in.sw, in.se, in.nw, in.ne);
        }
        // The inlet sets the velocity, and the outlet the density.
        boolean inlet = x == 0, outlet = x == o[y].length - 1;
        return in.relaxed(
                inlet || outlet ? 1 : 1 / (3 * viscosity + 0.5f),
                outlet ? 1 : in.density(),
                inlet ? inflow(y, o.length) : in.eastward(),
                inlet ? 0 : in.southward());
    }

    @Stencil
    static Cell initial(boolean[][] solid, @Index int y, @Index int x) {
        return new Cell(0, 0, 0, 0, 0, 0, 0, 0, 0).relaxed(1, 1, solid[y][x] ? 0 : inflow(y, solid.length), 0);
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

    /** The velocity along an axis, from the three kinds of fluid that go with it and the three that go against it. */
    @Stencil
    static float velocity(
            float[][] a, float[][] b, float[][] c, float[][] p, float[][] q, float[][] r, @Index int y, @Index int x) {
        return a[y][x] + b[y][x] + c[y][x] - (p[y][x] + q[y][x] + r[y][x]);
    }

    @Stencil
    @Interior(1)
    static float curl(float[][] u, float[][] v, @Index int y, @Index int x) {
        return (v[y][x + 1] - v[y][x - 1] - u[y + 1][x] + u[y - 1][x]) / 2;
    }

    /** Returns the Strouhal number: how many pairs of vortices are shed while the fluid moves one diameter. */
    static double run(Device device, int diameter, Path picture) throws IOException {
        int rows = Math.round(4.1f * diameter) + 2, columns = 22 * diameter;
        print("Flow through %d x %d cells on %s", rows, columns, device.name());
        CylinderFlowKernels kernels = CylinderFlowKernels.on(device);
        Grid<boolean[][]> solid = kernels.within(Region.of(rows, columns)).solid(diameter, rows);
        CylinderFlowKernels.InitialResult f = kernels.initial(solid);
        Grid<float[][]> v = device.zeros(float[][].class, rows, columns);
        Grid<float[][]> probe = v.slice(0, 2 * diameter, 2 * diameter + 1).slice(1, 4 * diameter, 4 * diameter + 1);

        // The times at which the flow behind the cylinder turns south, in diameters travelled.
        List<Double> turns = new ArrayList<>();
        int steps = 2 * diameter, rounds = 500;
        float earlier = 0;
        long start = System.nanoTime();
        for (int round = 1; round <= rounds; round++) {
            kernels.flowSteps(
                    steps,
                    f.o(),
                    f.e(),
                    f.w(),
                    f.n(),
                    f.s(),
                    f.ne(),
                    f.nw(),
                    f.se(),
                    f.sw(),
                    solid,
                    SPEED * diameter / 100);
            kernels.velocityInto(v, f.s(), f.se(), f.sw(), f.n(), f.ne(), f.nw());
            float south = probe.toArray()[0][0];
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

        Grid<float[][]> u = kernels.velocity(f.e(), f.ne(), f.se(), f.w(), f.nw(), f.sw());
        float[][] curl = kernels.curl(u, v).toArray();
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
