package dev.heddle.it.support;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls kernels and launchers by name, for tests that treat many alike. */
public final class Reflection {
    private Reflection() {}

    public static Method method(Class<?> owner, String name) {
        return Stream.of(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Throws what the method throws. */
    public static Object invoke(Method method, @Nullable Object target, List<?> arguments) {
        try {
            method.setAccessible(true);
            return method.invoke(target, arguments.toArray());
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A record's components, or else the value itself. */
    public static List<Object> components(Object value) {
        if (!(value instanceof Record)) {
            return List.of(value);
        }
        return Stream.of(value.getClass().getRecordComponents())
                .map(component -> invoke(component.getAccessor(), value, List.of()))
                .toList();
    }
}
