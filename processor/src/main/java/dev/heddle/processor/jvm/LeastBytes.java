package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A lower bound on the bytecode of a body in one method. Writing the class finds the true size, but takes time that grows with the
 * product of a method's branches and locals.
 */
final class LeastBytes {
    /** A load or store of a later local takes the prefix {@code wide}. */
    private static final int NARROW_LOCALS = 256;

    private static final int WIDE_ACCESS = 4;
    private static final int JUMP_OR_CALL = 3;

    /** To make a boolean of the divisor, and pass it with a site. */
    private static final int DIVISOR_CHECK = 13;

    /** To pass the array and a site. */
    private static final int GRID_READ = JUMP_OR_CALL + 2;

    private final Set<Var> wide = new HashSet<>();
    private int bytes;

    private LeastBytes() {}

    static int of(Body body) {
        LeastBytes count = new LeastBytes();
        count.statements(body.statements(), 0);
        body.results().forEach(count::expression);
        return count.bytes;
    }

    private void statements(List<Stmt> statements, int localsAround) {
        int locals = localsAround;
        for (Stmt statement : statements) {
            statement.operands().forEach(this::expression);
            for (Var declared : statement.declared()) {
                if (locals++ >= NARROW_LOCALS) {
                    wide.add(declared);
                }
                expression(declared);
            }
            if (statement instanceof Stmt.Assign assign) {
                expression(assign.target());
            } else if (statement instanceof Stmt.Divide) {
                bytes += DIVISOR_CHECK;
            } else if (statement instanceof Stmt.Read read && read.array() instanceof Array.Parameter) {
                bytes += GRID_READ;
            } else if (statement instanceof Stmt.If || statement.failure() != null) {
                bytes += JUMP_OR_CALL;
            }
            for (List<Stmt> nested : statement.nested()) {
                statements(nested, locals);
            }
        }
    }

    private static boolean hasOwnOpcode(Const constant) {
        double value = constant.type().isFloating() ? Arithmetic.number(constant) : (double) constant.bits();
        return value >= -1 && value <= 5;
    }

    private void expression(Expr expression) {
        if (expression instanceof Expr.Call || expression instanceof Expr.Select) {
            bytes += JUMP_OR_CALL;
        } else if (expression instanceof Const constant) {
            bytes += hasOwnOpcode(constant) ? 1 : 2;
        } else if (!(expression instanceof Expr.Cast)) {
            bytes += expression instanceof Var variable && wide.contains(variable) ? WIDE_ACCESS : 1;
        }
        expression.operands().forEach(this::expression);
    }
}
