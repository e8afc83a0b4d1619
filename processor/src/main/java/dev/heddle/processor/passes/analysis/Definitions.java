package dev.heddle.processor.passes.analysis;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.HashMap;
import java.util.Map;

/** The operation that made each immutable variable, for looking through one operand at those behind it. */
public final class Definitions {
    private final Map<Expr, Expr> operations = new HashMap<>();

    public static Definitions in(Body body) {
        Definitions definitions = new Definitions();
        Walk.all(Stmt.Let.class, body.statements()).forEach(definitions::add);
        Walk.all(Stmt.Divide.class, body.statements()).forEach(divide -> definitions.add(unchecked(divide)));
        return definitions;
    }

    /** What the division does once it has not failed. */
    public static Stmt.Let unchecked(Stmt.Divide divide) {
        return new Stmt.Let(divide.target(), new Expr.Binary(divide.op(), divide.dividend(), divide.divisor()));
    }

    /** Takes a statement in normal form. A copy of a mutable variable says nothing that stays true. */
    public void add(Stmt.Let let) {
        if (!let.target().isMutable() && !(let.value() instanceof Var source && source.isMutable())) {
            operations.put(let.target(), let.value());
        }
    }

    /** The operation that made the operand, or the operand itself if none is known. */
    public Expr of(Expr operand) {
        return operand instanceof Var ? operations.getOrDefault(operand, operand) : operand;
    }

    /** The integer operand as something plus a constant, which may be zero. */
    public Offset offset(Expr operand) {
        return Offset.of(of(operand)).orElse(new Offset(operand, 0));
    }
}
