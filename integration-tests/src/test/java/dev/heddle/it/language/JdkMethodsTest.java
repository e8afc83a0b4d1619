package dev.heddle.it.language;

import static dev.heddle.it.language.Elementwise.ROWS;
import static dev.heddle.it.language.Elementwise.first;
import static dev.heddle.it.language.Elementwise.second;
import static dev.heddle.it.language.Elementwise.third;
import static dev.heddle.it.support.Primitive.DOUBLE;
import static dev.heddle.it.support.Primitive.FLOAT;
import static dev.heddle.it.support.Primitive.INT;
import static dev.heddle.it.support.Primitive.LONG;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Every overload of the JDK's exact numeric methods gives the JVM's bits, and fails where the JVM does. */
class JdkMethodsTest {
    private static final int FAILING_ROWS_TRIED = 4;

    @OnEveryDevice
    void methodsThatGiveIntegers(Device device) {
        ExactMethodsKernels kernels = ExactMethodsKernels.on(device);
        for (int method = 0; method < ExactMethods.WHOLE_COUNT; method++) {
            Operands operands = Operands.all();
            List<Integer> failing = operands.failingRows(method);
            for (int tried = 0; tried < Math.min(failing.size(), FAILING_ROWS_TRIED); tried++) {
                int row = failing.get((failing.size() - 1) * tried / (FAILING_ROWS_TRIED - 1));
                ExactMethodsKernels oneRow = kernels.within(Region.between(new int[] {row}, new int[] {row + 1}));
                int number = method;
                assertThatThrownBy(() -> operands.launch(device, oneRow, number), "method %d in row %d", method, row)
                        .isInstanceOf(ArithmeticException.class);
            }
            int passing = IntStream.range(0, ROWS)
                    .filter(row -> !failing.contains(row))
                    .findFirst()
                    .orElseThrow();
            failing.forEach(row -> operands.copyRow(passing, row));
            operands.assertMatches(device, "whole", method);
        }
    }

    @OnEveryDevice
    void methodsThatGiveFloats(Device device) {
        Operands operands = Operands.all();
        for (int method = 0; method < ExactMethods.REAL_COUNT; method++) {
            operands.assertMatches(device, "real", method);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Operands(int[][] ints, long[][] longs, float[][] floats, double[][] doubles) {
        static Operands all() {
            return new Operands(
                    new int[][] {(int[]) first(INT), (int[]) second(INT)},
                    new long[][] {(long[]) first(LONG), (long[]) second(LONG)},
                    new float[][] {(float[]) first(FLOAT), (float[]) second(FLOAT), (float[]) third(FLOAT)},
                    new double[][] {(double[]) first(DOUBLE), (double[]) second(DOUBLE), (double[]) third(DOUBLE)});
        }

        List<Integer> failingRows(int method) {
            List<Integer> failing = new ArrayList<>();
            for (int row = 0; row < ROWS; row++) {
                try {
                    ExactMethods.whole(method, ints, longs, floats, doubles, row);
                } catch (ArithmeticException e) {
                    failing.add(row);
                }
            }
            return failing;
        }

        /** Only integers make a method fail. */
        void copyRow(int from, int to) {
            for (int operand = 0; operand < ints.length; operand++) {
                ints[operand][to] = ints[operand][from];
                longs[operand][to] = longs[operand][from];
            }
        }

        void launch(Device device, ExactMethodsKernels kernels, int method) {
            kernels.whole(
                            method,
                            device.copyOf(ints),
                            device.copyOf(longs),
                            device.copyOf(floats),
                            device.copyOf(doubles))
                    .toArray();
        }

        void assertMatches(Device device, String kernel, int method) {
            Elementwise.assertMatches(
                    device,
                    ExactMethodsKernels.on(device),
                    ExactMethods.class,
                    kernel,
                    method,
                    ints,
                    longs,
                    floats,
                    doubles);
        }
    }
}
