package dev.heddle.processor.passes.split;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.tools.TypeChecker;
import dev.heddle.processor.passes.footprint.Footprints;
import dev.heddle.processor.passes.transform.DeadCode;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.format.Split;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets a kernel run on windows of its arrays, as {@link Split} describes, with no help from a back end. Taps need
 * nothing, since the index and the windows move together. Every other use of the index gets the origin added, and a
 * read from a window gets that window's origin taken off. It runs once for each index, and after the optimiser, whose proofs
 * need the bare index.
 */
public final class Relocation {
    private final KernelForms forms;
    private final int position;
    private final Var index;
    private final Map<Array.Parameter, Bands.Band> windows;
    private final boolean pinned;
    private final List<Var> scalars;
    private final Map<Expr.Length, Var> hiddenRows = new LinkedHashMap<>();
    private final Map<Array.Parameter, Var> ownOrigins = new LinkedHashMap<>();
    private @Nullable Var origin;
    private @Nullable Var period;

    /**
     * A kernel that is ready for the back ends.
     *
     * @param original its forms before they got hidden scalars
     */
    public record Relocatable(KernelForms original, KernelForms forms, Footprint footprint, Split split) {}

    private Relocation(KernelForms forms, int position, Map<Array.Parameter, Bands.Band> bands) {
        this.forms = forms;
        this.position = position;
        index = forms.general().indices().get(position);
        scalars = new ArrayList<>(forms.general().scalars());
        windows = new LinkedHashMap<>(bands);
        Set<Array.Parameter> following = forms.taps().stream()
                .filter(tap -> tap.subscripts().stream().anyMatch(subscript -> subscript.index() == position))
                .map(Tap::array)
                .collect(Collectors.toSet());
        pinned = !windows.keySet().containsAll(following);
        if (pinned) {
            windows.keySet().removeAll(following);
        }
    }

    /**
     * Takes the arrays that {@code Steps} replaces.
     *
     * @param uncut the indices that no call cuts, unless they are the first
     */
    public static Relocatable of(KernelForms forms, List<Array.Parameter> states, Collection<Integer> uncut) {
        Footprint footprint = Footprints.of(forms);
        List<Split.Cut> cuts = new ArrayList<>();
        KernelForms moved = forms;
        for (int index = 0; index < forms.general().indices().size(); index++) {
            Relocation pass = new Relocation(moved, index, Bands.of(forms, footprint, states, index, cuts));
            // The outputs' rows may start anywhere, but their cells in a row must be where the kernel looks for them.
            if (index == 0 || !(pass.pinned || uncut.contains(index))) {
                pass.addHiddenScalars(states);
                moved = pass.relocatedForms();
                cuts.add(pass.describe());
            }
        }
        Split.Hazard hazard =
                Hazards.of(forms.guarded(), states, forms.general().gathering().carried());
        return new Relocatable(
                forms, moved, footprint, new Split(List.copyOf(cuts), whole(forms, cuts.get(0)), hazard));
    }

    private static List<Integer> whole(KernelForms forms, Split.Cut first) {
        Set<Array> read = Walk.all(Stmt.Read.class, forms.simplified().statements()).stream()
                .map(Stmt.Read::array)
                .collect(Collectors.toSet());
        return forms.general().arrays().stream()
                .filter(array ->
                        read.contains(array) && first.band(array.position()).isEmpty())
                .map(Array.Parameter::position)
                .toList();
    }

    /** The variables, lengths and other leaves that a body uses. */
    private static Set<Expr> expressionsOf(Body body) {
        Set<Expr> used = new HashSet<>();
        Walk.expressions(body, value -> {
            if (value.operands().isEmpty()) {
                used.add(value);
            }
        });
        return used;
    }

    /** A kernel that uses nothing but taps gives the same result wherever it is, in any of its forms. */
    private void addHiddenScalars(List<Array.Parameter> states) {
        Set<Expr> used = expressionsOf(forms.guarded());
        used.addAll(expressionsOf(forms.interior()));
        if (forms.general().arrays().stream().anyMatch(Array.Parameter::isRest)) {
            // Only the general form reads that, and not through a window.
            used.add(index);
        }
        List<Expr.Length> lengths = windows.entrySet().stream()
                .map(window ->
                        new Expr.Length(window.getKey(), window.getValue().axis()))
                .toList();
        if (pinned
                ? windows.isEmpty()
                : !used.contains(index) && lengths.stream().noneMatch(used::contains)) {
            // Any subscript that is left is a tap's, or serves a read that nothing needs.
            windows.values().removeIf(band -> !band.isNear());
            return;
        }
        origin = hidden("origin");
        windows.forEach((array, band) -> {
            if (!band.isNear()) {
                ownOrigins.put(array, hidden(array.name() + " origin"));
            }
        });
        if (position == 0
                && !pinned
                && states.stream().anyMatch(state -> state.edges().get(0).areBoth(Edge.WRAP))) {
            period = hidden("period");
        }
        used.addAll(expressionsOf(forms.written().body()));
        lengths.stream()
                .filter(used::contains)
                .forEach(length -> hiddenRows.put(length, hidden(length.array().name() + " hidden rows")));
    }

    private Var hidden(String name) {
        Var scalar = Var.value(position == 0 ? name : name + " " + position, Type.INT);
        scalars.add(scalar);
        return scalar;
    }

    private KernelForms relocatedForms() {
        Var first = origin;
        if (first == null) {
            return forms;
        }
        Kernel written = forms.written();
        Kernel general = forms.general();
        return new KernelForms(
                withScalars(written, new Mover(first).moved(written.body())),
                forms.simplified(),
                withScalars(general, DeadCode.run(new Mover(first).moved(general.body()))),
                DeadCode.run(new Mover(first).moved(forms.guarded())),
                DeadCode.run(new Mover(first).moved(forms.interior())),
                forms.taps(),
                forms.failures());
    }

    private Kernel withScalars(Kernel kernel, Body body) {
        Kernel result = new Kernel(
                kernel.name(),
                kernel.indices(),
                List.copyOf(scalars),
                kernel.arrays(),
                body,
                kernel.gathering(),
                kernel.fastMath());
        TypeChecker.check(result);
        return result;
    }

    private Split.Cut describe() {
        List<Split.Band> described = new ArrayList<>();
        windows.forEach((array, band) -> described.add(new Split.Band(
                array.position(),
                band.axis(),
                position(ownOrigins.get(array)),
                position(hiddenRows.get(new Expr.Length(array, band.axis()))))));
        return new Split.Cut(position, List.copyOf(described), pinned, position(origin), position(period));
    }

    private OptionalInt position(@Nullable Var scalar) {
        return scalar == null ? OptionalInt.empty() : OptionalInt.of(scalars.indexOf(scalar));
    }

    /** Rewrites one body, and keeps it in normal form. */
    private final class Mover extends Rewriter {
        private final List<Stmt> prologue = new ArrayList<>();
        private final Map<Expr, Expr> trueValues = new HashMap<>();

        /** A true subscript minus the one in a window. */
        private final Expr shift;

        Mover(Var origin) {
            hiddenRows.forEach((length, hidden) -> trueValues.put(
                    length,
                    let(length.array().name() + " rows", Exprs.add(let("", length, prologue), hidden), prologue)));
            Var extent = period;
            if (pinned) {
                shift = origin;
            } else if (extent == null) {
                shift = origin;
                trueValues.put(index, let(index.name(), Exprs.add(index, origin), prologue));
            } else {
                Expr row = wrapped(let("", Exprs.add(index, origin), prologue), extent);
                shift = let("shift", Exprs.subtract(row, index), prologue);
                trueValues.put(index, row);
            }
        }

        Body moved(Body body) {
            Body rest = rewrite(body);
            prologue.addAll(rest.statements());
            return new Body(prologue, rest.results());
        }

        @Override
        public Expr expression(Expr expression) {
            return expression.operands().isEmpty()
                    ? trueValues.getOrDefault(expression, expression)
                    : super.expression(expression);
        }

        @Override
        protected void statement(Stmt statement, List<Stmt> out) {
            Bands.Band window = statement instanceof Stmt.Read read && read.array() instanceof Array.Parameter array
                    ? windows.get(array)
                    : null;
            if (window == null) {
                super.statement(statement, out);
                return;
            }
            List<Expr> subscripts = expressions(statement.operands());
            Expr row = statement.operands().get(window.axis());
            Var ownOrigin = ownOrigins.get(((Stmt.Read) statement).array());
            subscripts.set(
                    window.axis(),
                    ownOrigin == null && !pinned && row.equals(index)
                            ? index
                            : let(
                                    "",
                                    Exprs.subtract(
                                            subscripts.get(window.axis()), ownOrigin == null ? shift : ownOrigin),
                                    out));
            out.add(statement.withOperands(subscripts));
        }

        /** Takes a row less than one period outside, and leaves any row alone if the period is 0. */
        private Expr wrapped(Expr row, Var extent) {
            Expr below = let("", Exprs.less(row, Const.of(0)), prologue);
            Expr inside = let("", Exprs.less(row, extent), prologue);
            Expr raised = let("", Exprs.add(row, extent), prologue);
            Expr lowered = let("", Exprs.subtract(row, extent), prologue);
            Expr unlessBelow = let("", Exprs.select(inside, row, lowered), prologue);
            return let(index.name(), Exprs.select(below, raised, unlessBelow), prologue);
        }

        private static Var let(String name, Expr value, List<Stmt> out) {
            Var target = Var.value(name, value.type());
            out.add(new Stmt.Let(target, value));
            return target;
        }
    }
}
