package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.lowering.Loops.loadLanes;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Values that lie one after another, with a memory for each component.
 *
 * @param starts the cell of each memory that holds the first value
 */
record Run(List<Type> types, List<Memory> memories, List<Expr> starts) {
    /** The first or the second run that the runtime hands to the operator. */
    static Run operand(Parameters parameters, int which) {
        return of(
                parameters.outputTypes(),
                i -> parameters.memory(
                        Argument.Kind.OPERAND,
                        i,
                        which,
                        parameters.outputTypes().get(i)),
                i -> parameters.get(Argument.Kind.OPERAND_OFFSET, i, which));
    }

    static Run output(Parameters parameters) {
        return of(parameters.outputTypes(), parameters::output, i -> parameters.outputCell(i, List.of()));
    }

    static Run of(List<Type> types, IntFunction<Memory> memory, IntFunction<Expr> start) {
        return new Run(
                types,
                IntStream.range(0, types.size()).mapToObj(memory).toList(),
                IntStream.range(0, types.size()).mapToObj(start).toList());
    }

    /** The run that starts so many values later. */
    Run from(Expr position) {
        return of(types, memories::get, i -> cell(i, position));
    }

    Expr cell(int component, Expr position) {
        return plus(starts.get(component), cast(Type.LONG, position));
    }

    List<Expr> load(Builder code, Expr position, int lanes) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> code.share(
                        "value",
                        Words.fromCell(types.get(i), loadLanes(code, memories.get(i), cell(i, position), lanes))))
                .toList();
    }

    void store(Builder code, Expr position, List<? extends Expr> value) {
        for (int i = 0; i < types.size(); i++) {
            storeCell(code, memories.get(i), cell(i, position), Words.toCell(value.get(i)));
        }
    }

    /** Loads values, and prefetches those further on. */
    List<Expr> stream(Builder code, Expr position, int lanes, Parameters parameters) {
        prefetch(code, position, parameters);
        return load(code, position, lanes);
    }

    /** Asks for the values that lie as far after a position as the runtime says. */
    void prefetch(Builder code, Expr position, Parameters parameters) {
        Expr ahead = plus(cast(Type.LONG, position), parameters.get(Argument.Kind.PREFETCH, 0, 0));
        for (int i = 0; i < types.size(); i++) {
            code.add(new LoopStmt.Prefetch(memories.get(i), cell(i, ahead)));
        }
    }
}
