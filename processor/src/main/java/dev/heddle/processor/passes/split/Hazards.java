package dev.heddle.processor.passes.split;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.runtime.format.Split.Hazard;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Follows the states' values to the places where a body fails or loops. If they reach none, a halo may be stepped on
 * after it has gone stale, and that lets a process take many steps in one launch.
 */
final class Hazards {
    /** The variables and arrays whose values may depend on a state. */
    private final Set<Object> tainted;

    private boolean reachEdges;
    private boolean reachAny;

    /** Whether a state may have decided a jump, and with it whether anything after that runs. */
    private boolean jumped;

    private Hazards(Collection<Array.Parameter> states) {
        tainted = new HashSet<>(states);
    }

    /** What a sweep carries may come from a state too. */
    static Hazard of(Body guarded, Collection<Array.Parameter> states, List<Var> carried) {
        Hazards walk = new Hazards(states);
        walk.tainted.addAll(states.isEmpty() ? List.of() : carried);
        for (int known = 0; known < walk.tainted.size(); ) {
            known = walk.tainted.size();
            walk.jumped = false;
            walk.visit(guarded.statements(), false, false);
        }
        return walk.reachAny ? Hazard.ANY : walk.reachEdges ? Hazard.EDGES : Hazard.NONE;
    }

    private void visit(List<Stmt> statements, boolean inTaintedBranch, boolean inLoop) {
        for (Stmt statement : statements) {
            boolean depends =
                    inTaintedBranch || jumped || statement.operands().stream().anyMatch(this::isTainted);
            if (depends) {
                taint(statement, inLoop);
            } else if (statement instanceof Stmt.Read read && tainted.contains(read.array())) {
                tainted.add(read.target());
            }
            for (List<Stmt> nested : statement.nested()) {
                visit(nested, depends, inLoop || statement instanceof Stmt.Loop);
            }
        }
    }

    private void taint(Stmt statement, boolean inLoop) {
        tainted.addAll(statement.declared());
        if (statement instanceof Stmt.Assign assign) {
            tainted.add(assign.target());
        } else if (statement instanceof Stmt.Write write) {
            tainted.add(write.array());
        } else if (statement instanceof Stmt.Break) {
            jumped = true;
            reachAny |= inLoop;
        }
        if (statement instanceof Stmt.CheckTap) {
            reachEdges = true;
        } else {
            reachAny |= statement.failure() != null;
        }
    }

    private boolean isTainted(Expr value) {
        return tainted.contains(value instanceof Tap tap ? tap.array() : value)
                || value.operands().stream().anyMatch(this::isTainted);
    }
}
