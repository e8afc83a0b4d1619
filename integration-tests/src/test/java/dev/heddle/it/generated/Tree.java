package dev.heddle.it.generated;

import dev.heddle.annotations.Op;

/** The promised order of a reduction: the last axis first, each split at the largest power of two below its length. */
final class Tree {
    private Tree() {}

    /** Folds a box of the elements, which must not be empty. */
    static Object fold(Op operator, Object elements, int[] lower, int[] upper) {
        return new Fold(operator, elements, lower, upper).axis(new int[lower.length], 0);
    }

    private static final class Fold {
        private final Op operator;
        private final Object elements;
        private final int[] lower;
        private final int[] upper;

        Fold(Op operator, Object elements, int[] lower, int[] upper) {
            this.operator = operator;
            this.elements = elements;
            this.lower = lower;
            this.upper = upper;
        }

        Object axis(int[] at, int axis) {
            return axis == at.length ? Cells.get(elements, at) : span(at, axis, lower[axis], upper[axis] - lower[axis]);
        }

        private Object span(int[] at, int axis, int from, int count) {
            if (count == 1) {
                at[axis] = from;
                return axis(at, axis + 1);
            }
            int half = Integer.highestOneBit(count - 1);
            return combine(operator, span(at, axis, from, half), span(at, axis, from + half, count - half));
        }
    }

    private static Object combine(Op operator, Object left, Object right) {
        if (left instanceof Boolean a) {
            return integers(operator, a ? 1 : 0, (Boolean) right ? 1 : 0) != 0;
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
