package dev.heddle.processor.ir;

import java.util.List;

/** The IR's operations on constants, done by the JVM that defines them. */
public final class Arithmetic {
    private Arithmetic() {}

    /** The value of the expression's operation on these operands. */
    public static Const apply(Expr operation, List<Const> operands) {
        if (operation instanceof Expr.Binary binary) {
            return binary(binary.op(), operands.get(0), operands.get(1));
        } else if (operation instanceof Expr.Unary unary) {
            return unary(unary.op(), operands.get(0));
        } else if (operation instanceof Expr.Cast cast) {
            return cast(cast.type(), operands.get(0));
        } else if (operation instanceof Expr.Select) {
            return operands.get(operands.get(0).asBoolean() ? 1 : 2);
        } else if (operation instanceof Expr.Call call) {
            return operands.get(0).type().isFloating()
                    ? floatingCall(call.function(), operands)
                    : integerCall(call.function(), operands);
        }
        throw new IllegalArgumentException(operation + " has no value at compile time");
    }

    public static Const cast(Type type, Const value) {
        if (value.type().isFloating()) {
            double number = number(value);
            return type.isFloating()
                    ? floating(type, number)
                    : integer(type, type == Type.LONG ? (long) number : (int) number);
        }
        return switch (type) {
            case FLOAT -> Const.of((float) value.bits());
            case DOUBLE -> Const.of((double) value.bits());
            default -> integer(type, value.bits());
        };
    }

    /** A float's or a double's value. */
    public static double number(Const value) {
        return value.type() == Type.FLOAT ? value.asFloat() : value.asDouble();
    }

    private static Const unary(UnaryOp op, Const operand) {
        Type type = operand.type();
        if (type.isFloating()) {
            return floating(type, -number(operand));
        }
        return integer(type, op == UnaryOp.NEGATE ? -operand.bits() : ~operand.bits());
    }

    /** Throws {@link ArithmeticException} on an integer division by zero. */
    public static Const binary(BinaryOp op, Const left, Const right) {
        Type type = left.type();
        if (type.isFloating()) {
            return floatingBinary(op, type, number(left), number(right));
        }
        long a = left.bits();
        long b = right.bits();
        int count = (int) b & (8 * type.bytes() - 1);
        return switch (op) {
            case ADD -> integer(type, a + b);
            case SUBTRACT -> integer(type, a - b);
            case MULTIPLY -> integer(type, a * b);
            case DIVIDE -> integer(type, a / b);
            case REMAINDER -> integer(type, a % b);
            case AND -> integer(type, a & b);
            case OR -> integer(type, a | b);
            case XOR -> integer(type, a ^ b);
            case SHIFT_LEFT -> integer(type, a << count);
            case SHIFT_RIGHT -> integer(type, a >> count);
            case SHIFT_RIGHT_UNSIGNED -> integer(type, unsigned(left) >>> count);
            case EQUAL -> Const.of(a == b);
            case NOT_EQUAL -> Const.of(a != b);
            case LESS -> Const.of(a < b);
            case LESS_OR_EQUAL -> Const.of(a <= b);
            case GREATER -> Const.of(a > b);
            case GREATER_OR_EQUAL -> Const.of(a >= b);
        };
    }

    // A double has over twice a float's digits, so rounding these results twice equals rounding them once.
    private static Const floatingBinary(BinaryOp op, Type type, double a, double b) {
        return switch (op) {
            case ADD -> floating(type, a + b);
            case SUBTRACT -> floating(type, a - b);
            case MULTIPLY -> floating(type, a * b);
            case DIVIDE -> floating(type, a / b);
            case REMAINDER -> floating(type, a % b);
            case EQUAL -> Const.of(a == b);
            case NOT_EQUAL -> Const.of(a != b);
            case LESS -> Const.of(a < b);
            case LESS_OR_EQUAL -> Const.of(a <= b);
            case GREATER -> Const.of(a > b);
            case GREATER_OR_EQUAL -> Const.of(a >= b);
            default -> throw new IllegalArgumentException(op + " cannot take " + type);
        };
    }

    private static Const integerCall(Intrinsic function, List<Const> operands) {
        Const first = operands.get(0);
        Type type = first.type();
        long a = first.bits();
        int width = 8 * type.bytes();
        return switch (function) {
            case ABS -> integer(type, Math.abs(a));
            case MIN -> integer(type, Math.min(a, operands.get(1).bits()));
            case MAX -> integer(type, Math.max(a, operands.get(1).bits()));
            case BIT_COUNT -> Const.of(Long.bitCount(unsigned(first)));
            case LEADING_ZEROS -> Const.of(Long.numberOfLeadingZeros(unsigned(first)) - (Long.SIZE - width));
            case TRAILING_ZEROS -> Const.of(Math.min(Long.numberOfTrailingZeros(a), width));
            case FROM_BITS -> new Const(function.resultType(type), a);
            default -> throw new IllegalArgumentException(function + " cannot take " + type);
        };
    }

    private static Const floatingCall(Intrinsic function, List<Const> operands) {
        Type type = operands.get(0).type();
        if (function == Intrinsic.TO_BITS) {
            return new Const(function.resultType(type), operands.get(0).bits());
        }
        double a = number(operands.get(0));
        double b = operands.size() > 1 ? number(operands.get(1)) : 0;
        if (function == Intrinsic.FMA) {
            double c = number(operands.get(2));
            return type == Type.FLOAT
                    ? Const.of(Math.fma((float) a, (float) b, (float) c))
                    : Const.of(Math.fma(a, b, c));
        }
        return floating(type, doubleCall(function, a, b));
    }

    private static double doubleCall(Intrinsic function, double a, double b) {
        return switch (function) {
            case ABS -> Math.abs(a);
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case SQRT -> Math.sqrt(a);
            case FLOOR -> Math.floor(a);
            case CEIL -> Math.ceil(a);
            case RINT -> Math.rint(a);
            case IEEE_REMAINDER -> Math.IEEEremainder(a, b);
            case SIN -> Math.sin(a);
            case COS -> Math.cos(a);
            case TAN -> Math.tan(a);
            case ASIN -> Math.asin(a);
            case ACOS -> Math.acos(a);
            case ATAN -> Math.atan(a);
            case ATAN2 -> Math.atan2(a, b);
            case SINH -> Math.sinh(a);
            case COSH -> Math.cosh(a);
            case TANH -> Math.tanh(a);
            case EXP -> Math.exp(a);
            case EXPM1 -> Math.expm1(a);
            case LOG -> Math.log(a);
            case LOG10 -> Math.log10(a);
            case LOG1P -> Math.log1p(a);
            case POW -> Math.pow(a, b);
            case CBRT -> Math.cbrt(a);
            case HYPOT -> Math.hypot(a, b);
            default -> throw new IllegalArgumentException(function + " cannot take a double");
        };
    }

    private static long unsigned(Const value) {
        return value.type() == Type.INT ? Integer.toUnsignedLong(value.asInt()) : value.bits();
    }

    private static Const integer(Type type, long value) {
        long wrapped =
                switch (type) {
                    case BOOLEAN -> value & 1;
                    case BYTE -> (byte) value;
                    case SHORT -> (short) value;
                    case CHAR -> (char) value;
                    case INT -> (int) value;
                    default -> value;
                };
        return new Const(type, wrapped);
    }

    /** Which NaN an operation gives depends on the processor, and the output must not. */
    private static Const floating(Type type, double value) {
        if (type == Type.FLOAT) {
            return Const.of(Double.isNaN(value) ? Float.NaN : (float) value);
        }
        return Const.of(Double.isNaN(value) ? Double.NaN : value);
    }
}
