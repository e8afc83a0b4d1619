package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.frontend.function.Limits;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import java.util.ArrayList;
import java.util.List;

/** Turns a choice between two tables of one shape into a choice between rows of one table that holds both. */
final class StackedTables {
    private StackedTables() {}

    /** The two values as rows of one table, or unchanged if they cannot be or already are. */
    static List<Value> of(Value first, Value second) {
        if (!(first instanceof Value.View top && top.first() instanceof Array.Table upper)
                || !(second instanceof Value.View bottom && bottom.first() instanceof Array.Table lower)
                || upper == lower
                || !rowShape(top).equals(rowShape(bottom))
                || upper.size() + lower.size() > Limits.TABLE_CELLS) {
            return List.of(first, second);
        }
        List<Integer> shape = new ArrayList<>(rowShape(top));
        shape.add(0, rows(top) + rows(bottom));
        List<Array> tables = new ArrayList<>();
        for (int leaf = 0; leaf < top.arrays().size(); leaf++) {
            Array.Table table = (Array.Table) top.arrays().get(leaf);
            List<Const> values = new ArrayList<>(table.values());
            values.addAll(((Array.Table) bottom.arrays().get(leaf)).values());
            tables.add(new Array.Table(table.name(), table.type(), shape, values));
        }
        return List.of(
                new Value.View(top.cell(), tables, List.of(row(top))),
                new Value.View(top.cell(), tables, List.of(Exprs.add(row(bottom), Const.of(rows(top))))));
    }

    private static List<Integer> shape(Value.View view) {
        return ((Array.Table) view.first()).shape();
    }

    private static List<Integer> rowShape(Value.View view) {
        return shape(view).subList(view.subscripts().size(), shape(view).size());
    }

    /** How many rows like this one its table has. */
    private static int rows(Value.View view) {
        return shape(view).subList(0, view.subscripts().size()).stream().reduce(1, Math::multiplyExact);
    }

    private static Expr row(Value.View view) {
        Expr row = Const.of(0);
        for (int axis = 0; axis < view.subscripts().size(); axis++) {
            row = Exprs.add(
                    Exprs.multiply(row, view.extent(axis)), view.subscripts().get(axis));
        }
        return row;
    }
}
