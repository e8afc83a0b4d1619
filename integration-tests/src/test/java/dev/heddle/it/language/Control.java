package dev.heddle.it.language;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Control flow and evaluation order, where translators to C most often part from Java. */
@SuppressWarnings({
    "fallthrough",
    "FallThrough",
    "StatementSwitchToExpressionSwitch",
    "AssignmentExpression",
    "SelfAssignment",
    "ShortCircuitBoolean",
    "MultipleUnaryOperatorsInMethodCall",
    "LabelledBreakTarget"
})
final class Control {
    record Results(int loopsInArms, int sideEffects, int order, int labels, int cases) {}

    private Control() {}

    @Stencil
    static Results all(int[] a, int[] b, @Index int i) {
        return new Results(
                loopsInArms(a[i], b[i]),
                sideEffects(a[i], b[i]),
                order(a[i], b[i]),
                labels(a[i], b[i]),
                cases(a[i], b[i]));
    }

    private static int loopsInArms(int a, int b) {
        int total = 1;
        if (a < b) {
            for (int k = 0; k < (a & 7); k++) {
                total = 3 * total + k;
            }
        } else {
            int left = b & 15;
            do {
                total ^= left << 4;
                left -= 3;
            } while (left > 0);
        }
        return total;
    }

    private static int sideEffects(int a, int b) {
        int k = 0;
        boolean both = a > k++ && b > k++;
        boolean either = a > (k += 4) || b > (k *= 3);
        boolean eager = (a == k++) & (b == k++);
        int chosen = a < b ? k++ : --k;
        return (both ? 1 : 0) + (either ? 2 : 0) + (eager ? 4 : 0) + 8 * chosen + 1024 * k;
    }

    private static int order(int a, int b) {
        int k = a & 1;
        int[] cells = {a, b, 3, 4, 5};
        cells[k++] = cells[k++] - cells[k];
        cells[k] += k = 1;
        k += k++ * 10 + ++k;
        k = k++;
        return digits(k++, k *= 2, k--) + digits(cells[0], cells[1], cells[2]) + 7 * cells[3] + k;
    }

    private static int digits(int hundreds, int tens, int ones) {
        return 100 * hundreds + 10 * tens + ones;
    }

    private static int labels(int a, int b) {
        int trail = 0;
        rows:
        for (int row = 0; row < 4; row++) {
            int column = 0;
            while (column++ < (b & 7)) {
                int bits = (a >> (row + column)) & 7;
                if (bits == 1) {
                    continue rows;
                } else if (bits == 6) {
                    break rows;
                } else if (bits == 3) {
                    continue;
                } else if (bits == 4) {
                    break;
                } else if (bits == 5 && row == 2) {
                    return -trail;
                }
                trail = 5 * trail + column;
            }
            skip:
            {
                if ((a & 8) == 0) {
                    break skip;
                }
                trail++;
            }
            trail = 3 * trail + row;
        }
        return trail;
    }

    private static int cases(int a, int b) {
        int total = 0;
        for (int k = 0; k < 3; k++) {
            switch ((a + k) % 5) {
                case -1:
                    total += 1;
                // fall through
                case 2:
                    total += 10;
                    break;
                default:
                    total += 100;
                // fall through
                case 3:
                    if (b < 0) {
                        continue;
                    }
                    total *= 2;
            }
            total += switch (b) {
                case Integer.MIN_VALUE, 0 -> k;
                case Integer.MAX_VALUE -> {
                    int twice = 2 * total;
                    yield twice + 1;
                }
                default -> 1000;
            };
        }
        return total;
    }
}
