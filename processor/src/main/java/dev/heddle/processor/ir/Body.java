package dev.heddle.processor.ir;

import java.util.List;

/** Statements, and the values they leave: one for a primitive, or one per primitive of a record. */
public record Body(List<Stmt> statements, List<Expr> results) {
    public Body {
        statements = List.copyOf(statements);
        results = List.copyOf(results);
    }
}
