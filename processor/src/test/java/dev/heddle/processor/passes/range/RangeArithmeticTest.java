package dev.heddle.processor.passes.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.runtime.format.Sides;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A range that missed a value would remove a check that can fail. */
class RangeArithmeticTest {
    private static final Expr.Length LENGTH =
            new Expr.Length(new Array.Parameter(0, "a", Type.INT, List.of(Sides.THROW), Const.of(0), null), 0);
    private static final int[] CENTRES = {0, 0, 0, 31, 1 << 16, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE};

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void holdsEveryResult(BinaryOp op) {
        for (int trial = 0; trial < 20_000; trial++) {
            int length = value() & Integer.MAX_VALUE;
            int a = value();
            int b = value();
            if (b == 0 && (op == BinaryOp.DIVIDE || op == BinaryOp.REMAINDER)) {
                continue;
            }
            Range left = around(a, length);
            Range right = around(b, length);
            Range range = op.isComparison()
                    ? Range.of(RangeArithmetic.comparison(op, left.difference(right)))
                    : RangeArithmetic.binary(op, left, right);
            long result = Arithmetic.binary(op, Const.of(a), Const.of(b)).bits();
            assertThat(range.values().contains(Interval.of(result))
                            && range.beyond(LENGTH).contains(Interval.of(result - length)))
                    .withFailMessage(
                            () -> a + " " + op + " " + b + " in " + left + " and " + right + " is not in " + range)
                    .isTrue();
        }
    }

    private int value() {
        return CENTRES[random.nextInt(CENTRES.length)] + random.nextInt(-4, 5);
    }

    private Range around(int value, int length) {
        Interval values = Interval.INTS.intersection(blurred(value));
        return random.nextBoolean()
                ? Range.of(values)
                : new Range(values, Map.of(LENGTH, blurred((long) value - length)));
    }

    private Interval blurred(long value) {
        return new Interval(value - slack(), value + slack());
    }

    private long slack() {
        return random.nextInt(4) == 0 ? 1L << 32 : random.nextInt(3);
    }
}
