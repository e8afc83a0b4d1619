package dev.heddle.it.generated;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls into classes that were compiled while the test ran. */
final class Reflection {
    private Reflection() {}

    static Method method(Class<?> owner, String name) {
        return Stream.of(owner.getMethods()).filter(method -> method.getName().equals(name)).findFirst().orElseThrow();
    }

    /** Throws what the method throws. */
    static Object invoke(Method method, @Nullable Object target, List<?> arguments) {
        try {
            return method.invoke(target, arguments.toArray());
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A record's components, or else the value itself. */
    static List<Object> components(Object value) {
        if (!(value instanceof Record)) {
            return List.of(value);
        }
        return Stream.of(value.getClass().getRecordComponents())
                .map(component -> invoke(component.getAccessor(), value, List.of()))
                .toList();
    }
}
