package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntToDoubleFunction;

/** One pass over an input {@code A} that writes a 1-D output {@code R}, which has {@code count} cells. */
record PassWorkload<A, R>(
        String name,
        Class<A> inputType,
        List<Integer> shape,
        IntToDoubleFunction value,
        Class<R> outputType,
        int count,
        Into<A, R> into,
        BiConsumer<R, A> loop)
        implements Workload {
    interface Into<A, R> {
        void launch(PassesKernels kernels, Grid<R> output, Grid<A> input);
    }

    @Override
    public long elements() {
        return Data.cells(shape);
    }

    @Override
    public long bytes() {
        return elements() * Data.cellBytes(inputType) + (long) count * Data.cellBytes(outputType);
    }

    @Override
    public Trial inJava() {
        A input = Data.create(inputType, shape, value);
        R output = Data.create(outputType, List.of(count), position -> -1);
        return new JavaTrial(
                () -> Data.fill(output, position -> -1),
                () -> loop.accept(output, input),
                () -> {},
                () -> Data.digest(output));
    }

    @Override
    public Trial on(Device device) {
        PassesKernels kernels = PassesKernels.on(device);
        Grid<A> input = device.copyOf(Data.create(inputType, shape, value));
        Grid<R> output = device.zeros(outputType, count);
        return new JavaTrial(
                () -> output.fill(-1),
                () -> into.launch(kernels, output, input),
                device::synchronize,
                () -> Data.digest(output.toArray()));
    }
}
