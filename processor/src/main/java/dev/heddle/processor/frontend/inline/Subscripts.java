package dev.heddle.processor.frontend.inline;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.runtime.format.Sides;
import java.util.List;
import java.util.OptionalInt;

/** Lowers array accesses. A cell is read with all its subscripts at once, so that boundary rules see them together. */
final class Subscripts {
    private final Lowering lowering;
    private final Emitter out;

    Subscripts(Lowering lowering) {
        this.lowering = lowering;
        out = lowering.out;
    }

    Value lower(Frame frame, Term.Element element) {
        Value.View view = locate(frame, element.array(), element.index());
        if (view.rank() == 0) {
            return read(view, element.site());
        }
        // Java fails on taking a row that is not there, even if no cell of it is read.
        Value.View row = view.map(out::share).view();
        check(row, element.site());
        return row;
    }

    void store(Frame frame, Term.Store store) {
        Value target = lowering.attempt(() -> {
            Value.View cell = writable(locate(frame, store.array(), store.index()), store.site());
            if (cell.rank() > 0) {
                throw Refusal.at(store.site(), Message.ARRAY_SHAPE);
            }
            return cell.map(out::share);
        });
        Emitter.Sequence effects = out.nested();
        Value value = out.valueIn(effects, () -> frame.lower(store.value()));
        Value.View cell = target.view();
        List<Expr> row = cell.subscripts().subList(0, cell.subscripts().size() - 1);
        afterRow(store.array(), new Value.View(cell.cell(), cell.arrays(), row), effects);
        write(cell, value, store.site());
    }

    static Value.View writable(Value.View view, Site site) {
        if (!(view.first() instanceof Array.Local)) {
            throw Refusal.at(site, Message.ARRAY_WRITE, view.name());
        }
        return view;
    }

    /** Evaluates the array and the subscripts of an access, and leaves it to the caller to check or use them. */
    private Value.View locate(Frame frame, Term array, Term index) {
        Value outer = array instanceof Term.Element row
                ? lowering.attempt(() -> locate(frame, row.array(), row.index()))
                : frame.lower(array);
        Emitter.Sequence effects = out.nested();
        Expr subscript = out.valueIn(effects, () -> frame.scalar(index, Type.INT));
        afterRow(array, outer.view(), effects);
        return outer.view().at(subscript);
    }

    /** Writes effects that follow the taking of a row, whose check is otherwise left to its cell. */
    private void afterRow(Term array, Value.View row, Emitter.Sequence effects) {
        if (array instanceof Term.Element element && Walk.any(effects.statements(), Subscripts::endsOtherwise)) {
            check(row, element.site());
        }
        out.splice(effects.statements());
    }

    /** Whether Java, had it not failed on the row first, might throw something else here or never come back. */
    private static boolean endsOtherwise(Stmt statement) {
        Failure failure = statement.failure();
        return statement instanceof Stmt.Loop || (failure != null && failure.kind() != Failure.Kind.OUT_OF_BOUNDS);
    }

    private void check(Value.View row, Site site) {
        for (int axis = 0; axis < row.subscripts().size(); axis++) {
            Sides sides =
                    row.first() instanceof Array.Parameter array ? array.edges().get(axis) : Sides.THROW;
            if (sides.include(Edge.THROW)) {
                Expr subscript = out.share(row.subscripts().get(axis));
                Expr inside = Exprs.and(
                        sides.lower() == Edge.THROW ? Exprs.atLeast(subscript, Const.of(0)) : Const.TRUE,
                        sides.upper() == Edge.THROW ? Exprs.less(subscript, row.extent(axis)) : Const.TRUE);
                out.check(inside, List.of(Const.of(axis), subscript, row.extent(axis)), failure(row, site));
            }
        }
    }

    Value read(Value.View cell, Site site) {
        List<Expr> subscripts = cell.arrays().size() > 1 ? cell.map(out::share).leaves() : cell.subscripts();
        return cell.cell()
                .withLeaves(cell.arrays().stream()
                        .map(array -> read(array, subscripts, failure(cell, site)))
                        .toList());
    }

    private Expr read(Array array, List<Expr> subscripts, Failure failure) {
        if (array instanceof Array.Table table) {
            OptionalInt position = table.position(subscripts);
            if (position.isPresent()) {
                return table.values().get(position.getAsInt());
            }
        }
        Var target = Var.value("", array.type());
        out.add(new Stmt.Read(target, array, subscripts, failure));
        return target;
    }

    void write(Value.View cell, Value value, Site site) {
        List<Expr> leaves = value.leaves();
        for (int i = 0; i < leaves.size(); i++) {
            out.add(new Stmt.Write(
                    (Array.Local) cell.arrays().get(i), cell.subscripts(), leaves.get(i), failure(cell, site)));
        }
    }

    Failure failure(Value.View view, Site site) {
        return lowering.failure(Failure.Kind.OUT_OF_BOUNDS, view.name(), site);
    }
}
