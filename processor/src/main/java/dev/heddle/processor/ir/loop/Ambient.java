package dev.heddle.processor.ir.loop;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Memory or a value that any function of an entry may use without being passed it. It is equal only to itself. */
public sealed interface Ambient permits Memory, LoopExpr.Uniform {
    String name();

    Type type();

    /** What a body and the functions that it calls use, in order of first use. */
    static Set<Ambient> usedBy(Body body) {
        Set<Ambient> used = namedBy(body.statements());
        Walk.expressions(body, expression -> {
            if (expression instanceof LoopExpr.Uniform uniform) {
                used.add(uniform);
            }
        });
        return used;
    }

    /** The same without those in the statements' own expressions, which are never memory. */
    static Set<Ambient> namedBy(List<Stmt> statements) {
        Set<Ambient> used = new LinkedHashSet<>();
        Walk.statements(statements, statement -> {
            if (statement instanceof LoopStmt.Access access) {
                used.add(access.memory());
            } else if (statement instanceof LoopStmt.Call call) {
                used.addAll(call.function().ambients());
            }
        });
        return used;
    }
}
