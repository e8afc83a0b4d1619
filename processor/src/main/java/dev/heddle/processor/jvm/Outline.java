package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a long body into parts, each to be a method. HotSpot never compiles a method of more than 8,000 bytes, and stops
 * inlining at as many. A branch or loop that is too long for a part stays behind, and its own statements are cut.
 */
final class Outline {
    /** With room for an estimate that is too low. */
    private static final int MAX_BYTES = 6000;

    /** Less than this is not worth a call. */
    private static final int MIN_BYTES = 120;

    private static final int NODE_BYTES = 4;

    /** A cell of a line or a result, and its share of fetching that array. */
    private static final int CELL_BYTES = 28;

    /** For each axis, with the code that is inlined for it. */
    private static final int SUBSCRIPT_BYTES = 56;

    private final Set<Label> parts = new HashSet<>();
    private final List<Stmt> statements;

    /** The first method that names each variable: a part's label, or this outline for what stays behind. */
    private final Map<Var, Object> homes = new LinkedHashMap<>();

    private final Set<Var> shared = new LinkedHashSet<>();
    private final Set<Var> declared = new HashSet<>();

    Outline(Body body) {
        boolean fits = bytes(body.statements()) + CELL_BYTES * body.results().size() <= MAX_BYTES;
        statements = fits ? body.statements() : cut(body.statements());
        if (!fits) {
            findShared(statements, this);
            body.results().forEach(result -> note(result, this));
            homes.forEach((variable, home) -> {
                if (home != this && !declared.contains(variable)) {
                    shared.add(variable);
                }
            });
        }
    }

    /** With a block around each part. What is declared in such a block stays in scope after it. */
    List<Stmt> statements() {
        return statements;
    }

    boolean isCut() {
        return !parts.isEmpty();
    }

    boolean isPart(Stmt.Block block) {
        return parts.contains(block.label());
    }

    /** The variables that more than one method names. */
    Set<Var> shared() {
        return shared;
    }

    boolean declares(Var variable) {
        return declared.contains(variable);
    }

    /** The blocks and loops around a part that it may leave. */
    static List<Label> exits(Stmt.Block part) {
        Set<Label> exits = new LinkedHashSet<>();
        Walk.all(Stmt.Break.class, part.body()).forEach(leave -> exits.add(leave.label()));
        Walk.all(Stmt.Block.class, part.body()).forEach(block -> exits.remove(block.label()));
        Walk.all(Stmt.Loop.class, part.body()).forEach(loop -> exits.remove(loop.label()));
        return List.copyOf(exits);
    }

    private List<Stmt> cut(List<Stmt> list) {
        List<Stmt> out = new ArrayList<>();
        List<Stmt> part = new ArrayList<>();
        int partBytes = 0;
        for (Stmt statement : list) {
            int bytes = bytes(List.of(statement));
            if (partBytes + bytes > MAX_BYTES) {
                close(part, out);
                partBytes = 0;
            }
            if (bytes > MAX_BYTES) {
                out.add(statement.withNested(
                        statement.nested().stream().map(this::cut).toList()));
            } else {
                part.add(statement);
                partBytes += bytes;
            }
        }
        close(part, out);
        return out;
    }

    private void close(List<Stmt> part, List<Stmt> out) {
        if (bytes(part) < MIN_BYTES) {
            out.addAll(part);
        } else {
            Label label = new Label("part");
            parts.add(label);
            out.add(new Stmt.Block(label, List.copyOf(part)));
        }
        part.clear();
    }

    private void findShared(List<Stmt> list, Object method) {
        for (Stmt statement : list) {
            declared.addAll(statement.declared());
            statement.declared().forEach(variable -> note(variable, method));
            statement.operands().forEach(operand -> note(operand, method));
            if (statement instanceof Stmt.Assign assign) {
                note(assign.target(), method);
            }
            Object inner = statement instanceof Stmt.Block block && isPart(block) ? block.label() : method;
            statement.nested().forEach(nested -> findShared(nested, inner));
        }
    }

    private void note(Expr expression, Object method) {
        Walk.expressions(expression, node -> {
            if (node instanceof Var variable && homes.computeIfAbsent(variable, unused -> method) != method) {
                shared.add(variable);
            }
        });
    }

    private static int bytes(List<Stmt> list) {
        int bytes = 0;
        for (Stmt statement : Walk.all(Stmt.class, list)) {
            bytes += ownBytes(statement)
                    + statement.operands().stream().mapToInt(Outline::bytes).sum();
        }
        return bytes;
    }

    private static int ownBytes(Stmt statement) {
        if (statement instanceof Stmt.Read read) {
            return bytes(read.array());
        } else if (statement instanceof Stmt.Write write) {
            return bytes(write.array());
        } else if (statement instanceof Stmt.CheckTap check) {
            return bytes(check.tap().array());
        }
        return statement instanceof Stmt.Line ? 0 : statement.failure() == null ? NODE_BYTES : CELL_BYTES;
    }

    private static int bytes(Array array) {
        return CELL_BYTES + SUBSCRIPT_BYTES * array.rank();
    }

    /** A comparison or a select is two jumps. */
    private static int bytes(Expr expression) {
        boolean jumps = expression instanceof Expr.Select
                || (expression instanceof Expr.Binary binary && binary.op().isComparison());
        return (expression instanceof Tap ? CELL_BYTES : jumps ? 2 * NODE_BYTES : NODE_BYTES)
                + expression.operands().stream().mapToInt(Outline::bytes).sum();
    }
}
