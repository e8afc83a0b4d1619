package dev.heddle.it.support;

import dev.heddle.library.Interpolation;
import dev.heddle.library.PortableMath;
import java.util.Arrays;
import java.util.Random;
import java.util.function.ObjDoubleConsumer;

/** What the manual says of {@code Points}, as loops over every cell of a Java array. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record PlainPoints(double[][] positions, Interpolation interpolation) {
    /** Some are on cells or halfway, some on each other, and some near or far beyond an edge. */
    public static PlainPoints random(int count, int[] shape, Interpolation interpolation, Random random) {
        double[][] positions = new double[count][shape.length];
        for (int point = 0; point < count; point++) {
            for (int axis = 0; axis < shape.length; axis++) {
                positions[point][axis] = switch (random.nextInt(20)) {
                    case 0 -> random.nextDouble(-6, shape[axis] + 6);
                    case 1 -> random.nextBoolean() ? -1e-20 : random.nextGaussian() * 1e12;
                    case 2, 3, 4 -> random.nextInt(-1, 2 * shape[axis]) / 2.0;
                    case 5, 6 -> positions[random.nextInt(point + 1)][axis];
                    default -> random.nextDouble(-1, shape[axis]);
                };
            }
        }
        return new PlainPoints(positions, interpolation);
    }

    public void add(Object field, Object series, int row) {
        Primitive type = Cells.type(field);
        for (int point = 0; point < positions.length; point++) {
            double value = cell(series, row, point);
            forEachCell(point, field, (at, weight) -> {
                Cells.set(field, at, type.cast(cell(field, at) + rounded(type, weight * value)));
            });
        }
    }

    public void sample(Object series, int row, Object field) {
        Primitive type = Cells.type(field);
        for (int point = 0; point < positions.length; point++) {
            double[] sum = {0};
            forEachCell(point, field, (at, weight) -> {
                sum[0] = rounded(type, sum[0] + rounded(type, weight * cell(field, at)));
            });
            Cells.set(series, new int[] {row, point}, type.cast(sum[0]));
        }
    }

    private void forEachCell(int point, Object field, ObjDoubleConsumer<int[]> visitor) {
        Primitive type = Cells.type(field);
        int[] shape = Cells.shape(field);
        double[] position = positions[point];
        int[] lower = new int[shape.length];
        int[] upper = new int[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            lower[axis] = (int) Math.max(0, position[axis] - 5);
            upper[axis] = (int) Math.min(shape[axis], position[axis] + 6);
        }
        Cells.forEach(lower, upper, at -> {
            double weight = 1;
            for (int axis = 0; axis < at.length; axis++) {
                if (!has(position[axis], at[axis])) {
                    return;
                }
                weight = rounded(type, weight * rounded(type, weight(Math.abs(position[axis] - at[axis]))));
            }
            visitor.accept(at, weight);
        });
    }

    private boolean has(double position, int cell) {
        int radius = interpolation == Interpolation.SINC ? 4 : 1;
        return (interpolation == Interpolation.NEAREST || position == Math.rint(position))
                ? cell == Math.round(position)
                : (position > cell - radius && position < cell + radius);
    }

    private double weight(double d) {
        return switch (interpolation) {
            case NEAREST -> 1;
            case LINEAR -> 1 - d;
            case SINC ->
                d == 0
                        ? 1
                        : PortableMath.sin(Math.PI * d)
                                / (Math.PI * d)
                                * (bessel(6.31 * Math.sqrt(1 - d * d / 16)) / bessel(6.31));
        };
    }

    private static double bessel(double x) {
        double[] terms = new double[21];
        Arrays.setAll(terms, k -> k == 0 ? 1 : terms[k - 1] * (x * x / (4 * k * k)));
        return Arrays.stream(terms).reduce(0, Double::sum);
    }

    /** A double holds a sum or product of floats closely enough for this to be the float operation. */
    private static double rounded(Primitive type, double value) {
        return type == Primitive.FLOAT ? (float) value : value;
    }

    private static double cell(Object array, int... at) {
        return ((Number) Cells.get(array, at)).doubleValue();
    }
}
