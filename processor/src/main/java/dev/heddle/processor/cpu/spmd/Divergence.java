package dev.heddle.processor.cpu.spmd;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.passes.analysis.Definitions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds each variable's {@link Shape}, and where lanes part ways. A <i>divergent region</i> is an arm of a branch whose
 * condition is not uniform, or a block that is left from within such a region. Its lanes meet again at its end.
 */
final class Divergence {
    private final Map<Var, Shape> shapes;
    private final Set<Label> divergent = new HashSet<>();

    /** How many divergent regions lie around each variable, local array and block. */
    private final Map<Object, Integer> depths = new HashMap<>();

    private boolean changed;
    private boolean branchesApart;

    /** Takes a body with {@link LoopCopies}, and the shapes of the parameters that are not uniform. */
    Divergence(Body body, Map<Var, Shape> parameters) {
        shapes = new HashMap<>(parameters);
        do {
            changed = false;
            visit(body.statements(), 0);
        } while (changed);
    }

    Shape of(Expr value) {
        if (value instanceof Var variable) {
            return shapes.getOrDefault(variable, Shape.UNIFORM);
        }
        return Shape.of(value, value.operands().stream().map(this::of).toList());
    }

    boolean isDivergent(Label block) {
        return divergent.contains(block);
    }

    /** Whether all lanes take the same way through the whole body. */
    boolean isLockstep() {
        return !branchesApart;
    }

    /** Whether lanes that are inactive at this depth will look at a variable or a local array again. */
    boolean needsMask(Object written, int depth) {
        return depth > depths.getOrDefault(written, depth);
    }

    private void visit(List<Stmt> statements, int depth) {
        for (Stmt statement : statements) {
            statement.declared().forEach(variable -> depths.put(variable, depth));
            if (statement instanceof Stmt.Let let) {
                define(let.target(), of(let.value()));
            } else if (statement instanceof Stmt.Assign assign) {
                Shape shape = of(assign.target()).or(of(assign.value()));
                define(assign.target(), needsMask(assign.target(), depth) ? shape.guessed() : shape);
            } else if (statement instanceof Stmt.Divide divide) {
                define(divide.target(), of(Definitions.unchecked(divide).value()));
            } else if (statement instanceof Stmt.Read read) {
                boolean oneCell = !(read.array() instanceof Array.Local)
                        && read.subscripts().stream()
                                .allMatch(subscript -> of(subscript).isUniform());
                define(read.target(), oneCell ? Shape.UNIFORM : Shape.VARYING);
            } else if (statement instanceof Stmt.Declare declare) {
                depths.put(declare.array(), depth);
            } else if (statement instanceof Stmt.Break leave) {
                changed |= needsMask(leave.label(), depth) && divergent.add(leave.label());
            } else {
                visitNested(statement, depth);
            }
        }
    }

    private void visitNested(Stmt statement, int depth) {
        boolean diverges = false;
        if (statement instanceof Stmt.Block block) {
            depths.put(block.label(), depth);
            diverges = isDivergent(block.label());
        } else if (statement instanceof Stmt.If branch) {
            diverges = !of(branch.condition()).isUniform();
            branchesApart |= diverges;
        }
        for (List<Stmt> nested : statement.nested()) {
            visit(nested, diverges ? depth + 1 : depth);
        }
    }

    /** A mutable variable's shape only ever loses detail, so the search ends. */
    private void define(Var variable, Shape shape) {
        Shape before = shapes.get(variable);
        Shape after = before != null && variable.isMutable() ? before.or(shape) : shape;
        shapes.put(variable, after);
        changed |= variable.isMutable() && before != null && before.kind() != after.kind();
    }
}
