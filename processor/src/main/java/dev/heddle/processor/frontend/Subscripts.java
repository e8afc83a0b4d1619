package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.util.TreePath;
import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.List;
import java.util.OptionalInt;

/** Lowers array accesses. A cell is read with all its subscripts at once, so that boundary rules see them together. */
final class Subscripts {
    private final Frame frame;
    private final Emitter out;

    Subscripts(Frame frame) {
        this.frame = frame;
        out = frame.out;
    }

    Value lower(TreePath path) {
        Value.View view = locate(path);
        if (view.rank() == 0) {
            return read(view, path);
        }
        // Java fails on taking a row that is not there, even if no cell of it is read.
        Value.View row = view.map(out::share);
        check(row, path);
        return row;
    }

    /** Evaluates the array and the subscripts of an access, and leaves it to the caller to check or use them. */
    Value.View locate(TreePath path) {
        ArrayAccessTree tree = (ArrayAccessTree) path.getLeaf();
        TreePath array = Sources.bare(child(path, tree.getExpression()));
        boolean chained = array.getLeaf() instanceof ArrayAccessTree;
        Value outer = chained ? frame.lowering.attempt(() -> locate(array)) : frame.expressions.lower(array);
        Emitter.Sequence effects = out.nested();
        Expr subscript = out.valueIn(effects, () -> frame.expressions.scalar(child(path, tree.getIndex()), Type.INT));
        if (!(outer instanceof Value.View view)) {
            throw Refusal.silent();
        }
        if (chained && Walk.any(effects.statements(), Subscripts::endsOtherwise)) {
            check(view, array);
        }
        out.splice(effects.statements());
        return view.at(subscript);
    }

    /** Whether Java, had it not failed on the row first, might throw something else here or never come back. */
    private static boolean endsOtherwise(Stmt statement) {
        Failure failure = statement.failure();
        return statement instanceof Stmt.Loop || (failure != null && failure.kind() != Failure.Kind.OUT_OF_BOUNDS);
    }

    private void check(Value.View row, TreePath place) {
        for (int axis = 0; axis < row.subscripts().size(); axis++) {
            if (!(row.first() instanceof Array.Parameter array) || array.edges().get(axis) == Edge.THROW) {
                Expr subscript = out.share(row.subscripts().get(axis));
                Expr inside = Exprs.and(Exprs.atLeast(subscript, Const.of(0)), Exprs.less(subscript, row.extent(axis)));
                out.check(inside, List.of(Const.of(axis), subscript, row.extent(axis)), failure(row, place));
            }
        }
    }

    Value read(Value.View cell, TreePath place) {
        Value.View shared = cell.arrays().size() > 1 ? cell.map(out::share) : cell;
        return new Value.Plain(
                cell.cell(),
                cell.arrays().stream()
                        .map(array -> read(array, shared.subscripts(), failure(cell, place)))
                        .toList());
    }

    private Expr read(Array array, List<Expr> subscripts, Failure failure) {
        if (array instanceof Array.Table table && subscripts.stream().allMatch(Const.class::isInstance)) {
            OptionalInt position =
                    table.position(subscripts.stream().map(Const.class::cast).toList());
            if (position.isPresent()) {
                return table.values().get(position.getAsInt());
            }
        }
        Var target = Var.value("", array.type());
        out.add(new Stmt.Read(target, array, subscripts, failure));
        return target;
    }

    void write(Value.View cell, Value value, TreePath place) {
        List<Expr> leaves = Operators.convert(value, cell.cell()).leaves();
        for (int i = 0; i < leaves.size(); i++) {
            out.add(new Stmt.Write(
                    (Array.Local) cell.arrays().get(i), cell.subscripts(), leaves.get(i), failure(cell, place)));
        }
    }

    private Failure failure(Value.View view, TreePath place) {
        TreePath subscript =
                place.getLeaf() instanceof ArrayAccessTree access ? child(place, access.getIndex()) : place;
        return frame.sources.failure(Failure.Kind.OUT_OF_BOUNDS, view.first().name(), subscript);
    }
}
