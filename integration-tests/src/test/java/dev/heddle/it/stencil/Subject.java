package dev.heddle.it.stencil;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Step;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A kernel of {@link Stencils} or {@link CpuShortcutsTest}. Its parameters are its states, its other arrays, perhaps a step, and its indices.
 *
 * @param reach how far it reads beyond its arrays
 */
record Subject(Method method, int reach) {
    static final Subject DOUBLES = of("doubles", 5);
    static final Subject LONGS = of("longs", 3);
    static final Subject FLOATS = of("floats", 2);
    static final Subject INTS = of("ints", 3);
    static final Subject WAVE = of("wave", 0);
    static final Subject SHORTS = of("shorts", 2);
    static final Subject TRIO = of("trio", 2);

    private static final List<Subject> ALL = List.of(
            DOUBLES,
            LONGS,
            FLOATS,
            INTS,
            of("chars", 2),
            of("wide", 3),
            WAVE,
            of("guarded", 0),
            of("booleans", 2),
            SHORTS,
            TRIO,
            of("bytes", 1));

    private static Subject of(String name, int reach) {
        return new Subject(Reflection.method(Stencils.class, name), reach);
    }

    /** Visits each kernel with those of the shapes that have its rank. */
    static void each(int[][] shapes, BiConsumer<Subject, int[]> visitor) {
        for (Subject subject : ALL) {
            Stream.of(shapes)
                    .filter(shape -> shape.length == subject.count(Index.class))
                    .forEach(shape -> visitor.accept(subject, shape));
        }
    }

    Object launcher(Device device) {
        return method.getDeclaringClass() == Stencils.class
                ? StencilsKernels.on(device)
                : CpuShortcutsTestKernels.on(device);
    }

    String name() {
        return method.getName();
    }

    List<Primitive> arrayTypes() {
        return Stream.of(method.getParameterTypes())
                .filter(Class::isArray)
                .map(Primitive::of)
                .toList();
    }

    int states() {
        return count(State.class);
    }

    boolean takesStep() {
        return count(Step.class) > 0;
    }

    int margin(int axis) {
        Interior interior = method.getAnnotation(Interior.class);
        return interior == null ? 0 : interior.value()[axis % interior.value().length];
    }

    /** An array as the kernel sees it. */
    Object extended(int position, Object array) {
        Boundary boundary = method.getParameters()[position].getAnnotation(Boundary.class);
        if (boundary == null) {
            return array;
        }
        Edge[] edges = boundary.value();
        List<Edge> perAxis = edges.length == 1 ? Collections.nCopies(count(Index.class), edges[0]) : List.of(edges);
        return Boundaries.extended(array, perAxis, (int) boundary.fill(), reach);
    }

    private int count(Class<? extends Annotation> annotation) {
        return (int) Stream.of(method.getParameters())
                .filter(parameter -> parameter.isAnnotationPresent(annotation))
                .count();
    }
}
