package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.range.Facts;
import dev.heddle.runtime.format.ComponentAxis;
import dev.heddle.runtime.format.Slicing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a kernel with {@code @Components} a hidden array for each component that it reads at a constant subscript, as
 * {@link Slicing} describes. Then {@code f[3][y][x - 1]} is a tap like any other, and every schedule serves it.
 *
 * <p>A state has as many components as the result. Another array may turn out to lack one, so each read of it tests for that,
 * and else goes to the whole array, by its boundary rules. The forms with taps lose those tests.
 */
public final class Slices extends Rewriter {
    /** An array is more likely a matrix if it is read at more places than this, and than the result has components. */
    private static final int FEW_COMPONENTS = 32;

    private final Kernel kernel;

    private final List<Array.Parameter> arrays;

    /** Of the arrays that have slices. */
    private final Map<Array, Integer> axes = new HashMap<>();

    private final Map<Array.Parameter.Part, Array.Parameter> hidden = new HashMap<>();

    private Slices(Kernel kernel) {
        this.kernel = kernel;

        this.arrays = new ArrayList<>(kernel.arrays());
    }

    /** Puts in the number of a state's components, so that loops over them can be unrolled. */
    public static Body withCount(Body body, Array.Parameter state, ComponentAxis components) {
        Expr length = state.length(components.position(state.rank() - 1));
        return new Rewriter() {
            @Override
            public Expr expression(Expr expression) {
                return expression.equals(length) ? Const.of(components.count()) : super.expression(expression);
            }
        }.rewrite(body);
    }

    /** Takes a kernel whose body is unrolled and in normal form. A state's slices come first, in order. */
    public static Kernel run(Kernel kernel, Array.@Nullable Parameter state, ComponentAxis components) {
        Slices pass = new Slices(kernel);
        if (state != null) {
            pass.slice(state, components.position(state.rank() - 1), IntStream.range(0, components.count()));
        }
        kernel.arrays().stream()
                .filter(array -> !array.equals(state))
                .forEach(array -> pass.sliceForTaps(array, components));
        return new Kernel(
                kernel.name(),
                kernel.indices(),
                kernel.scalars(),
                List.copyOf(pass.arrays),
                pass.rewrite(kernel.body()),
                kernel.gathering(),
                kernel.fastMath());
    }

    /** A body with taps runs only where no tapped array is empty, and so where their components exist. */
    public static Body knowingTapsExist(Body body) {
        List<Array.Parameter.Part> parts = Taps.of(body).stream()
                .map(tap -> tap.array().part())
                .filter(Objects::nonNull)
                .toList();
        Facts facts = new Facts();
        parts.forEach(part ->
                facts.assumeInside(Const.of(0), part.component(), part.whole().length(part.axis())));
        return parts.isEmpty() ? body : Proofs.run(body, facts);
    }

    /** Only where every read of it becomes a tap. */
    private void sliceForTaps(Array.Parameter array, ComponentAxis components) {
        List<Stmt.Read> reads = Walk.all(Stmt.Read.class, kernel.body().statements()).stream()
                .filter(read -> read.array().equals(array))
                .toList();
        Definitions definitions = Definitions.in(kernel.body());
        for (int axis : reads.isEmpty() || array.rank() == 1 ? List.<Integer>of() : List.of(0, array.rank() - 1)) {
            Array.Parameter probe = part(new Array.Parameter.Part(array, axis, 0));
            boolean taps = reads.stream()
                    .allMatch(read -> component(read, axis) >= 0
                            && Taps.of(
                                            readOf(probe, read, without(axis, read.subscripts())),
                                            definitions,
                                            kernel.indices())
                                    .isPresent());
            int[] read = reads.stream()
                    .mapToInt(one -> component(one, axis))
                    .distinct()
                    .sorted()
                    .toArray();
            if (taps
                    && read.length <= Math.max(FEW_COMPONENTS, components.count())
                    && read[read.length - 1] < Integer.MAX_VALUE) {
                slice(array, axis, IntStream.concat(IntStream.of(read), IntStream.of(Slicing.Slice.REST)));
                return;
            }
        }
    }

    private void slice(Array.Parameter array, int axis, IntStream components) {
        axes.put(array, axis);
        components
                .mapToObj(component -> new Array.Parameter.Part(array, axis, component))
                .forEach(part -> {
                    hidden.put(part, part(part));
                    arrays.add(hidden.get(part));
                });
    }

    /** As the next array. */
    private Array.Parameter part(Array.Parameter.Part part) {
        Array.Parameter whole = part.whole();
        boolean rest = part.describe().isRest();
        return new Array.Parameter(
                arrays.size(),
                whole.name() + "." + (rest ? "rest" : part.component()),
                whole.type(),
                rest ? whole.edges() : without(part.axis(), whole.edges()),
                whole.fill(),
                null,
                part);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (!(statement instanceof Stmt.Read read
                && read.array() instanceof Array.Parameter array
                && axes.containsKey(array))) {
            super.statement(statement, out);
            return;
        }
        int axis = axes.get(array);
        int component = component(read, axis);
        Array.Parameter slice = hidden.get(new Array.Parameter.Part(array, axis, component));
        Array.Parameter rest = hidden.get(new Array.Parameter.Part(array, axis, Slicing.Slice.REST));
        if (slice == null) {
            out.add(read);
        } else if (rest == null) {
            out.add(readOf(slice, read, without(axis, read.subscripts())));
        } else {
            Builder code = new Builder();
            Var value = code.mutable(array.name(), Const.zero(array.type()));
            code.when(
                    Exprs.less(Const.of(component), array.length(axis)),
                    () -> code.assign(value, code.read("", slice, without(axis, read.subscripts()), read.failure())),
                    () -> code.assign(value, code.read("", rest, read.subscripts(), read.failure())));
            code.declare(read.target(), value);
            out.addAll(code.statements());
        }
    }

    /** Negative unless it is a constant that may be in range. */
    private static int component(Stmt.Read read, int axis) {
        return read.subscripts().get(axis) instanceof Const constant ? constant.asInt() : -1;
    }

    private static Stmt.Read readOf(Array.Parameter array, Stmt.Read like, List<Expr> subscripts) {
        return new Stmt.Read(like.target(), array, subscripts, like.failure());
    }

    private static <T> List<T> without(int axis, List<T> perAxis) {
        return IntStream.range(0, perAxis.size())
                .filter(other -> other != axis)
                .mapToObj(perAxis::get)
                .toList();
    }
}
