package dev.heddle.processor.frontend.syntax;

import dev.heddle.processor.frontend.function.Operators;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values that are known before anything is inlined: Java's constant expressions, and tests for {@code null}. */
final class Known {
    private Known() {}

    /** A literal, or the value of one of Java's constant variables. */
    static Optional<Const> constant(@Nullable Object value) {
        if (value instanceof Boolean flag) {
            return Optional.of(Const.of(flag));
        } else if (value instanceof Character character) {
            return Optional.of(new Const(Type.CHAR, character));
        } else if (value instanceof Float number) {
            return Optional.of(Const.of(number.floatValue()));
        } else if (value instanceof Double number) {
            return Optional.of(Const.of(number.doubleValue()));
        } else if (value instanceof Number number) {
            Type type = value instanceof Long
                    ? Type.LONG
                    : value instanceof Integer ? Type.INT : value instanceof Short ? Type.SHORT : Type.BYTE;
            return Optional.of(new Const(type, number.longValue()));
        }
        return Optional.empty();
    }

    /** Evaluates the operand, which is never null. */
    static Term nullTest(Term operand, boolean outcome) {
        return new Term.Sequence(List.of(operand, new Term.Literal(Const.of(outcome))));
    }

    /** The value, if javac knows it too. */
    static Optional<Const> toJavac(Term term) {
        return value(term, false);
    }

    /** The outcome of a condition that tests for null decide. */
    static Optional<Boolean> byNullTests(Term condition) {
        return value(condition, true)
                .filter(known -> toJavac(condition).isEmpty())
                .map(Const::asBoolean);
    }

    private static Optional<Const> value(Term term, boolean nullTests) {
        if (term instanceof Term.Literal literal) {
            return Optional.of(literal.value());
        } else if (term instanceof Term.Folded folded) {
            return Optional.of(folded.value());
        } else if (term instanceof Term.Cast cast) {
            return value(cast.operand(), nullTests).map(known -> (Const) Operators.cast(cast.type(), known));
        } else if (term instanceof Term.Unary unary) {
            return value(unary.operand(), nullTests).map(known -> (Const) Operators.unary(unary.op(), known));
        } else if (term instanceof Term.Binary binary) {
            return value(binary.left(), nullTests)
                    .flatMap(left ->
                            value(binary.right(), nullTests).map(right -> Operators.binary(binary.op(), left, right)))
                    .filter(operation -> !Operators.mayFail(operation))
                    .map(operation -> (Const) Folding.fold(operation));
        } else if (term instanceof Term.Logical logical) {
            Optional<Const> left = value(logical.left(), nullTests);
            Optional<Const> right = value(logical.right(), nullTests);
            Optional<Const> decisive = Optional.of(Const.of(!logical.and()));
            return left.equals(decisive)
                    ? left
                    : left.isPresent() || (nullTests && right.equals(decisive)) ? right : left;
        } else if (term instanceof Term.Choice choice) {
            return value(choice.condition(), nullTests)
                    .flatMap(known -> value(choice.ifTrue(), nullTests)
                            .flatMap(ifTrue -> value(choice.ifFalse(), nullTests)
                                    .map(ifFalse -> known.asBoolean() ? ifTrue : ifFalse)));
        } else if (nullTests
                && term instanceof Term.Sequence sequence
                && !sequence.terms().isEmpty()) {
            return value(sequence.terms().get(sequence.terms().size() - 1), true);
        }
        return Optional.empty();
    }
}
