package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/**
 * A stencil of the benchmark set. Each function takes the kernel's arrays in order, the state first.
 *
 * @param name that of the same formula in stencils.h
 * @param cell calls the kernel's method itself
 */
public record Formula<A>(String name, Class<A> type, int radius, Into<A> into, Steps<A> steps, Cell<A> cell) {
    interface Into<A> {
        void launch(Device device, Grid<A> to, List<Grid<A>> arrays);
    }

    interface Steps<A> {
        void launch(Device device, int steps, List<Grid<A>> arrays);
    }

    interface Cell<A> {
        void compute(A to, List<A> arrays, int z, int y, int x);
    }

    public static List<Formula<?>> all() {
        return Stream.of(FloatStencils.ALL, List.<Formula<?>>of(Life.FORMULA), DoubleStencils.ALL)
                .flatMap(List::stream)
                .toList();
    }

    public static Formula<?> named(String name) {
        return all().stream()
                .filter(formula -> formula.name.equals(name))
                .findAny()
                .orElseThrow();
    }

    public int rank() {
        return type.getComponentType().getComponentType().isArray() ? 3 : 2;
    }

    public int cellBytes() {
        return Data.cellBytes(type);
    }

    public Workload over(int count, List<Integer> shape) {
        return new StencilWorkload<>(this, count, shape, count == 1);
    }

    /** A wave has its state of one step before, and a speed, too. */
    List<IntToDoubleFunction> inputs() {
        return name.startsWith("wave")
                ? List.of(Data::fraction, Data::fraction, Data::speed)
                : List.of(cellBytes() == 1 ? Data::bit : Data::fraction);
    }
}
