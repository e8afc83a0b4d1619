package dev.heddle.processor.passes.analysis;

import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Walk;
import java.util.List;

/** Questions about where control goes. */
public final class Jumps {
    private Jumps() {}

    /** Whether every path through the statements plainly ends in a break. */
    public static boolean alwaysLeave(List<Stmt> statements) {
        if (statements.isEmpty()) {
            return false;
        }
        Stmt last = statements.get(statements.size() - 1);
        return last instanceof Stmt.Break
                || (last instanceof Stmt.If branch && alwaysLeave(branch.ifTrue()) && alwaysLeave(branch.ifFalse()));
    }

    public static boolean mayLeave(Stmt statement, Label label) {
        return Walk.any(List.of(statement), inner -> inner instanceof Stmt.Break leave && leave.label() == label);
    }
}
