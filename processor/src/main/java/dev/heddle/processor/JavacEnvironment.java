package dev.heddle.processor;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;

/** Finds javac's own processing environment, which the tree API insists on, inside a build tool's wrappers. */
final class JavacEnvironment {
    private static final int MAX_WRAPPERS = 8;

    private JavacEnvironment() {}

    /** Empty under another compiler. */
    static Optional<ProcessingEnvironment> find(ProcessingEnvironment given) {
        return Stream.iterate(Optional.of(given), Optional::isPresent, found -> found.flatMap(JavacEnvironment::unwrap))
                .limit(MAX_WRAPPERS)
                .flatMap(Optional::stream)
                .filter(environment -> environment.getClass().getName().startsWith("com.sun.tools.javac."))
                .findFirst();
    }

    private static Optional<ProcessingEnvironment> unwrap(ProcessingEnvironment wrapper) {
        return intelliJ(wrapper).or(() -> delegate(wrapper));
    }

    /** IntelliJ IDEA wraps it in a proxy, and offers this method to undo that. */
    private static Optional<ProcessingEnvironment> intelliJ(ProcessingEnvironment wrapper) {
        try {
            Object unwrapped = Class.forName(
                            "org.jetbrains.jps.javac.APIWrappers",
                            true,
                            wrapper.getClass().getClassLoader())
                    .getMethod("unwrap", Class.class, Object.class)
                    .invoke(null, ProcessingEnvironment.class, wrapper);
            return Optional.ofNullable((ProcessingEnvironment) unwrapped)
                    .filter(inner -> inner.getClass() != wrapper.getClass());
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }

    /** Gradle keeps it in a private field. */
    private static Optional<ProcessingEnvironment> delegate(ProcessingEnvironment wrapper) {
        for (Class<?> type = wrapper.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getType() == ProcessingEnvironment.class) {
                    try {
                        field.setAccessible(true);
                        return Optional.ofNullable((ProcessingEnvironment) field.get(wrapper));
                    } catch (IllegalAccessException | InaccessibleObjectException e) {
                        return Optional.empty();
                    }
                }
            }
        }
        return Optional.empty();
    }
}
