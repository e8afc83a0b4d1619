package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a local array into one variable per cell in use, if all its subscripts are constants within its bounds. */
public final class Scalarise extends Rewriter {
    private final Map<Array, Map<Integer, Var>> cells = new HashMap<>();

    private Scalarise() {}

    public static Body run(Body body) {
        Scalarise pass = new Scalarise();
        Walk.statements(body.statements(), pass::survey);
        return pass.cells.isEmpty() ? body : pass.rewrite(body);
    }

    private void survey(Stmt statement) {
        if (statement instanceof Stmt.Declare declare) {
            cells.put(declare.array(), new TreeMap<>());
        } else if (statement instanceof Stmt.Read read) {
            cell(read.array(), read.subscripts());
        } else if (statement instanceof Stmt.Write write) {
            cell(write.array(), write.subscripts());
        }
    }

    /** The cell's variable, or null if the array has to stay an array. */
    private @Nullable Var cell(Array array, List<Expr> subscripts) {
        Map<Integer, Var> variables = cells.get(array);
        if (variables == null) {
            return null;
        }
        OptionalInt position = ((Array.Local) array).position(subscripts);
        if (position.isEmpty()) {
            cells.remove(array);
            return null;
        }
        return variables.computeIfAbsent(position.getAsInt(), cell -> Var.mutable(array.name(), array.type()));
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.Declare declare && cells.containsKey(declare.array())) {
            cells.get(declare.array()).values().forEach(cell -> out.add(new Stmt.Let(cell, Const.zero(cell.type()))));
        } else if (statement instanceof Stmt.Read read) {
            Var cell = cell(read.array(), read.subscripts());
            out.add(cell == null ? read : new Stmt.Let(read.target(), cell));
        } else if (statement instanceof Stmt.Write write) {
            Var cell = cell(write.array(), write.subscripts());
            out.add(cell == null ? write : new Stmt.Assign(cell, write.value()));
        } else {
            super.statement(statement, out);
        }
    }
}
