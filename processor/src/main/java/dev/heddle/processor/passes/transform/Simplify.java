package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Copier;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.analysis.Jumps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Runs what can be run at compile time, and writes the rest in normal form: constants and copies are propagated, decided
 * branches vanish, and each value is computed once.
 *
 * <p>Unrolling is the same walk. A loop's body is run turn by turn until it is left, so the form of the loop does not
 * matter. The attempt is dropped when the budget ends, or after a turn whose exits all depend on the data.
 *
 * <p>The methods that take a statement say whether control can reach its end.
 */
public final class Simplify {
    private record Cell(Array array, List<Expr> subscripts) {}

    private final Values values;
    private final UnrollBudget budget;
    /** From the old body's names to the new one's. */
    private final Copier renaming = new Copier();

    private final Map<Array, Array.Local> arrays = new HashMap<>();
    private final Map<Label, Exit> open = new HashMap<>();
    /** The labels of the breaks that constants have ruled out in this turn of the loop being unrolled. */
    private Set<Label> ruledOut = new HashSet<>();

    private int attempts;

    private Simplify(boolean fastMath, UnrollBudget budget) {
        this.values = new Values(fastMath);
        this.budget = budget;
    }

    public static Body run(Body body, boolean fastMath, UnrollBudget budget) {
        Simplify pass = new Simplify(fastMath, budget);
        List<Stmt> out = new ArrayList<>();
        List<Expr> results = pass.statements(body.statements(), out)
                ? pass.operands(body.results(), out)
                : body.results().stream()
                        .<Expr>map(result -> Const.zero(result.type()))
                        .toList();
        return new Body(out, results);
    }

    private Expr operand(String name, Expr expression, List<Stmt> out) {
        return values.operand(name, renaming.expression(expression), out);
    }

    private List<Expr> operands(List<Expr> expressions, List<Stmt> out) {
        return values.operands(renaming.expressions(expressions), out);
    }

    private boolean statements(List<Stmt> statements, List<Stmt> out) {
        for (Stmt statement : statements) {
            if (!statement(statement, out)) {
                return false;
            }
        }
        return true;
    }

    private boolean statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.If branch) {
            return branch(branch, out);
        } else if (statement instanceof Stmt.Block block) {
            Exit exit = new Exit(block.label());
            return exit.close(exit.run(block.body()), out);
        } else if (statement instanceof Stmt.Loop loop) {
            return loop(loop, out);
        } else if (statement instanceof Stmt.Break leave) {
            Exit exit = Objects.requireNonNull(open.get(leave.label()));
            exit.breaks++;
            out.add(new Stmt.Break(exit.label));
            return false;
        }
        straight(statement, out);
        return true;
    }

    private void straight(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.Let let) {
            declare(let.target(), operand(let.target().name(), let.value(), out), out);
        } else if (statement instanceof Stmt.Assign assign) {
            Var target = (Var) renaming.expression(assign.target());
            Expr value = operand(target.name(), assign.value(), out);
            values.assign(target, value);
            out.add(new Stmt.Assign(target, value));
        } else if (statement instanceof Stmt.Read read) {
            declare(read.target(), read(read, out), out);
        } else if (statement instanceof Stmt.Divide divide) {
            declare(divide.target(), divide(divide, out), out);
        } else if (statement instanceof Stmt.Declare declare) {
            Array.Local twin = declare.array().twin();
            arrays.put(declare.array(), twin);
            values.emit(new Stmt.Declare(twin), out);
        } else if (statement instanceof Stmt.Write write) {
            List<Expr> subscripts = operands(write.subscripts(), out);
            Expr value = operand("", write.value(), out);
            Array.Local array = Objects.requireNonNull(arrays.get(write.array()));
            values.emit(new Stmt.Write(array, subscripts, value, write.failure()), out);
        } else if (statement instanceof Stmt.Check check) {
            Expr condition = operand("", check.condition(), out);
            if (!condition.equals(Const.TRUE)) {
                values.emit(new Stmt.Check(condition, operands(check.bound(), out), check.failure()), out);
            }
        } else {
            out.add(statement);
        }
    }

    private void declare(Var variable, Expr operand, List<Stmt> out) {
        if (variable.isMutable()) {
            Var twin = variable.twin();
            renaming.bind(variable, twin);
            values.assign(twin, operand);
            out.add(new Stmt.Let(twin, operand));
        } else {
            renaming.bind(variable, operand);
        }
    }

    private Expr read(Stmt.Read read, List<Stmt> out) {
        List<Expr> subscripts = operands(read.subscripts(), out);
        if (read.array() instanceof Array.Table table) {
            OptionalInt position = table.position(subscripts);
            if (position.isPresent()) {
                return table.values().get(position.getAsInt());
            }
        }
        Var target = Var.value(read.target().name(), read.target().type());
        Array.Local local = arrays.get(read.array());
        if (local != null) {
            values.emit(new Stmt.Read(target, local, subscripts, read.failure()), out);
            return target;
        }
        return values.once(
                new Cell(read.array(), subscripts),
                new Stmt.Read(target, read.array(), subscripts, read.failure()),
                out);
    }

    private Expr divide(Stmt.Divide divide, List<Stmt> out) {
        List<Expr> operands = operands(divide.operands(), out);
        Expr.Binary operation = new Expr.Binary(divide.op(), operands.get(0), operands.get(1));
        String name = divide.target().name();
        if (operation.right() instanceof Const divisor && divisor.bits() != 0) {
            return values.operand(name, operation, out);
        }
        Var target = Var.value(name, operation.type());
        return values.once(operation, divide.rebuilt(List.of(target), operands, List.of()), out);
    }

    /** An arm that leaves comes first, so that the other can go on in the enclosing list with all that is known. */
    private boolean branch(Stmt.If branch, List<Stmt> out) {
        boolean swap = Jumps.alwaysLeave(branch.ifFalse())
                ? !Jumps.alwaysLeave(branch.ifTrue())
                : branch.ifTrue().isEmpty();
        Expr condition = operand("", swap ? Exprs.not(branch.condition()) : branch.condition(), out);
        List<Stmt> first = swap ? branch.ifFalse() : branch.ifTrue();
        List<Stmt> second = swap ? branch.ifTrue() : branch.ifFalse();
        if (condition instanceof Const decided) {
            Walk.all(Stmt.Break.class, decided.asBoolean() ? second : first)
                    .forEach(leave -> ruledOut.add(leave.label()));
            return statements(decided.asBoolean() ? first : second, out);
        }
        Values.Mark before = values.mark();
        List<Stmt> ifTrue = new ArrayList<>();
        boolean goesOn = statements(first, ifTrue);
        values.revert(before);
        if (!goesOn) {
            values.emit(new Stmt.If(condition, ifTrue, List.of()), out);
            return statements(second, out);
        }
        List<Stmt> ifFalse = new ArrayList<>();
        statements(second, ifFalse);
        values.join(before);
        values.emit(new Stmt.If(condition, ifTrue, ifFalse), out);
        return true;
    }

    private boolean loop(Stmt.Loop loop, List<Stmt> out) {
        if (budget.allowsTrying(loop)) {
            Values.Mark before = values.mark();
            int sizeBefore = values.operations();
            Exit exit = new Exit(loop.label());
            attempts++;
            boolean unrolled = unroll(loop, exit, sizeBefore);
            attempts--;
            if (unrolled) {
                return exit.close(false, out);
            }
            budget.refuse(loop);
            values.revert(before);
            values.discard(values.operations() - sizeBefore);
        }
        for (Stmt.Assign assign : Walk.all(Stmt.Assign.class, loop.body())) {
            values.forget((Var) renaming.expression(assign.target()));
        }
        Values.Mark start = values.mark();
        Exit exit = new Exit(loop.label());
        List<Stmt> body = new ArrayList<>();
        statements(loop.body(), body);
        open.remove(loop.label());
        values.join(start);
        values.emit(new Stmt.Loop(exit.label, body), out);
        return exit.breaks > 0;
    }

    private boolean unroll(Stmt.Loop loop, Exit exit, int sizeBefore) {
        int statements = Walk.size(loop.body()) + 1;
        Set<Label> outer = ruledOut;
        try {
            for (int turn = 0; ; turn++) {
                // The kernel's size is the outermost loop's concern: if that stays rolled, those inside may fit.
                if (!budget.allowsTurn(statements, turn, values.operations() - sizeBefore, exit.breaks > 0)
                        || (attempts == 1 && !budget.allowsKernel(values.operations()))) {
                    return false;
                }
                ruledOut = new HashSet<>();
                int breaksBefore = openBreaks();
                boolean repeats = exit.run(loop.body());
                outer.addAll(ruledOut);
                if (!repeats) {
                    return true;
                } else if (openBreaks() > breaksBefore && ruledOut.stream().noneMatch(open::containsKey)) {
                    return false;
                }
            }
        } finally {
            ruledOut = outer;
        }
    }

    private int openBreaks() {
        return open.values().stream().mapToInt(exit -> exit.breaks).sum();
    }

    /** A block being written. It starts as late as it can, at the statement that holds its first break. */
    private final class Exit {
        private final Label original;
        private final Label label;
        private final List<Stmt> before = new ArrayList<>();
        private final List<Stmt> inside = new ArrayList<>();
        private Values.Mark start = values.mark();
        private int breaks;

        Exit(Label original) {
            this.original = original;
            this.label = new Label(original.name());
            open.put(original, this);
        }

        boolean run(List<Stmt> statements) {
            for (Stmt statement : statements) {
                if (breaks == 0) {
                    before.addAll(inside);
                    inside.clear();
                    start = values.mark();
                }
                if (!statement(statement, inside)) {
                    return false;
                }
            }
            return true;
        }

        boolean close(boolean reachesEnd, List<Stmt> out) {
            open.remove(original);
            boolean left = breaks > 0;
            if (left && inside.get(inside.size() - 1).equals(new Stmt.Break(label))) {
                inside.remove(inside.size() - 1);
                breaks--;
            }
            out.addAll(before);
            if (breaks == 0) {
                out.addAll(inside);
            } else {
                values.join(start);
                out.add(new Stmt.Block(label, inside));
            }
            return reachesEnd || left;
        }
    }
}
