package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Lowers {@code if}, {@code &&}, {@code ||} and {@code ?:}. An operand without effects needs no branch. */
final class Branches {
    private final Frame frame;
    private final Emitter out;

    Branches(Frame frame) {
        this.frame = frame;
        out = frame.out;
    }

    void branch(Term.If term) {
        Expr condition = frame.scalar(term.condition(), Type.BOOLEAN);
        List<Stmt> ifTrue = checked(condition, out.capture(() -> frame.lower(term.ifTrue())));
        List<Stmt> ifFalse = checked(Exprs.not(condition), out.capture(() -> frame.lower(term.ifFalse())));
        if (!ifTrue.isEmpty() || !ifFalse.isEmpty()) {
            out.add(new Stmt.If(condition, ifTrue, ifFalse));
        }
    }

    /** A branch that only throws becomes a check, which the passes can prove. Gives what is left of the branch. */
    private List<Stmt> checked(Expr taken, List<Stmt> branch) {
        if (branch.size() == 2
                && branch.get(0) instanceof Stmt.Line
                && branch.get(1) instanceof Stmt.Check check
                && check.operands().equals(List.of(Const.FALSE))) {
            out.check(Exprs.not(taken), check.failure());
            return List.of();
        }
        return branch;
    }

    Expr logical(Term.Logical term) {
        Expr left = frame.scalar(term.left(), Type.BOOLEAN);
        Emitter.Sequence effects = out.nested();
        Expr right = out.valueIn(effects, () -> frame.scalar(term.right(), Type.BOOLEAN));
        if (effects.isEmpty()) {
            return term.and() ? Exprs.and(left, right) : Exprs.or(left, right);
        }
        Var result = out.mutable("", Const.of(!term.and()));
        List<Stmt> undecided = out.writeIn(effects, () -> out.assign(result, right));
        out.add(new Stmt.If(term.and() ? left : Exprs.not(left), undecided, List.of()));
        return result;
    }

    /** Takes how to lower each arm. */
    Value choice(Term.Choice term, Function<Term, Value> arms) {
        Expr condition = frame.scalar(term.condition(), Type.BOOLEAN);
        if (condition instanceof Const known) {
            return arms.apply(known.asBoolean() ? term.ifTrue() : term.ifFalse());
        }
        Emitter.Sequence ifTrue = out.nested();
        Emitter.Sequence ifFalse = out.nested();
        List<Value> sides = StackedTables.of(
                out.valueIn(ifTrue, () -> arms.apply(term.ifTrue())),
                out.valueIn(ifFalse, () -> arms.apply(term.ifFalse())));
        Value first = sides.get(0);
        Value second = sides.get(1);
        if (ifTrue.isEmpty() && ifFalse.isEmpty() && first.zero().equals(second.zero())) {
            Expr shared = first.leaves().size() > 1 ? out.share(condition) : condition;
            Iterator<Expr> others = second.leaves().iterator();
            return first.map(leaf -> out.shallow(Exprs.select(shared, leaf, others.next())));
        }
        Slot result = new Slot(out, "");
        out.add(new Stmt.If(
                condition,
                out.writeIn(ifTrue, () -> result.store(first, term.site())),
                out.writeIn(ifFalse, () -> result.store(second, term.site()))));
        return result.load();
    }
}
