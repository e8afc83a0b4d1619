package dev.heddle.processor.cpu;

import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import java.util.List;
import java.util.Optional;

/** Puts an element's results where they belong. */
record Delivery(Parameters parameters, Gathering gathering, Optional<OperatorCode> operator) {
    /** What it costs, as an {@link Estimate}. */
    static final int COST = 4;

    /** Whether each element chooses its own cell. */
    boolean placesElements() {
        return gathering instanceof Gathering.Histogram || gathering instanceof Gathering.Scatter;
    }

    /** An output's offset is that of the box's corner. A histogram's bins are dense, and the calling thread's own. */
    void deliver(Builder code, List<Expr> offsets, List<Expr> results) {
        if (!placesElements()) {
            parameters.storeOutputs(code, offsets, results);
            return;
        }
        Expr place = results.get(0);
        List<Expr> values = results.subList(1, results.size());
        code.when(within(place, parameters.get(Argument.Kind.BINS)), () -> {
            if (operator.isPresent()) {
                Run bins = Run.output(parameters);
                bins.store(code, wide(place), operator.get().apply(code, bins.load(code, wide(place), 1), values));
            } else {
                parameters.storeOutputs(code, List.of(place), values);
            }
        });
    }
}
