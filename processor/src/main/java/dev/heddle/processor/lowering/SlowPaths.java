package dev.heddle.processor.lowering;

import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.passes.analysis.Lines;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Collects what a back end has to do slowly, for the report and the profiler. A cause is a sentence or two for the
 * kernel's author: what happens, why, and what would avoid it. One that is noted twice for a line counts once.
 */
public final class SlowPaths {
    /** Without a line, it is about the kernel as a whole. */
    public record Note(Optional<Stmt.Line> line, String cause) {}

    private final Set<Note> notes = new LinkedHashSet<>();

    public void ofKernel(String cause) {
        notes.add(new Note(Optional.empty(), cause));
    }

    public void at(Stmt.Line line, String cause) {
        notes.add(new Note(Optional.of(line), cause));
    }

    /** At one of the statements that {@code lines} was made from. */
    public void at(Lines lines, Stmt statement, String cause) {
        notes.add(new Note(lines.of(statement), cause));
    }

    /** At the first line of a body, such as an operator's. */
    public void at(Lines lines, String cause) {
        notes.add(new Note(lines.first(), cause));
    }

    public void addAll(SlowPaths others) {
        notes.addAll(others.notes);
    }

    public List<Note> notes() {
        return List.copyOf(notes);
    }
}
