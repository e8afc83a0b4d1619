package dev.heddle.it.support;

import dev.heddle.annotations.Op;

/** The built-in operators on boxed primitives. */
public final class Operators {
    private Operators() {}

    public static Object combine(Op operator, Object left, Object right) {
        if (left instanceof Boolean a) {
            return integers(operator, a ? 1 : 0, (Boolean) right ? 1 : 0) != 0;
        } else if (left instanceof Byte a) {
            return (byte) integers(operator, a, (Byte) right);
        } else if (left instanceof Short a) {
            return (short) integers(operator, a, (Short) right);
        } else if (left instanceof Character a) {
            return (char) integers(operator, a, (Character) right);
        } else if (left instanceof Integer a) {
            return (int) integers(operator, a, (Integer) right);
        } else if (left instanceof Long a) {
            return integers(operator, a, (Long) right);
        } else if (left instanceof Float a) {
            // One operation in doubles, rounded to float, equals that operation in floats.
            return (float) doubles(operator, a, (Float) right);
        }
        return doubles(operator, (Double) left, (Double) right);
    }

    public static Object identity(Op operator, Primitive type) {
        return switch (operator) {
            case SUM, OR, XOR -> type.cast(0);
            case PRODUCT -> type.cast(1);
            case AND -> type.cast(-1);
            case MIN, MAX -> extreme(type, operator == Op.MIN);
        };
    }

    private static Object extreme(Primitive type, boolean greatest) {
        return switch (type) {
            case BYTE -> greatest ? Byte.MAX_VALUE : Byte.MIN_VALUE;
            case SHORT -> greatest ? Short.MAX_VALUE : Short.MIN_VALUE;
            case CHAR -> greatest ? Character.MAX_VALUE : Character.MIN_VALUE;
            default -> type.cast(greatest ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
        };
    }

    private static long integers(Op operator, long a, long b) {
        return switch (operator) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            default -> throw new IllegalArgumentException(operator.name());
        };
    }

    private static double doubles(Op operator, double a, double b) {
        return switch (operator) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new IllegalArgumentException(operator.name());
        };
    }
}
