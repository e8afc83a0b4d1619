package dev.heddle.benchmarks.everyday;

import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The grids of one trial, each made at its first use. */
final class OnDevice {
    final Device device;
    private final Map<Operand<?>, Grid<?>> grids = new HashMap<>();

    private final Map<Operand<?>, Points> points = new HashMap<>();

    OnDevice(Device device) {
        this.device = device;
    }

    @SuppressWarnings("unchecked") // Each grid is made from its key.
    <A> Grid<A> grid(Operand<A> operand) {
        return (Grid<A>) grids.computeIfAbsent(operand, unused -> device.copyOf(operand.create()));
    }

    /** The one point of a series, which lies on a cell. */
    Points points(Operand<?> series, int... cell) {
        return points.computeIfAbsent(
                series,
                unused -> Points.on(
                        device,
                        new double[][] {Arrays.stream(cell).asDoubleStream().toArray()},
                        Interpolation.NEAREST));
    }

    <A> void reset(Operand<A> operand) {
        grid(operand).copyFrom(operand.create());
    }
}
