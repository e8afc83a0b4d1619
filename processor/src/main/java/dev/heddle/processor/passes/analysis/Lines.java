package dev.heddle.processor.passes.analysis;

import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Walk;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Java line of each statement of a body: that of the last {@link Stmt.Line} before it. */
public final class Lines {
    private final IdentityHashMap<Stmt, Stmt.Line> lines = new IdentityHashMap<>();
    private Stmt.@Nullable Line first;
    private Stmt.@Nullable Line last;

    private Lines() {}

    public static Lines in(List<Stmt> statements) {
        Lines lines = new Lines();
        Walk.statements(statements, lines::add);
        return lines;
    }

    public Optional<Stmt.Line> of(Stmt statement) {
        return Optional.ofNullable(lines.get(statement));
    }

    public Optional<Stmt.Line> first() {
        return Optional.ofNullable(first);
    }

    private void add(Stmt statement) {
        if (statement instanceof Stmt.Line line) {
            first = first == null ? line : first;
            last = line;
        } else if (last != null) {
            lines.put(statement, last);
        }
    }
}
