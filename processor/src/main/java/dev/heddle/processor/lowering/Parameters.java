package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What the host passes to a kernel's entries. A parameter comes into being when a schedule first asks for it. */
public final class Parameters {
    private final Kernel kernel;
    private final List<Type> outputs;
    private final Map<Argument, Ambient> declared = new TreeMap<>(Parameters::compare);

    /** So many of the body's first results go to no output. */
    Parameters(Kernel kernel, int coordinates) {
        this.kernel = kernel;

        this.outputs = kernel.body().results().stream()
                .skip(coordinates)
                .map(Expr::type)
                .toList();
    }

    public int rank() {
        return kernel.indices().size();
    }

    public List<Type> outputTypes() {
        return outputs;
    }

    /** The parameters that the statements use, in the order in which an entry takes them. */
    public Map<Argument, Ambient> usedBy(List<Stmt> statements) {
        return among(Ambient.usedBy(new Body(statements, List.of())));
    }

    /** The same, given what they use. */
    public Map<Argument, Ambient> among(Set<Ambient> ambients) {
        Map<Argument, Ambient> used = new LinkedHashMap<>(declared);
        used.values().retainAll(ambients);
        return used;
    }

    public Expr get(Kind kind) {
        return uniform(kind, 0, 0, () -> name(kind));
    }

    public Expr get(Kind kind, int axis) {
        return uniform(kind, 0, axis, () -> name(kind) + " " + indexName(axis));
    }

    public String indexName(int axis) {
        return kernel.indices().get(axis).name();
    }

    public Expr is(Source source) {
        return equal(get(Kind.SOURCE), Const.of(source.code()));
    }

    public Expr is(Mode mode) {
        return equal(get(Kind.MODE), Const.of(mode.code()));
    }

    /** The number of this block among all that a pass launches. */
    public Expr block() {
        return plus(get(Kind.FIRST_BLOCK), LoopExpr.Place.BLOCK);
    }

    /** One of the runtime's own buffers of {@code int}s. */
    public Memory buffer(Kind kind) {
        return (Memory) declare(kind, 0, 0, () -> Memory.global(name(kind), Type.INT));
    }

    Expr scalar(int position) {
        Var scalar = kernel.scalars().get(position);
        Type type = scalar.type();
        Kind kind = type.bytes() == Long.BYTES ? Kind.WIDE_SCALAR : Kind.SCALAR;
        Expr passed = (Expr) declare(
                kind, position, 0, () -> new LoopExpr.Uniform(scalar.name(), type.hasArithmetic() ? type : Type.INT));
        return type.hasArithmetic() ? passed : Words.fromWord(type, passed);
    }

    public Memory cells(Array.Parameter array) {
        return (Memory) declare(Kind.ARRAY, array.position(), 0, () -> Memory.input(array.name(), array.type()));
    }

    public Expr offset(Array.Parameter array) {
        return uniform(Kind.ARRAY_OFFSET, array.position(), 0, () -> array.name() + " offset");
    }

    public Expr stride(Array.Parameter array, int axis) {
        return uniform(Kind.ARRAY_STRIDE, array.position(), axis, () -> array.name() + " stride" + axis);
    }

    public Expr extent(Array.Parameter array, int axis) {
        return uniform(Kind.ARRAY_EXTENT, array.position(), axis, () -> array.name() + " length" + axis);
    }

    /** The cell of an array with these subscripts. */
    public Expr cell(Array.Parameter array, List<Expr> subscripts) {
        Expr cell = offset(array);
        for (int axis = 0; axis < subscripts.size(); axis++) {
            cell = plus(cell, times(wide(subscripts.get(axis)), stride(array, axis)));
        }
        return cell;
    }

    public Memory output(int output) {
        return (Memory) declare(Kind.OUTPUT, output, 0, () -> Memory.global("out" + output, outputs.get(output)));
    }

    public Expr isKept(int output) {
        return notEqual(uniform(Kind.OUTPUT_KEPT, output, 0, () -> "out" + output + " kept"), ZERO);
    }

    public Expr outputStride(int output, int axis) {
        return uniform(Kind.OUTPUT_STRIDE, output, axis, () -> "out" + output + " stride" + axis);
    }

    /** The cell of an output with these subscripts, and 0 for any further ones. */
    public Expr outputCell(int output, List<? extends Expr> subscripts) {
        Expr cell = uniform(Kind.OUTPUT_OFFSET, output, 0, () -> "out" + output + " offset");
        for (int axis = 0; axis < subscripts.size(); axis++) {
            cell = plus(cell, times(wide(subscripts.get(axis)), outputStride(output, axis)));
        }
        return cell;
    }

    /** The subscripts in the outputs that an element's coordinates name. */
    public List<Expr> position(Builder code, List<Expr> coordinates) {
        return Offsets.with(coordinates, 0, code.let("row", Exprs.subtract(coordinates.get(0), get(Kind.FIRST_ROW))));
    }

    /** Of a listed scatter's outputs. */
    public Expr outputExtent(int axis) {
        return get(Kind.OUTPUT_EXTENT, 0, axis);
    }

    /** The row-major number of a cell of the outputs, which wraps in more than 2³¹. */
    public Expr cellNumber(List<Expr> position) {
        Expr number = position.get(0);
        for (int axis = 1; axis < position.size(); axis++) {
            number = Exprs.add(Exprs.multiply(number, outputExtent(axis)), position.get(axis));
        }
        return number;
    }

    public Expr isInOutput(List<Expr> position) {
        return all(IntStream.range(0, position.size())
                .mapToObj(axis -> within(position.get(axis), outputExtent(axis)))
                .toList());
    }

    /** Writes one cell of each output that is kept. */
    public void storeOutputs(Builder code, List<Expr> subscripts, List<? extends Expr> values) {
        for (int i = 0; i < outputs.size(); i++) {
            int output = i;
            code.when(
                    isKept(output),
                    () -> storeCell(
                            code, output(output), outputCell(output, subscripts), Words.toCell(values.get(output))));
        }
    }

    /** The index at an offset from the lower corner of what is launched. */
    public Expr index(int axis, Expr offset) {
        return plus(get(Kind.LOWER, axis), offset);
    }

    public List<Expr> indices(List<Expr> offsets) {
        return IntStream.range(0, rank())
                .mapToObj(axis -> index(axis, offsets.get(axis)))
                .toList();
    }

    /** Whether an index is in the index space, for an entry whose tiles cover more than that. */
    public Expr isInSpace(int axis, Expr index) {
        return within(minus(index, get(Kind.SPACE_LOWER, axis)), get(Kind.SPACE_EXTENT, axis));
    }

    /** Whether each offset is below the argument of this kind for its axis. */
    public Expr allBelow(List<Expr> offsets, Kind limits) {
        return all(IntStream.range(0, rank())
                .mapToObj(axis -> less(offsets.get(axis), get(limits, axis)))
                .toList());
    }

    /** Memory that only the CPU's entries take. */
    public Memory memory(Kind kind, int of, int axis, Type type) {
        return (Memory) declare(kind, of, axis, () -> Memory.global(name(kind) + " " + type.javaName(), type));
    }

    public Expr get(Kind kind, int of, int axis) {
        return uniform(kind, of, axis, () -> name(kind));
    }

    private Expr uniform(Kind kind, int of, int axis, Supplier<String> name) {
        Argument argument = new Argument(kind, of, axis);
        Ambient uniform = declared.get(argument);
        if (uniform == null) {
            uniform = new LoopExpr.Uniform(name.get(), kind.bytes() == Long.BYTES ? Type.LONG : Type.INT);
            declared.put(argument, uniform);
        }
        return (Expr) uniform;
    }

    private Ambient declare(Kind kind, int of, int axis, Supplier<Ambient> parameter) {
        return declared.computeIfAbsent(new Argument(kind, of, axis), unused -> parameter.get());
    }

    private static String name(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    private static int compare(Argument first, Argument second) {
        if (first.kind() != second.kind()) {
            return first.kind().compareTo(second.kind());
        }
        return first.of() != second.of()
                ? Integer.compare(first.of(), second.of())
                : Integer.compare(first.axis(), second.axis());
    }
}
