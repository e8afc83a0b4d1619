package dev.heddle.benchmarks.problem;

import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The grids of one trial, each made at its first use. */
public final class OnDevice {
    public final Device device;
    private final Map<Operand<?>, Grid<?>> grids = new HashMap<>();

    private final Map<Operand<?>, Points> points = new HashMap<>();

    private final Map<List<Operand<?>>, Grid<?>> records = new HashMap<>();

    OnDevice(Device device) {
        this.device = device;
    }

    @SuppressWarnings("unchecked") // Each grid is made from its key.
    public <A> Grid<A> grid(Operand<A> operand) {
        return (Grid<A>) grids.computeIfAbsent(operand, unused -> device.copyOf(operand.create()));
    }

    /** A grid of records, whose components of these names take over from the operands' own grids. */
    @SuppressWarnings("unchecked") // Each grid is made from its key.
    public <A> Grid<A> records(Class<A> type, List<String> names, List<Operand<?>> components) {
        return (Grid<A>) records.computeIfAbsent(components, unused -> {
            Grid<A> whole = device.zeros(type, grid(components.get(0)).shape());
            for (int i = 0; i < names.size(); i++) {
                moveInto(whole, names.get(i), components.get(i));
            }
            return whole;
        });
    }

    private <A> void moveInto(Grid<?> whole, String name, Operand<A> operand) {
        Grid<A> component = whole.component(operand.type, name);
        try (Grid<A> own = grid(operand)) {
            component.copyFrom(own);
        }
        grids.put(operand, component);
    }

    /** The one point of a series, which lies on a cell. */
    public Points points(Operand<?> series, int... cell) {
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
