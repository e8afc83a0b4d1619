package dev.heddle.benchmarks.problem;

import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.JavaTrial;
import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Device;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One problem, solved three ways.
 *
 * @param count the steps of one call, or the turns of each element's loop
 * @param results what a call writes, and may also read
 * @param closeEnough judges the hand loop's arrays by the method's, where their bits may differ
 */
public record EverydayWorkload(
        String name,
        List<Integer> shape,
        int count,
        List<Operand<?>> inputs,
        List<Operand<?>> results,
        Consumer<OnDevice> launch,
        Consumer<OnHeap> methodLoop,
        Consumer<OnHeap> handLoop,
        Optional<BiPredicate<OnHeap, OnHeap>> closeEnough)
        implements Workload {
    public EverydayWorkload(
            String name,
            List<Integer> shape,
            int count,
            List<Operand<?>> inputs,
            List<Operand<?>> results,
            Consumer<OnDevice> launch,
            Consumer<OnHeap> methodLoop,
            Consumer<OnHeap> handLoop) {
        this(name, shape, count, inputs, results, launch, methodLoop, handLoop, Optional.empty());
    }

    public EverydayWorkload whosePeerNeedOnly(BiPredicate<OnHeap, OnHeap> beClose) {
        return new EverydayWorkload(
                name, shape, count, inputs, results, launch, methodLoop, handLoop, Optional.of(beClose));
    }

    @Override
    public long elements() {
        return Data.cells(shape) * count;
    }

    @Override
    public long bytes() {
        return operands().mapToLong(Operand::bytes).sum();
    }

    @Override
    public Trial inJava() {
        return onHeap(methodLoop, in -> in);
    }

    @Override
    public Trial byHand() {
        return onHeap(
                handLoop,
                peer -> closeEnough
                        .map(test -> {
                            OnHeap exact = new OnHeap();
                            methodLoop.accept(exact);
                            return test.test(peer, exact) ? exact : peer;
                        })
                        .orElse(peer));
    }

    @Override
    public Trial on(Device device) {
        OnDevice on = new OnDevice(device);
        operands().forEach(on::grid);
        return new JavaTrial(
                () -> results.forEach(on::reset),
                () -> launch.accept(on),
                device::synchronize,
                () -> digest(result -> on.grid(result).toArray()));
    }

    private Trial onHeap(Consumer<OnHeap> loop, UnaryOperator<OnHeap> judged) {
        OnHeap in = new OnHeap();
        operands().forEach(in::array);
        return new JavaTrial(
                () -> results.forEach(result -> Data.fill(in.array(result), result.value)),
                () -> loop.accept(in),
                () -> {},
                () -> digest(judged.apply(in)::array));
    }

    private Stream<Operand<?>> operands() {
        return Stream.concat(inputs.stream(), results.stream());
    }

    private long digest(Function<Operand<?>, Object> contents) {
        return results.stream().map(contents).mapToLong(Data::digest).reduce(0, (sum, next) -> 31 * sum + next);
    }
}
