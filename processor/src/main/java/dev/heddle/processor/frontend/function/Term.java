package dev.heddle.processor.frontend.function;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import java.util.List;
import java.util.stream.Stream;

/**
 * A node of the function IR. Terms run in Java's order, and some give a value: a primitive, a record, an array or a
 * closure. An enum constant is its ordinal. Values carry their own shape, so no term names a class as a type.
 */
public sealed interface Term {
    /** Does nothing, and gives no value. */
    static Term nothing() {
        return new Sequence(List.of());
    }

    static Term of(int value) {
        return new Literal(Const.of(value));
    }

    /** These terms in turn, without needless nesting. */
    static Term sequence(List<Term> terms) {
        List<Term> flat = terms.stream()
                .flatMap(term -> term instanceof Sequence inner ? inner.terms().stream() : Stream.of(term))
                .toList();
        return flat.size() == 1 ? flat.get(0) : new Sequence(flat);
    }

    static Term sequence(Term... terms) {
        return sequence(List.of(terms));
    }

    /** Whether its value is outside the language. */
    default boolean isRefused() {
        return this == Refused.TERM
                || (this instanceof Sequence sequence
                        && !sequence.terms().isEmpty()
                        && sequence.terms().get(sequence.terms().size() - 1) == Refused.TERM);
    }

    /** Whether what follows this term is plainly never reached. */
    default boolean endsInJump() {
        if (this instanceof Sequence sequence) {
            List<Term> terms = sequence.terms();
            return !terms.isEmpty() && terms.get(terms.size() - 1).endsInJump();
        }
        return this instanceof Statement statement
                ? statement.body().endsInJump()
                : this instanceof Break || this instanceof Throw;
    }

    record Literal(Const value) implements Term {}

    /** A constant variable of Java, whose value javac has copied here. The reference serves to find stale kernels. */
    record Folded(Reference constant, Const value) implements Term {}

    /** A mutable variable is read when the value is used, so it must not be assigned in between. */
    record Get(Local variable) implements Term {}

    /** Declares a variable. An array or a closure that is assigned later starts as {@link #nothing}. */
    record Let(Local variable, Term value) implements Term {}

    record Assign(Local variable, Term value, Site site) implements Term {}

    /** Applies Java's numeric promotion first, as {@link Binary} does. */
    record Unary(UnaryOp op, Term operand) implements Term {}

    record Binary(BinaryOp op, Term left, Term right, Site site) implements Term {}

    /** {@code &&}, or else {@code ||}. */
    record Logical(boolean and, Term left, Term right) implements Term {}

    record Cast(Type type, Term operand) implements Term {}

    /** {@code ?:}. Only the chosen side counts if the condition turns out constant. */
    record Choice(Term condition, Term ifTrue, Term ifFalse, Site site) implements Term {}

    record If(Term condition, Term ifTrue, Term ifFalse) implements Term {}

    /** Gives the value of its last term. It is no scope. */
    record Sequence(List<Term> terms) implements Term {}

    /** Says which line the code comes from, and gives the body's value. */
    record Statement(Site site, Term body) implements Term {}

    record Block(Label label, Term body) implements Term {}

    /** Repeats its body until left. */
    record Loop(Label label, Term body) implements Term {}

    record Break(Label label) implements Term {}

    record Throw(Failure.Kind kind, String message, Site site) implements Term {}

    /** A cell or a row. */
    record Element(Term array, Term index, Site site) implements Term {}

    record Store(Term array, Term index, Term value, Site site) implements Term {}

    record Length(Term array) implements Term {}

    /** An array of zeros, whose extents must turn out constant. */
    record NewArray(String name, Type cell, List<Extent> extents, Site site) implements Term {}

    record Extent(Term size, Site site) {}

    /**
     * An array of listed values.
     *
     * @param zero a value of the cells' type, since there may be no cell
     * @param cells in row-major order
     */
    record ArrayOf(String name, Term zero, List<Integer> shape, List<Term> cells, Site site) implements Term {}

    record Clone(Term array, Site site) implements Term {}

    /** A record, or the fields of an enum constant. */
    record Struct(List<String> names, List<Term> parts) implements Term {}

    record Field(Term struct, String name, Site site) implements Term {}

    /** The receiver of an instance method is its first argument. */
    record Call(Reference callee, List<Term> arguments, Site site) implements Term {}

    /** The result of a member without parameters, which is computed at compile time. */
    record Constant(Reference member, Site site) implements Term {}

    /** A function with its first arguments. */
    record Closure(Function function, List<Term> captured) implements Term {}

    record Apply(Term closure, List<Term> arguments, Site site) implements Term {}

    /** Stands for code outside the language. A function that has one is stored as its refusal alone. */
    enum Refused implements Term {
        TERM
    }
}
