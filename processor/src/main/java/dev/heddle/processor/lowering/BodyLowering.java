package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;
import static dev.heddle.runtime.format.FailureReport.NO_PARAMETER;
import static dev.heddle.runtime.format.FailureReport.axisCode;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.Reporting.Bound;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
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
    private @Nullable Reporting reporting;

    BodyLowering(KernelForms forms, Parameters parameters, Boundaries boundaries) {
        this.forms = forms;
        this.parameters = parameters;
        this.boundaries = boundaries;

        for (int i = 0; i < forms.general().scalars().size(); i++) {
            bound.put(forms.general().scalars().get(i), parameters.scalar(i));
        }
        forms.general().gathering().carried().forEach(bound::remove);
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

    /** The body of an element, giving {@code onFailure} where it fails. */
    public Body lower(Body body, List<? extends Expr> onFailure) {
        return lower(body, onFailure, forms.general().indices());
    }

    /** The same, given the element that a failure names. An operator has none. */
    public Body lower(Body body, List<? extends Expr> onFailure, List<? extends Expr> element) {
        return lower(body, onFailure, Reporting.of(parameters, element, checks(body)));
    }

    /** The same in the least code, for a body that faster schedules hold only to fall back on. */
    Body lowerCompactly(Body body, List<? extends Expr> onFailure) {
        return lower(
                body,
                onFailure,
                Reporting.inEpilogue(parameters, forms.general().indices()));
    }

    /** The same for many elements, whose failure is only reported if the replay does not report it better. */
    public Body lowerWithReplay(Body body, List<? extends Expr> onFailure, Consumer<Builder> replay) {
        return lower(body, onFailure, Reporting.after(parameters, replay));
    }

    private Body lower(Body body, List<? extends Expr> onFailure, Reporting failing) {
        reporting = failing;
        Body lowered = rewrite(body);
        if (checks(body) == 0) {
            return Nesting.nest(lowered);
        }
        Builder code = new Builder();
        List<Var> results = IntStream.range(0, onFailure.size())
                .mapToObj(i -> code.declare(
                        Var.mutable("result", onFailure.get(i).type())
                                .withLanes(lowered.results().get(i).lanes()),
                        onFailure.get(i)))
                .toList();
        failing.around(code, code.capture(() -> {
            code.addAll(lowered.statements());
            assignAll(code, results, lowered.results());
        }));
        return Nesting.nest(new Body(code.statements(), List.copyOf(results)));
    }

    private static long checks(Body body) {
        return Walk.all(Stmt.class, body.statements()).stream()
                .filter(statement -> statement.failure() != null)
                .count();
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
                checkInside(code, (Array.Fixed) read.array(), subscripts, read.failure());
                code.add(new Stmt.Read(read.target(), read.array(), subscripts, null));
            }
        } else if (statement instanceof Stmt.Write write) {
            List<Expr> subscripts = shared(code, write.subscripts());
            checkInside(code, write.array(), subscripts, write.failure());
            code.add(new Stmt.Write(write.array(), subscripts, expression(write.value()), null));
        } else if (statement instanceof Stmt.Divide divide) {
            Expr divisor = code.share("divisor", expression(divide.divisor()));
            check(code, notEqual(divisor, like(divisor, 0)), List.of(), divide.failure());
            boolean alwaysFails = divisor.equals(Const.zero(divisor.type()));
            code.add(new Stmt.Let(
                    divide.target(),
                    alwaysFails ? divisor : new Expr.Binary(divide.op(), expression(divide.dividend()), divisor)));
        } else if (statement instanceof Stmt.Check check) {
            check(code, check);
        } else if (statement instanceof Stmt.CheckTap check) {
            checkTap(code, check.tap(), check.failure());
        } else {
            throw new IllegalArgumentException("No GPU schedule takes " + statement);
        }
        out.addAll(code.statements());
    }

    /** The tap's array is not empty. */
    private void checkTap(Builder code, Tap tap, Failure failure) {
        List<Bound> bounds = new ArrayList<>();
        Expr filled = Const.FALSE;
        for (int axis = 0; axis < tap.array().rank(); axis++) {
            Tap.Subscript subscript = tap.subscripts().get(axis);
            Expr index = plus(forms.general().indices().get(subscript.index()), subscript.offset());
            Ends ends = ends(tap.array(), axis, index);
            if (ends.sides().include(Edge.THROW)) {
                bounds.add(bound(ends.avoids(Edge.THROW), tap.array(), axis, index));
            }
            filled = or(filled, not(ends.stored()));
        }
        check(code, or(allHold(bounds), filled), bounds, failure);
    }

    private Expr read(Builder code, Array.Parameter array, List<Expr> subscripts, @Nullable Failure failure) {
        Expr stored = all(IntStream.range(0, array.rank())
                .mapToObj(axis -> ends(array, axis, subscripts.get(axis)).stored())
                .toList());
        if (stored.equals(Const.TRUE)) {
            return readStored(code, array, subscripts, failure);
        }
        Var value = code.mutable(array.name(), array.fill());
        code.when(stored, () -> code.assign(value, readStored(code, array, subscripts, failure)));
        return value;
    }

    private Expr readStored(Builder code, Array.Parameter array, List<Expr> subscripts, @Nullable Failure failure) {
        List<Bound> bounds = new ArrayList<>();
        for (int axis = 0; axis < array.rank(); axis++) {
            Expr subscript = subscripts.get(axis);
            if (!array.edges().get(axis).areBoth(Edge.CONSTANT)) {
                bounds.add(bound(ends(array, axis, subscript).exists(), array, axis, subscript));
            }
        }
        check(code, allHold(bounds), bounds, failure);
        Expr cell = parameters.offset(array);
        Crossing flips = Crossing.NONE;
        for (int axis = 0; axis < array.rank(); axis++) {
            Sides sides = array.edges().get(axis);
            Boundaries.Resolved resolved = sides.areBoth(Edge.THROW) || sides.areBoth(Edge.CONSTANT)
                    ? new Boundaries.Resolved(subscripts.get(axis), Crossing.NONE)
                    : boundaries.resolve(code, sides, subscripts.get(axis), parameters.extent(array, axis));
            cell = plus(cell, times(wide(resolved.position()), parameters.stride(array, axis)));
            flips = flips.and(resolved.flips());
        }
        return flips.apply(code, array, Words.fromCell(array.type(), loadCell(code, parameters.cells(array), cell)));
    }

    private Ends ends(Array.Parameter array, int axis, Expr subscript) {
        return new Ends(array.edges().get(axis), subscript, parameters.extent(array, axis));
    }

    private List<Expr> shared(Builder code, List<Expr> subscripts) {
        return expressions(subscripts).stream()
                .map(subscript -> code.share("at", subscript))
                .toList();
    }

    private void checkInside(Builder code, Array.Fixed array, List<Expr> subscripts, @Nullable Failure failure) {
        List<Bound> bounds = new ArrayList<>();
        for (int axis = 0; axis < array.rank(); axis++) {
            Expr length = Const.of(array.shape().get(axis));
            Expr subscript = subscripts.get(axis);
            bounds.add(new Bound(within(subscript, length), Const.of(axisCode(NO_PARAMETER, axis)), subscript, length));
        }
        check(code, allHold(bounds), bounds, failure);
    }

    private void check(Builder code, Stmt.Check check) {
        Expr condition = expression(check.condition());
        List<Expr> bound = expressions(check.bound());
        List<Bound> bounds = bound.isEmpty()
                ? List.of()
                : List.of(new Bound(
                        condition, plus(bound.get(0), axisCode(NO_PARAMETER, 0)), bound.get(1), bound.get(2)));
        check(code, condition, bounds, check.failure());
    }

    private Bound bound(Expr holds, Array.Parameter array, int axis, Expr subscript) {
        return new Bound(holds, Const.of(axisCode(array.position(), axis)), subscript, parameters.extent(array, axis));
    }

    private static Expr allHold(List<Bound> bounds) {
        return all(bounds.stream().map(Bound::holds).toList());
    }

    private void check(Builder code, Expr condition, List<Bound> bounds, @Nullable Failure failure) {
        if (failure != null && !condition.equals(Const.TRUE)) {
            Objects.requireNonNull(reporting, "only a function can fail")
                    .check(code, condition, Objects.requireNonNull(sites.get(failure)), bounds);
        }
    }
}
