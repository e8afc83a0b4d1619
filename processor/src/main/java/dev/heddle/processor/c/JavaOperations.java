package dev.heddle.processor.c;

import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** The operations that Java defines otherwise than C, each as a one-line function that a file gets if it uses it. */
final class JavaOperations {
    private final Dialect dialect;
    private final Definitions definitions;

    JavaOperations(Dialect dialect, Definitions definitions) {
        this.dialect = dialect;
        this.definitions = definitions;
    }

    String call(Intrinsic function, Type type, List<String> arguments) {
        String first = arguments.get(0);
        return switch (function) {
            case ABS ->
                type.isFloating()
                        ? math("fabs", type, arguments)
                        : own(
                                "abs",
                                type,
                                type,
                                arguments,
                                dialect.magnitude(type, "a").orElse("a < 0 ? " + negated(type) + " : a"));
            case MIN -> own("min", type, type, arguments, extreme(type, "<", "|"));
            case MAX -> own("max", type, type, arguments, extreme(type, ">", "&"));
            case BIT_COUNT -> dialect.bitCount(type, first);
            case LEADING_ZEROS ->
                own(
                        "leading_zeros",
                        Type.INT,
                        type,
                        arguments,
                        "a == 0 ? " + 8 * type.bytes() + " : " + dialect.leadingZeros(type, "a"));
            case TRAILING_ZEROS ->
                own(
                        "trailing_zeros",
                        Type.INT,
                        type,
                        arguments,
                        dialect.bitCount(type, "~a & ((" + Types.unsigned(type) + ")a - 1)"));
            case FROM_BITS -> dialect.reinterpret(type == Type.INT ? Type.FLOAT : Type.DOUBLE, first);
            case TO_BITS -> dialect.reinterpret(bits(type), first);
            case IEEE_REMAINDER -> math("remainder", type, arguments);
            case POW -> own("pow", type, type, arguments, power(type));
            default -> math(function.javaName(), type, arguments);
        };
    }

    /** Integer division, where the least value divided by -1 wraps and does not trap. */
    String divide(BinaryOp op, Type type, List<String> arguments) {
        return op == BinaryOp.DIVIDE
                ? own("divide", type, type, arguments, "b == -1 ? " + negated(type) + " : a / b")
                : own("remainder", type, type, arguments, "b == -1 ? 0 : a % b");
    }

    /** A cast from floating point to {@code int} or {@code long}, which saturates and gives 0 for NaN. */
    String truncate(Type target, Type source, String value) {
        long greatest = target == Type.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
        String limit = literal(Arithmetic.cast(source, Const.of(greatest + 1.0)));
        return own(
                "to_" + target.javaName(),
                target,
                source,
                List.of(value),
                "a != a ? 0 : a >= " + limit + " ? " + literal(new Const(target, greatest)) + " : a <= -" + limit
                        + " ? " + literal(new Const(target, ~greatest)) + " : (" + Types.name(target) + ")a");
    }

    String math(String name, Type type, List<String> arguments) {
        return dialect.math(name, type, arguments, definitions);
    }

    /** Equal floats differ at most in the sign of zero, which their merged bits settle. The sum passes a NaN on. */
    private String extreme(Type type, String wins, String merge) {
        if (!type.isFloating()) {
            return "a " + wins + " b ? a : b";
        }
        String merged = dialect.reinterpret(bits(type), "a") + " " + merge + " " + dialect.reinterpret(bits(type), "b");
        return "a " + wins + " b ? a : b " + wins + " a ? b : a == b ? " + dialect.reinterpret(type, merged)
                + " : a + b";
    }

    /** Unlike C's, it gives NaN for 1 to the power of NaN or infinity, and a whole power of a whole number is whole. */
    private String power(Type type) {
        String undefined = math("fabs", type, List.of("a")) + " == 1 && b - b != 0";
        String whole =
                "b >= 0 && a == " + math("rint", type, List.of("a")) + " && b == " + math("rint", type, List.of("b"));
        String power = math("pow", type, List.of("a", "b"));
        String rounded = own(
                "round_if", type, type, List.of(power, whole), "b != 0 ? " + math("rint", type, List.of("a")) + " : a");
        return undefined + " ? b - b : " + rounded;
    }

    private String own(String operation, Type result, Type type, List<String> arguments, String value) {
        String name = "java_" + operation + "_" + type.javaName();
        String parameters = Types.name(type) + " a" + (arguments.size() == 1 ? "" : ", " + Types.name(type) + " b");
        definitions.define(
                name,
                () -> List.of(dialect.function() + Types.name(result) + " " + name + "(" + parameters + ") { return "
                        + value + "; }"));
        return name + "(" + String.join(", ", arguments) + ")";
    }

    private String literal(Const constant) {
        return Literals.of(constant, dialect.longSuffix());
    }

    private static String negated(Type type) {
        return "(" + Types.name(type) + ")(0 - (" + Types.unsigned(type) + ")a)";
    }

    private static Type bits(Type type) {
        return type == Type.FLOAT ? Type.INT : Type.LONG;
    }
}
