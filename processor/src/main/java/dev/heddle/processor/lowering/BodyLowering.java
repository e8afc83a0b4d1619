package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a function of a kernel's body or operator. Reads become loads behind the boundary rules. A failure records its
 * site and leaves only the function, so the thread still reaches every barrier.
 */
public final class BodyLowering extends Rewriter {
    private final KernelForms forms;
    private final Parameters parameters;
    private final Boundaries boundaries;
    private final Map<Expr, Expr> bound = new HashMap<>();
    private final Map<Failure, Integer> sites = new HashMap<>();
    private final Label exit = new Label("body");
    private final Var site = Var.mutable("failed site", Type.INT);

    BodyLowering(KernelForms forms, Parameters parameters, Boundaries boundaries) {
        this.forms = forms;
        this.parameters = parameters;
        this.boundaries = boundaries;
        for (int i = 0; i < forms.general().scalars().size(); i++) {
            bound.put(forms.general().scalars().get(i), parameters.scalar(i));
        }
        for (int i = 0; i < forms.failures().size(); i++) {
            sites.putIfAbsent(forms.failures().get(i), i);
        }
    }

    /** Variables for the values of some taps, which the function takes as parameters. */
    public List<Var> bindTaps(List<Tap> taps) {
        List<Var> values = new ArrayList<>();
        for (Tap tap : taps) {
            Var value = Var.value(Offsets.name(tap), tap.type());
            bound.put(tap, value);
            values.add(value);
        }
        return values;
    }

    /** A variable for the steps that the launch has taken so far, which is added to the scalars at these positions. */
    public Var bindSteps(List<Integer> scalars) {
        Var elapsed = Var.value("elapsed", Type.INT);
        scalars.forEach(
                scalar -> bound.put(forms.general().scalars().get(scalar), add(parameters.scalar(scalar), elapsed)));
        return elapsed;
    }

    /** The body, giving {@code onFailure} where it fails. */
    public Body lower(Body body, List<? extends Expr> onFailure) {
        Body lowered = rewrite(body);
        if (!Walk.any(body.statements(), statement -> statement.failure() != null)) {
            return Nesting.nest(lowered);
        }
        Builder code = new Builder();
        code.add(new Stmt.Let(site, Const.of(-1)));
        List<Var> results = IntStream.range(0, onFailure.size())
                .mapToObj(i -> code.declare(
                        Var.mutable("result", onFailure.get(i).type())
                                .withLanes(lowered.results().get(i).lanes()),
                        onFailure.get(i)))
                .toList();
        code.add(new Stmt.Block(exit, code.capture(() -> {
            code.addAll(lowered.statements());
            assignAll(code, results, lowered.results());
        })));
        Expr number = plus(parameters.get(Kind.FIRST_SITE), site);
        code.when(
                atLeast(site, ZERO),
                () -> code.add(new LoopStmt.Atomic(
                        List.of(Var.value("found", Type.INT)),
                        LoopStmt.Atomic.Operation.COMPARE_AND_SWAP,
                        parameters.buffer(Kind.FAILURE),
                        ZERO,
                        List.of(ZERO, number))));
        return Nesting.nest(new Body(code.statements(), List.copyOf(results)));
    }

    @Override
    public Expr expression(Expr expression) {
        if (expression instanceof Expr.Length length) {
            return parameters.extent(length.array(), length.axis());
        }
        return expression.operands().isEmpty()
                ? bound.getOrDefault(expression, expression)
                : super.expression(expression);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement.failure() == null && !(statement instanceof Stmt.Read)) {
            super.statement(statement, out);
            return;
        }
        Builder code = new Builder();
        if (statement instanceof Stmt.Read read) {
            List<Expr> subscripts = shared(code, read.subscripts());
            if (read.array() instanceof Array.Parameter array) {
                code.add(new Stmt.Let(read.target(), read(code, array, subscripts, read.failure())));
            } else {
                check(code, inside((Array.Fixed) read.array(), subscripts), read.failure());
                code.add(new Stmt.Read(read.target(), read.array(), subscripts, null));
            }
        } else if (statement instanceof Stmt.Write write) {
            List<Expr> subscripts = shared(code, write.subscripts());
            check(code, inside(write.array(), subscripts), write.failure());
            code.add(new Stmt.Write(write.array(), subscripts, expression(write.value()), null));
        } else if (statement instanceof Stmt.Divide divide) {
            Expr divisor = code.share("divisor", expression(divide.divisor()));
            check(code, notEqual(divisor, like(divisor, 0)), divide.failure());
            boolean alwaysFails = divisor.equals(Const.zero(divisor.type()));
            code.add(new Stmt.Let(
                    divide.target(),
                    alwaysFails ? divisor : new Expr.Binary(divide.op(), expression(divide.dividend()), divisor)));
        } else if (statement instanceof Stmt.Check check) {
            check(code, expression(check.condition()), check.failure());
        } else if (statement instanceof Stmt.CheckTap check) {
            check(code, exists(check.tap()), check.failure());
        } else {
            throw new IllegalArgumentException("No GPU schedule takes " + statement);
        }
        out.addAll(code.statements());
    }

    /** Whether a tap of an array that is not empty can be read. */
    private Expr exists(Tap tap) {
        Expr exists = Const.TRUE;
        Expr filled = Const.FALSE;
        for (int axis = 0; axis < tap.array().rank(); axis++) {
            Tap.Subscript subscript = tap.subscripts().get(axis);
            Expr index = plus(forms.general().indices().get(subscript.index()), subscript.offset());
            Expr inside = within(index, parameters.extent(tap.array(), axis));
            Edge edge = tap.array().edges().get(axis);
            exists = edge == Edge.THROW ? and(exists, inside) : exists;
            filled = edge == Edge.CONSTANT ? or(filled, not(inside)) : filled;
        }
        return or(exists, filled);
    }

    private Expr read(Builder code, Array.Parameter array, List<Expr> subscripts, @Nullable Failure failure) {
        Expr stored = all(IntStream.range(0, array.rank())
                .filter(axis -> array.edges().get(axis) == Edge.CONSTANT)
                .mapToObj(axis -> within(subscripts.get(axis), parameters.extent(array, axis)))
                .toList());
        if (stored.equals(Const.TRUE)) {
            return readStored(code, array, subscripts, failure);
        }
        Var value = code.mutable(array.name(), array.fill());
        code.when(stored, () -> code.assign(value, readStored(code, array, subscripts, failure)));
        return value;
    }

    private Expr readStored(Builder code, Array.Parameter array, List<Expr> subscripts, @Nullable Failure failure) {
        Expr exists = Const.TRUE;
        for (int axis = 0; axis < array.rank(); axis++) {
            Expr extent = parameters.extent(array, axis);
            exists = and(
                    exists,
                    switch (array.edges().get(axis)) {
                        case THROW -> within(subscripts.get(axis), extent);
                        case CONSTANT -> Const.TRUE;
                        default -> greater(extent, ZERO);
                    });
        }
        check(code, exists, failure);
        Expr cell = parameters.offset(array);
        for (int axis = 0; axis < array.rank(); axis++) {
            Edge edge = array.edges().get(axis);
            Expr position = edge == Edge.THROW || edge == Edge.CONSTANT
                    ? subscripts.get(axis)
                    : boundaries.resolve(code, edge, subscripts.get(axis), parameters.extent(array, axis));
            cell = plus(cell, times(wide(position), parameters.stride(array, axis)));
        }
        return Words.fromCell(array.type(), loadCell(code, parameters.cells(array), cell));
    }

    private List<Expr> shared(Builder code, List<Expr> subscripts) {
        return expressions(subscripts).stream()
                .map(subscript -> code.share("at", subscript))
                .toList();
    }

    private static Expr inside(Array.Fixed array, List<Expr> subscripts) {
        return all(IntStream.range(0, array.rank())
                .mapToObj(axis ->
                        within(subscripts.get(axis), Const.of(array.shape().get(axis))))
                .toList());
    }

    private void check(Builder code, Expr condition, @Nullable Failure failure) {
        if (failure != null && !condition.equals(Const.TRUE)) {
            code.when(not(condition), () -> {
                code.assign(site, Const.of(Objects.requireNonNull(sites.get(failure))));
                code.add(new Stmt.Break(exit));
            });
        }
    }
}
