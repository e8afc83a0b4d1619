package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.lowering.Loops.loadAs;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Dense grids of partial results that one launch leaves for the next. */
public final class Partials {
    private final Builder code;
    private final Parameters parameters;

    public Partials(Builder code, Parameters parameters) {
        this.code = code;
        this.parameters = parameters;
    }

    /** The cell with the value that stands in place of an element. */
    Expr ofElement(List<Expr> offsets) {
        return code.let("partial", plus(parameters.get(Kind.PARTIALS_READ), flat(offsets, axis -> Kind.EXTENT)));
    }

    /** The cell with a segment's total. */
    Expr ofSegment(List<Expr> coordinates) {
        return ofSegment(coordinates, axis -> Kind.SEGMENTS);
    }

    /** The same, given the argument that counts the segments along each axis. */
    public Expr ofSegment(List<Expr> coordinates, IntFunction<Kind> counts) {
        return code.let("partial", plus(parameters.get(Kind.PARTIALS_WRITTEN), flat(coordinates, counts)));
    }

    public List<Expr> load(Expr cell) {
        List<Type> types = parameters.outputTypes();
        return IntStream.range(0, types.size())
                .mapToObj(i -> Words.fromWord(
                        types.get(i),
                        loadAs(code, Words.type(types.get(i)), parameters.buffer(Kind.PARTIALS), index(i, cell))))
                .toList();
    }

    public void store(Expr cell, List<Expr> components) {
        for (int i = 0; i < components.size(); i++) {
            storeCell(code, parameters.buffer(Kind.PARTIALS), index(i, cell), Words.toWord(components.get(i)));
        }
    }

    private Expr index(int component, Expr cell) {
        List<Type> types = parameters.outputTypes();
        Expr start = times(parameters.get(Kind.PARTIALS_CAPACITY), Words.count(types.subList(0, component)));
        return plus(start, times(cell, Words.count(List.of(types.get(component)))));
    }

    private Expr flat(List<Expr> coordinates, IntFunction<Kind> extents) {
        Expr flat = wide(coordinates.get(0));
        for (int axis = 1; axis < coordinates.size(); axis++) {
            flat = plus(times(flat, wide(parameters.get(extents.apply(axis), axis))), wide(coordinates.get(axis)));
        }
        return flat;
    }
}
