package dev.heddle.processor.frontend.library;

import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.function.Function;
import java.util.stream.Stream;

/** A number under construction. Each operation is bound to a variable, so that a term may be used many times. */
final class Term {
    private final Builder code;
    private final Function<Failure.Kind, Failure> failures;
    private final Expr value;

    Term(Builder code, Function<Failure.Kind, Failure> failures, Expr value) {
        this.code = code;
        this.failures = failures;
        this.value = code.share("", value);
    }

    Expr value() {
        return value;
    }

    Type type() {
        return value.type();
    }

    /** The width of its type in bits. */
    int size() {
        return Byte.SIZE * type().bytes();
    }

    Builder code() {
        return code;
    }

    Term of(Expr other) {
        return new Term(code, failures, other);
    }

    /** A constant of this term's type. */
    Term constant(long number) {
        return of(Exprs.like(value, number));
    }

    /** A floating constant of this term's type. */
    Term real(double number) {
        return of(Arithmetic.cast(type(), Const.of(number)));
    }

    /** The least value of this term's integer type. */
    Term least() {
        return constant(1L << (size() - 1));
    }

    Term to(Type type) {
        return of(Exprs.cast(type, value));
    }

    private Term apply(BinaryOp op, Term other) {
        return of(Exprs.binary(op, value, other.value));
    }

    Term plus(Term other) {
        return apply(BinaryOp.ADD, other);
    }

    Term plus(long number) {
        return plus(constant(number));
    }

    Term minus(Term other) {
        return apply(BinaryOp.SUBTRACT, other);
    }

    Term times(Term other) {
        return apply(BinaryOp.MULTIPLY, other);
    }

    Term over(Term divisor) {
        return divide(BinaryOp.DIVIDE, divisor);
    }

    Term remainder(Term divisor) {
        return divide(BinaryOp.REMAINDER, divisor);
    }

    private Term divide(BinaryOp op, Term divisor) {
        if (divisor.value instanceof Const known && known.bits() != 0) {
            return apply(op, divisor);
        }
        Var result = Var.value("", type());
        code.add(new Stmt.Divide(result, op, value, divisor.value, failures.apply(Failure.Kind.DIVISION_BY_ZERO)));
        return of(result);
    }

    Term and(Term other) {
        return apply(BinaryOp.AND, other);
    }

    Term and(long mask) {
        return and(constant(mask));
    }

    Term or(Term other) {
        return apply(BinaryOp.OR, other);
    }

    Term xor(Term other) {
        return apply(BinaryOp.XOR, other);
    }

    Term not() {
        return of(Exprs.not(value));
    }

    Term negate() {
        return of(Exprs.negate(value));
    }

    Term shiftLeft(Term count) {
        return apply(BinaryOp.SHIFT_LEFT, count);
    }

    Term shiftLeft(int count) {
        return shiftLeft(of(Const.of(count)));
    }

    Term shiftRight(int count) {
        return apply(BinaryOp.SHIFT_RIGHT, of(Const.of(count)));
    }

    Term shiftRightUnsigned(Term count) {
        return apply(BinaryOp.SHIFT_RIGHT_UNSIGNED, count);
    }

    Term shiftRightUnsigned(int count) {
        return shiftRightUnsigned(of(Const.of(count)));
    }

    Term is(Term other) {
        return apply(BinaryOp.EQUAL, other);
    }

    Term is(long number) {
        return is(constant(number));
    }

    Term isNot(Term other) {
        return apply(BinaryOp.NOT_EQUAL, other);
    }

    Term isNot(long number) {
        return isNot(constant(number));
    }

    Term below(Term other) {
        return apply(BinaryOp.LESS, other);
    }

    Term below(long number) {
        return below(constant(number));
    }

    Term atLeast(long number) {
        return apply(BinaryOp.GREATER_OR_EQUAL, constant(number));
    }

    Term above(long number) {
        return constant(number).below(this);
    }

    /** Of a boolean term. */
    Term choose(Term ifTrue, Term ifFalse) {
        return of(Exprs.select(value, ifTrue.value, ifFalse.value));
    }

    Term call(Intrinsic function, Term... others) {
        return of(Exprs.call(
                function,
                Stream.concat(Stream.of(this), Stream.of(others))
                        .map(Term::value)
                        .toArray(Expr[]::new)));
    }

    Term clamp(Term low, Term high) {
        return call(Intrinsic.MAX, low).call(Intrinsic.MIN, high);
    }

    /** This term, in an element that fails unless the condition holds. */
    Term unless(Failure.Kind failure, Term holds) {
        if (!holds.value.equals(Const.TRUE)) {
            code.add(new Stmt.Check(holds.value, failures.apply(failure)));
        }
        return this;
    }

    /** This term, where the condition holds; elsewhere the element fails with an overflow. */
    Term exactIf(Term holds) {
        return unless(Failure.Kind.OVERFLOW, holds);
    }
}
