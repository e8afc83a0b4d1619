package dev.heddle.it.library;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Pairs of arguments for a function. They are the same on every JVM, since the pinned results depend on them. */
@SuppressWarnings("ArrayRecordComponent")
record Arguments(double[] x, double[] y) {
    /** Where the functions change their ways, in either type. */
    private static final double[] THRESHOLDS = {
        0.25, 0.5, 0.7, 1, 2, 3, 4, 6, 10, 20, 40, 89, 104, 160, 710, 746, 1100, 6144, 0x1.8p22, 0x1p35, 0x1p70
    };

    /** A double and a float that lie very close to multiples of pi/2, and two such doubles of everyday size. */
    private static final double[] CANCELLING = {
        6381956970095103.0 * 0x1p797, 16367173 * 0x1p72, 29 * Math.PI / 2, 204551 * Math.PI / 2
    };

    /** Every edge value, or every pair of them for a function that takes two. */
    static Arguments edges(Elementary function, Precision precision) {
        double[] edges = edges(precision);
        double[] others = function.isBinary() ? edges : new double[1];
        return new Arguments(
                Arrays.stream(edges)
                        .flatMap(x -> Arrays.stream(others).map(y -> x))
                        .toArray(),
                Arrays.stream(edges).flatMap(x -> Arrays.stream(others)).toArray());
    }

    static Arguments random(Elementary function, Precision precision, int count, long seed) {
        Random random = new Random(seed);
        double[] x = new double[count], y = new double[count];
        for (int i = 0; i < count; i++) {
            x[i] = precision.round(random.nextBoolean() ? any(precision, random) : hard(function, precision, random));
            y[i] = precision.round(
                    random.nextInt(4) == 0 ? any(precision, random) : partner(function, precision, x[i], random));
        }
        return new Arguments(x, y);
    }

    int count() {
        return x.length;
    }

    double[] results(Elementary function, Precision precision) {
        double[] results = new double[count()];
        Arrays.setAll(results, i -> function.of(precision, x[i], y[i]));
        return results;
    }

    String describe(int i) {
        return Double.toHexString(x[i]) + ", " + Double.toHexString(y[i]);
    }

    private static double[] edges(Precision precision) {
        double ln2 = StrictMath.log(2);
        int most = precision.maxExponent, least = precision.minExponent();
        DoubleStream powersOfTwo = DoubleStream.of(
                        least, 1 - most, most, -precision.digits, precision.digits - 1, precision.digits)
                .map(exponent -> Math.scalb(1.0, (int) exponent));
        DoubleStream limits = DoubleStream.of(
                (most + 1) * ln2, (1 - most) * ln2, least * ln2, (least - 1) * ln2, most + 1, least, ln2 / 2);
        DoubleStream others = DoubleStream.of(
                Math.sqrt(0.5), Math.sqrt(2), Math.PI / 4, Math.PI / 2, Math.PI, Double.POSITIVE_INFINITY);
        return Stream.of(powersOfTwo, limits, others, Arrays.stream(THRESHOLDS), Arrays.stream(CANCELLING))
                .flatMapToDouble(values -> values)
                .flatMap(edge ->
                        DoubleStream.of(precision.step(edge, -1), precision.round(edge), precision.step(edge, 1)))
                .flatMap(size -> DoubleStream.of(size, -size))
                .distinct()
                .toArray();
    }

    private static double any(Precision precision, Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> precision.anyBits(random);
            case 1 -> within(1, random);
            case 2 -> within(8, random);
            default -> Math.scalb(within(1, random), random.nextInt(100) - 65);
        };
    }

    /** Where the function spans the type's range, or its terms cancel. */
    private static double hard(Elementary function, Precision precision, Random random) {
        return switch (function) {
            case EXP, EXPM1 -> within(random.nextBoolean() ? -0.7 * precision.minExponent() : precision.digits, random);
            case LOG, POW ->
                random.nextInt(4) == 0
                        ? Math.abs(precision.anyBits(random))
                        : 1 + Math.scalb(within(1, random), -random.nextInt(1 + random.nextInt(precision.digits)));
            case LOG1P ->
                Math.scalb(1 + random.nextDouble(), random.nextInt(2 * precision.digits) - precision.digits) - 1;
            case SIN, COS ->
                Math.rint(Math.scalb(random.nextDouble(), random.nextInt(28))) * (Math.PI / 2)
                        + (random.nextBoolean() ? 0 : within(0.8, random));
            case TANH, ERF, ATAN2 -> within(random.nextBoolean() ? 1.5 : 20, random);
        };
    }

    private static double partner(Elementary function, Precision precision, double x, Random random) {
        if (function != Elementary.POW) {
            return x * within(3, random);
        }
        double spanning = within(-0.7 * precision.minExponent(), random) / StrictMath.log(Math.abs(x));
        return x < 0 ? Math.rint(spanning) : spanning;
    }

    private static double within(double size, Random random) {
        return (random.nextBoolean() ? size : -size) * random.nextDouble();
    }
}
