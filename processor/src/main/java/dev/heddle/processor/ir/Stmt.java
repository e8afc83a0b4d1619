package dev.heddle.processor.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step of a body. A failure ends the element at once. */
public sealed interface Stmt {
    /** Declares a variable. */
    record Let(Var target, Expr value) implements Stmt {}

    /** Changes a mutable variable. */
    record Assign(Var target, Expr value) implements Stmt {}

    /**
     * Declares {@code target} as a cell of an array, after the boundary rules if it is a parameter.
     *
     * @param failure null where the read cannot fail at this place
     */
    record Read(
            Var target,
            Array array,
            List<Expr> subscripts,
            @Nullable Failure failure) implements Stmt {}

    /** Declares a local array, filled with zeros. */
    record Declare(Array.Local array) implements Stmt {}

    /**
     * Changes a cell of a local array.
     *
     * @param failure null where the subscripts are known to be in range
     */
    record Write(
            Array.Local array,
            List<Expr> subscripts,
            Expr value,
            @Nullable Failure failure) implements Stmt {}

    /** Declares {@code target} as an integer quotient or remainder, and fails if the divisor is zero. */
    record Divide(Var target, BinaryOp op, Expr dividend, Expr divisor, Failure failure) implements Stmt {}

    /** Fails unless the condition holds. */
    record Check(Expr condition, Failure failure) implements Stmt {}

    /** Fails where a {@link Read} of the tap's cell would. */
    record CheckTap(Tap tap, Failure failure) implements Stmt {}

    record If(Expr condition, List<Stmt> ifTrue, List<Stmt> ifFalse) implements Stmt {}

    /** Runs its body once, unless left early. {@code return} and {@code continue} leave one of these. */
    record Block(Label label, List<Stmt> body) implements Stmt {}

    /** Repeats its body until left. */
    record Loop(Label label, List<Stmt> body) implements Stmt {}

    /** Continues after the enclosing block or loop with this label. */
    record Break(Label label) implements Stmt {}

    /** Says which Java line the statements after it come from, for readers and for native compilers' messages. */
    record Line(String file, int line) implements Stmt {}
}
