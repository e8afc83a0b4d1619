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

    String call(Intrinsic function, CType of, List<String> arguments) {
        String first = arguments.get(0);
        Type type = of.type();
        return switch (function) {
            case ABS ->
                type.isFloating()
                        ? math("fabs", of, arguments)
                        : own(
                                "abs",
                                of,
                                of,
                                arguments,
                                dialect.magnitude(type, "a").orElse("a < 0 ? " + negated(of) + " : a"));
            case MIN -> own("min", of, of, arguments, extreme(of, "<", "|"));
            case MAX -> own("max", of, of, arguments, extreme(of, ">", "&"));
            case BIT_COUNT -> dialect.bitCount(type, first);
            case LEADING_ZEROS ->
                own(
                        "leading_zeros",
                        of.of(Type.INT),
                        of,
                        arguments,
                        "a == 0 ? " + 8 * type.bytes() + " : " + dialect.leadingZeros(type, "a"));
            case TRAILING_ZEROS ->
                own(
                        "trailing_zeros",
                        of.of(Type.INT),
                        of,
                        arguments,
                        dialect.bitCount(type, "~a & ((" + of.unsigned() + ")a - 1)"));
            case FROM_BITS -> reinterpret(of.of(type == Type.INT ? Type.FLOAT : Type.DOUBLE), first);
            case TO_BITS -> reinterpret(of.bits(), first);
            case IEEE_REMAINDER -> math("remainder", of, arguments);
            case POW -> own("pow", of, of, arguments, power(of));
            default -> math(function.javaName(), of, arguments);
        };
    }

    /**
     * Integer division, where the least value divided by -1 wraps and does not trap. A lane that is divided by zero gives
     * anything. Vectors divide {@code int}s as {@code double}s, which are too precise to round up to a whole number.
     */
    String divide(BinaryOp op, CType type, List<String> arguments) {
        if (type.isVector()) {
            CType exact = type.type() == Type.INT ? type.of(Type.DOUBLE) : type;
            String divisor = "(b == -1) | (b == 0) ? " + type.spread("1") + " : b";
            String quotient = "b == -1 ? " + negated(type) + " : "
                    + type.convert(exact.convert("a") + " / " + exact.convert(divisor));
            return op == BinaryOp.DIVIDE
                    ? own("divide", type, type, arguments, quotient)
                    : own(
                            "remainder",
                            type,
                            type,
                            arguments,
                            rest(type, divide(BinaryOp.DIVIDE, type, List.of("a", "b"))));
        }
        return op == BinaryOp.DIVIDE
                ? own("divide", type, type, arguments, "b == -1 ? " + negated(type) + " : a / b")
                : own("remainder", type, type, arguments, "b == -1 ? 0 : a % b");
    }

    /** The same for vectors of {@code int}s that are taken as unsigned, and a divisor that is not zero. */
    String divideUnsigned(BinaryOp op, CType type, List<String> arguments) {
        CType exact = type.of(Type.DOUBLE);
        String unsigned = "(" + type.unsigned() + ")";
        String quotient = type.convert(
                type.of(Type.LONG).convert(exact.convert(unsigned + "a") + " / " + exact.convert(unsigned + "b")));
        return op == BinaryOp.DIVIDE
                ? own("divide_unsigned", type, type, arguments, quotient)
                : own("remainder_unsigned", type, type, arguments, rest(type, quotient));
    }

    private static String rest(CType type, String quotient) {
        String unsigned = "(" + type.unsigned() + ")";
        return "(" + type.name() + ")(" + unsigned + "a - " + unsigned + quotient + " * " + unsigned + "b)";
    }

    /** A cast from floating point to {@code int} or {@code long}, which saturates and gives 0 for NaN. */
    String truncate(CType target, CType source, String value) {
        long greatest = target.type() == Type.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
        String limit = literal(Arithmetic.cast(source.type(), Const.of(greatest + 1.0)));
        return own(
                "to_" + target.type().javaName(),
                target,
                source,
                List.of(value),
                target.condition("a != a") + " ? " + target.spread("0") + " : "
                        + target.condition("a >= " + limit) + " ? "
                        + target.spread(literal(new Const(target.type(), greatest))) + " : "
                        + target.condition("a <= -" + limit) + " ? "
                        + target.spread(literal(new Const(target.type(), ~greatest))) + " : "
                        + target.convert("a"));
    }

    /**
     * A vector of {@code long}s as {@code double}s. AVX2 would take a lane at a time, so there each half of a {@code long}
     * becomes the fraction of a large power of two. Taking those off is exact, and only the sum rounds.
     */
    String toDoubles(CType source, String value) {
        CType target = source.of(Type.DOUBLE);
        String bits = "(" + source.unsigned() + ")a";
        String high = reinterpret(target, "(" + bits + " >> 32) ^ 0x4530000080000000");
        String low = reinterpret(target, "(" + bits + " & 0xffffffff) | 0x4330000000000000");
        return own(
                "to_double",
                target,
                source,
                List.of(value),
                "CONVERTS_LONG_VECTORS ? " + target.convert("a") + " : (" + high + " - (0x1p84 + 0x1p63 + 0x1p52)) + "
                        + low);
    }

    String math(String name, CType type, List<String> arguments) {
        return type.isVector()
                ? "__builtin_elementwise_" + name.replace("fabs", "abs") + "(" + String.join(", ", arguments) + ")"
                : dialect.math(name, type.type(), arguments, definitions);
    }

    private String reinterpret(CType target, String value) {
        return target.isVector() ? "(" + target.name() + ")(" + value + ")" : dialect.reinterpret(target.type(), value);
    }

    /**
     * Equal floats differ at most in the sign of zero, which their merged bits settle. The sum passes a NaN on. Vectors
     * choose both ways round, in an instruction each, and so merge a NaN's bits too.
     */
    private String extreme(CType type, String wins, String merge) {
        if (!type.type().isFloating()) {
            return "a " + wins + " b ? a : b";
        }
        if (type.isVector()) {
            String both = reinterpret(type.bits(), "a " + wins + " b ? a : b") + " " + merge + " "
                    + reinterpret(type.bits(), "b " + wins + " a ? b : a");
            return reinterpret(type, merge.equals("|") ? both : "(" + both + ") | (a != a) | (b != b)");
        }
        String merged = reinterpret(type.bits(), "a") + " " + merge + " " + reinterpret(type.bits(), "b");
        return "a " + wins + " b ? a : b " + wins + " a ? b : a == b ? " + reinterpret(type, merged) + " : a + b";
    }

    /** Unlike C's, it gives NaN for 1 to the power of NaN or infinity, and a whole power of a whole number is whole. */
    private String power(CType type) {
        String undefined = math("fabs", type, List.of("a")) + " == 1 && b - b != 0";
        String whole =
                "b >= 0 && a == " + math("rint", type, List.of("a")) + " && b == " + math("rint", type, List.of("b"));
        String power = math("pow", type, List.of("a", "b"));
        String rounded = own(
                "round_if", type, type, List.of(power, whole), "b != 0 ? " + math("rint", type, List.of("a")) + " : a");
        return undefined + " ? b - b : " + rounded;
    }

    private String own(String operation, CType result, CType type, List<String> arguments, String value) {
        String name = "java_" + operation + "_" + type.suffix();
        definitions.define(name, () -> {
            String parameters = type.name() + " a" + (arguments.size() == 1 ? "" : ", " + type.name() + " b");
            return List.of(
                    dialect.function() + result.name() + " " + name + "(" + parameters + ") { return " + value + "; }");
        });
        return name + "(" + String.join(", ", arguments) + ")";
    }

    private String literal(Const constant) {
        return Literals.of(constant, dialect.longSuffix());
    }

    private static String negated(CType type) {
        return "(" + type.name() + ")(0 - (" + type.unsigned() + ")a)";
    }
}
