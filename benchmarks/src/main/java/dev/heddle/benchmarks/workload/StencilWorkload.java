package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Some steps of a stencil.
 *
 * @param into whether it is one step through {@code Into} between two grids, and not a call of {@code Steps}
 */
public record StencilWorkload<A>(Formula<A> formula, int count, List<Integer> shape, boolean into) implements Workload {
    public Workload throughSteps() {
        return new StencilWorkload<>(formula, count, shape, false);
    }

    @Override
    public String name() {
        return formula.name();
    }

    @Override
    public long elements() {
        return Data.cells(shape) * count;
    }

    @Override
    public long bytes() {
        return (formula.inputs().size() + 1) * elements() * formula.cellBytes();
    }

    @Override
    public Trial inJava() {
        List<A> arrays = inputs();
        int states = Math.min(2, arrays.size());
        arrays.add(states, Data.create(formula.type(), shape, position -> 0));
        Optional<BiConsumer<Object, Object>> stream = HeatStreams.of(name());
        Runnable call = () -> {
            for (int step = 0; step < count; step++) {
                A next = arrays.remove(states);
                stream.ifPresentOrElse(
                        heat -> heat.accept(next, arrays.get(0)),
                        () -> new MethodSteps<>(formula, shape).step(next, arrays));
                // Each state becomes the one before it, and the oldest takes the next result.
                arrays.add(0, next);
            }
        };
        Runnable reset = () -> IntStream.range(0, states)
                .forEach(i -> Data.fill(arrays.get(i), formula.inputs().get(i)));
        return new JavaTrial(reset, call, () -> {}, () -> Data.digest(arrays.get(0)));
    }

    @Override
    public Trial on(Device device) {
        List<A> inputs = inputs();
        List<Grid<A>> grids = inputs.stream().map(device::copyOf).toList();
        if (!into) {
            return new JavaTrial(
                    () -> IntStream.range(0, grids.size())
                            .forEach(i -> grids.get(i).copyFrom(inputs.get(i))),
                    () -> formula.steps().launch(device, count, grids),
                    device::synchronize,
                    () -> Data.digest(grids.get(0).toArray()));
        }
        Grid<A> next = device.zeros(formula.type(), Data.extents(shape));
        return new JavaTrial(
                () -> next.fill(-1),
                () -> formula.into().launch(device, next, grids),
                device::synchronize,
                () -> Data.digest(next.toArray()));
    }

    private List<A> inputs() {
        return formula.inputs().stream()
                .map(value -> Data.create(formula.type(), shape, value))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
