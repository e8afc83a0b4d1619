package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.modulo;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.quotient;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Loops;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The elements of an ordered scatter as <i>items</i>: the subscripts of a cell, and then a value's words. In device memory
 * a list has a run for each {@code int} of its items, after the {@linkplain GpuModule#BUCKETS buckets'} starts and counts.
 */
final class MergeList {
    private final Builder code;
    private final KernelCode kernel;
    private final Parameters parameters;
    private final int rank;

    MergeList(Builder code, KernelCode kernel) {
        this.code = code;
        this.kernel = kernel;
        parameters = kernel.parameters();
        rank = kernel.forms().general().gathering().coordinates();
    }

    /** The {@code int}s of an item. */
    int width() {
        return rank + Words.count(parameters.outputTypes());
    }

    List<Var> newItem() {
        return mutables(code, "item", Collections.nCopies(width(), ZERO));
    }

    /** The elements of the launch. */
    Expr elementCount() {
        return IntStream.range(0, parameters.rank())
                .mapToObj(axis -> parameters.get(Kind.EXTENT, axis))
                .reduce(Loops::times)
                .orElseThrow();
    }

    /** Computes the element with this row-major number into an item, and says whether that names a cell. */
    Expr compute(Expr number, List<Var> item) {
        Expr[] offsets = new Expr[parameters.rank()];
        offsets[0] = number;
        for (int axis = offsets.length - 1; axis > 0; axis--) {
            offsets[axis] = code.let("offset", modulo(offsets[0], parameters.get(Kind.EXTENT, axis)));
            offsets[0] = code.let("offset", quotient(offsets[0], parameters.get(Kind.EXTENT, axis)));
        }
        List<Expr> results = kernel.general(code, parameters.indices(List.of(offsets)));
        List<Expr> position = parameters.position(code, results.subList(0, rank));
        assignAll(code, item, joined(position, Words.split(results.subList(rank, results.size()))));
        return parameters.isInOutput(position);
    }

    List<Expr> position(List<? extends Expr> item) {
        return List.copyOf(item.subList(0, rank));
    }

    List<Expr> value(List<? extends Expr> item) {
        return Words.join(parameters.outputTypes(), item.subList(rank, item.size()));
    }

    /** A number that the items of one cell share. */
    Expr key(List<? extends Expr> item) {
        return code.let("key", parameters.cellNumber(position(item)));
    }

    /** The list's runs, after its header. */
    Memory memory() {
        return parameters.buffer(Kind.PARTIALS);
    }

    List<Expr> load(Expr place) {
        return IntStream.range(0, width())
                .<Expr>mapToObj(word -> loadCell(code, memory(), cell(word, place)))
                .toList();
    }

    void store(Expr place, List<? extends Expr> item) {
        for (int word = 0; word < item.size(); word++) {
            storeCell(code, memory(), cell(word, place), item.get(word));
        }
    }

    private Expr cell(int word, Expr place) {
        Expr run = times(parameters.get(Kind.PARTIALS_CAPACITY), word);
        return plus(plus(parameters.get(Kind.PARTIALS_WRITTEN), run), wide(place));
    }
}
