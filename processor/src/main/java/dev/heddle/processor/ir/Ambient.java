package dev.heddle.processor.ir;

import java.util.LinkedHashSet;
import java.util.Set;

/** Memory or a value that any function of an entry may use without being passed it. It is equal only to itself. */
public sealed interface Ambient permits Memory, ThreadExpr.Uniform {
    String name();

    Type type();

    /** What a body and the functions that it calls use, in order of first use. */
    static Set<Ambient> usedBy(Body body) {
        Set<Ambient> used = new LinkedHashSet<>();
        Walk.statements(body.statements(), statement -> {
            if (statement instanceof ThreadStmt.Access access) {
                used.add(access.memory());
            } else if (statement instanceof ThreadStmt.Call call) {
                used.addAll(call.function().ambients());
            }
        });
        Walk.expressions(body, expression -> {
            if (expression instanceof ThreadExpr.Uniform uniform) {
                used.add(uniform);
            }
        });
        return used;
    }
}
