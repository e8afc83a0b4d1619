package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;

/** Some steps of a stencil. A single step goes through {@code Into} between two grids, more go through {@code Steps}. */
public record StencilWorkload<A>(Formula<A> formula, int count, List<Integer> shape) implements Workload {
    /** A stencil's implementations in Java. Its name must be that of a formula in stencils.h. */
    public record Formula<A>(
            String name, Class<A> type, Into<A> into, Steps<A> steps, BiConsumer<A, A> parallelStream) {
        public Workload over(int steps, Integer... shape) {
            return new StencilWorkload<>(this, steps, List.of(shape));
        }
    }

    interface Into<A> {
        void launch(StencilsKernels kernels, Grid<A> to, Grid<A> from);
    }

    interface Steps<A> {
        void launch(StencilsKernels kernels, int steps, Grid<A> state);
    }

    @Override
    public String name() {
        return formula.name;
    }

    @Override
    public long elements() {
        return Data.cells(shape) * count;
    }

    @Override
    public long bytes() {
        return 2 * elements() * Data.cellBytes(formula.type);
    }

    @Override
    public Trial inJava() {
        List<A> grids = Arrays.asList(input(), input());
        Runnable call = () -> {
            for (int step = 0; step < count; step++) {
                formula.parallelStream.accept(grids.get(1), grids.get(0));
                Collections.swap(grids, 0, 1);
            }
        };
        return new JavaTrial(
                () -> Data.fill(grids.get(0), Data::fraction), call, () -> {}, () -> Data.digest(grids.get(0)));
    }

    @Override
    public Trial on(Device device) {
        StencilsKernels kernels = StencilsKernels.on(device);
        A input = input();
        Grid<A> state = device.copyOf(input);
        if (count > 1) {
            return new JavaTrial(
                    () -> state.copyFrom(input),
                    () -> formula.steps.launch(kernels, count, state),
                    device::synchronize,
                    () -> Data.digest(state.toArray()));
        }
        Grid<A> next = device.zeros(formula.type, Data.extents(shape));
        return new JavaTrial(
                () -> next.fill(-1),
                () -> formula.into.launch(kernels, next, state),
                device::synchronize,
                () -> Data.digest(next.toArray()));
    }

    private A input() {
        return Data.create(formula.type, shape, Data::fraction);
    }
}
