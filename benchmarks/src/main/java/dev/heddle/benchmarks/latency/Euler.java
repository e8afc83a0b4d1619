package dev.heddle.benchmarks.latency;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** A large kernel: the 2-D Euler equations, with Lax-Friedrichs splitting and 32 WENO5 reconstructions to a cell. */
final class Euler {
    private static final double GAMMA = 1.4;
    private static final double FASTEST_WAVE = 3;
    private static final double COURANT = 0.05;

    record Gas(double density, double momentumX, double momentumY, double energy) {}

    /** What crosses a face, with the momentum along its normal and along the face. */
    record Flux(double mass, double normal, double tangent, double energy) {}

    private Euler() {}

    @Stencil
    static Gas step(
            @State @Boundary(Edge.WRAP) double[][] density,
            @State @Boundary(Edge.WRAP) double[][] momentumX,
            @State @Boundary(Edge.WRAP) double[][] momentumY,
            @State @Boundary(Edge.WRAP) double[][] energy,
            @Index int y,
            @Index int x) {
        Flux east = face(density, momentumX, momentumY, energy, y, x, 0, 1);
        Flux west = face(density, momentumX, momentumY, energy, y, x - 1, 0, 1);
        Flux south = face(density, momentumY, momentumX, energy, y, x, 1, 0);
        Flux north = face(density, momentumY, momentumX, energy, y - 1, x, 1, 0);
        return new Gas(
                density[y][x] - COURANT * (east.mass() - west.mass() + south.mass() - north.mass()),
                momentumX[y][x] - COURANT * (east.normal() - west.normal() + south.tangent() - north.tangent()),
                momentumY[y][x] - COURANT * (east.tangent() - west.tangent() + south.normal() - north.normal()),
                energy[y][x] - COURANT * (east.energy() - west.energy() + south.energy() - north.energy()));
    }

    /** The flux between a cell and the next one in a direction. */
    private static Flux face(double[][] d, double[][] n, double[][] t, double[][] e, int y, int x, int dy, int dx) {
        Flux ahead = upwind(d, n, t, e, y, x, dy, dx, FASTEST_WAVE);
        Flux back = upwind(d, n, t, e, y + dy, x + dx, -dy, -dx, -FASTEST_WAVE);
        return new Flux(
                ahead.mass() + back.mass(),
                ahead.normal() + back.normal(),
                ahead.tangent() + back.tangent(),
                ahead.energy() + back.energy());
    }

    private static Flux upwind(
            double[][] d, double[][] n, double[][] t, double[][] e, int y, int x, int dy, int dx, double speed) {
        Flux f0 = split(d, n, t, e, y - 2 * dy, x - 2 * dx, speed);
        Flux f1 = split(d, n, t, e, y - dy, x - dx, speed);
        Flux f2 = split(d, n, t, e, y, x, speed);
        Flux f3 = split(d, n, t, e, y + dy, x + dx, speed);
        Flux f4 = split(d, n, t, e, y + 2 * dy, x + 2 * dx, speed);
        return new Flux(
                weno(f0.mass(), f1.mass(), f2.mass(), f3.mass(), f4.mass()),
                weno(f0.normal(), f1.normal(), f2.normal(), f3.normal(), f4.normal()),
                weno(f0.tangent(), f1.tangent(), f2.tangent(), f3.tangent(), f4.tangent()),
                weno(f0.energy(), f1.energy(), f2.energy(), f3.energy(), f4.energy()));
    }

    /** The half of a cell's flux that travels with the sign of the speed. */
    private static Flux split(double[][] d, double[][] n, double[][] t, double[][] e, int y, int x, double speed) {
        double velocity = n[y][x] / d[y][x];
        double pressure = (GAMMA - 1) * (e[y][x] - 0.5 * (square(n[y][x]) + square(t[y][x])) / d[y][x]);
        return new Flux(
                0.5 * (n[y][x] + speed * d[y][x]),
                0.5 * (n[y][x] * velocity + pressure + speed * n[y][x]),
                0.5 * (t[y][x] * velocity + speed * t[y][x]),
                0.5 * ((e[y][x] + pressure) * velocity + speed * e[y][x]));
    }

    /** The value between c and d, from three parabolas that are weighted by their smoothness. */
    private static double weno(double a, double b, double c, double d, double e) {
        double left = weight(0.1, a - 2 * b + c, a - 4 * b + 3 * c);
        double middle = weight(0.6, b - 2 * c + d, b - d);
        double right = weight(0.3, c - 2 * d + e, 3 * c - 4 * d + e);
        return (left * (2 * a - 7 * b + 11 * c) + middle * (-b + 5 * c + 2 * d) + right * (2 * c + 5 * d - e))
                / (6 * (left + middle + right));
    }

    private static double weight(double ideal, double curvature, double slope) {
        return ideal / square(1e-6 + 13.0 / 12 * square(curvature) + 0.25 * square(slope));
    }

    private static double square(double value) {
        return value * value;
    }
}
