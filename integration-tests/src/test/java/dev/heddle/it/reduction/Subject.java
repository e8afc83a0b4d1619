package dev.heddle.it.reduction;

import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Scan;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A kernel of {@link Folds}.
 *
 * @param along the axes that it folds
 */
record Subject(Method method, List<Integer> along, BinaryOperator<Object> operator, Object identity) {
    static final Subject TOTAL = of("total", Float.class, Float::sum, 0f, 0, 1);
    static final Subject ARGMAX = of("argmax", Folds.Best.class, Folds::better, Folds.NONE, 0, 1);
    static final Subject RUNNING = of("running", Float.class, Float::sum, 0f, 1);
    static final Subject ABOVE = of("above", Double.class, Double::sum, 0.0, 1);
    static final Subject ROW_NORMS = of("rowNorms", Float.class, Float::sum, 0f, 1);
    static final Subject COLUMN_SUMS = of("columnSums", Float.class, Float::sum, 0f, 0);

    private static final List<Subject> ALL = List.of(
            TOTAL,
            ROW_NORMS,
            COLUMN_SUMS,
            of("alternate", Double.class, Double::sum, 0.0, 0, 2),
            ARGMAX,
            of("moments", Folds.Moments.class, Folds::pool, Folds.EMPTY, 0, 1, 2),
            of("products", Folds.Matrix.class, Folds::times, Folds.UNIT, 0, 2),
            RUNNING,
            ABOVE,
            of("chain", Folds.Matrix.class, Folds::times, Folds.UNIT, 0),
            of("lowest", Long.class, Math::min, Long.MAX_VALUE, 0));

    private static <T> Subject of(
            String name, Class<T> type, BinaryOperator<T> operator, T identity, Integer... along) {
        return new Subject(
                Reflection.method(Folds.class, name),
                List.of(along),
                (a, b) -> operator.apply(type.cast(a), type.cast(b)),
                identity);
    }

    /** Visits a run of each kernel on each of the shapes that has its rank. */
    static void each(int[][] shapes, Consumer<Run> visitor) {
        for (Subject subject : ALL) {
            Stream.of(shapes)
                    .filter(shape -> shape.length == subject.rank())
                    .forEach(shape -> visitor.accept(Run.random(subject, shape)));
        }
    }

    int rank() {
        return method.getParameterCount() - 1;
    }

    Primitive inputType() {
        return Primitive.of(method.getParameterTypes()[0]);
    }

    List<Primitive> resultTypes() {
        return Primitive.components(method.getReturnType());
    }

    boolean isScan() {
        return method.isAnnotationPresent(Scan.class);
    }

    boolean isExclusive() {
        return method.getAnnotation(Scan.class).exclusive();
    }

    int margin() {
        return method.isAnnotationPresent(Interior.class)
                ? method.getAnnotation(Interior.class).value()[0]
                : 0;
    }

    /** The axes of the output. */
    int[] kept() {
        return IntStream.range(0, rank())
                .filter(axis -> isScan() || !along.contains(axis))
                .toArray();
    }
}
