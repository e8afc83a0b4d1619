package dev.heddle.processor.frontend.library;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Intrinsic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The JDK methods that are built from IR, since one definition then covers every overload of its name. */
public final class JdkMethods {
    /** Writes one call. */
    public interface Definition {
        /**
         * Gives the result, which may still need a cast to the method's return type.
         *
         * @param arguments of the parameters' own types
         * @param failures makes a failure at the call
         */
        Expr build(Builder code, List<Expr> arguments, Function<Failure.Kind, Failure> failures);
    }

    private static final Map<String, Definition> DEFINITIONS = new HashMap<>();

    /** The classes that a group of definitions belongs to. */
    static final class Owners {
        private final List<String> names;

        Owners(String... names) {
            this.names = List.of(names);
        }

        void unary(String name, UnaryOperator<Term> body) {
            define(name, terms -> body.apply(terms.get(0)));
        }

        void binary(String name, BinaryOperator<Term> body) {
            define(name, terms -> body.apply(terms.get(0), terms.get(1)));
        }

        /** For overloads such as {@code (long, int)}, whose second argument is widened to the type of the first. */
        void widening(String name, BinaryOperator<Term> body) {
            binary(name, (a, b) -> body.apply(a, b.to(a.type())));
        }

        void intrinsic(String name, Intrinsic function) {
            define(
                    name,
                    terms -> terms.get(0)
                            .call(function, terms.subList(1, terms.size()).toArray(Term[]::new)));
        }

        void intrinsics(Intrinsic... functions) {
            Stream.of(functions).forEach(function -> intrinsic(function.javaName(), function));
        }

        /** Narrow arguments arrive as {@code int}s. */
        void define(String name, Function<List<Term>, Term> body) {
            Definition definition = (code, arguments, failures) -> body.apply(arguments.stream()
                            .map(argument -> new Term(
                                    code, failures, Exprs.cast(argument.type().promoted(), argument)))
                            .toList())
                    .value();
            names.forEach(owner -> DEFINITIONS.put("java.lang." + owner + "." + name, definition));
        }
    }

    static {
        Owners math = new Owners("Math", "StrictMath");
        math.intrinsics(
                Intrinsic.ABS,
                Intrinsic.SQRT,
                Intrinsic.FLOOR,
                Intrinsic.CEIL,
                Intrinsic.RINT,
                Intrinsic.FMA,
                Intrinsic.IEEE_REMAINDER);
        new Owners("Math")
                .intrinsics(Stream.of(Intrinsic.values())
                        .filter(Intrinsic::isTranscendental)
                        .toArray(Intrinsic[]::new));
        new Owners("Math", "StrictMath", "Integer", "Long", "Float", "Double").intrinsics(Intrinsic.MIN, Intrinsic.MAX);
        new Owners("Integer", "Long", "Float", "Double").binary("sum", Term::plus);
        math.define("clamp", terms -> clamp(terms.get(0), terms.get(1), terms.get(2)));
        BitMethods.define();
        IntegerArithmetic.define(math);
        FloatMethods.define(math);
    }

    private JdkMethods() {}

    /** {@code owner} is a qualified class name. */
    public static Optional<Definition> find(String owner, String name) {
        return Optional.ofNullable(DEFINITIONS.get(owner + "." + name));
    }

    private static Term clamp(Term value, Term low, Term high) {
        Term ordered = low.type().isFloating()
                ? FloatMethods.compare(low, high).below(1).and(high.is(high))
                : high.below(low).not();
        return value.clamp(low.to(value.type()), high.to(value.type())).unless(Failure.Kind.ILLEGAL_ARGUMENT, ordered);
    }
}
