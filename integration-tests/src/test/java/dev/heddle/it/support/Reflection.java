package dev.heddle.it.support;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls kernels and launchers by name, for tests that treat many alike. */
public final class Reflection {
    /** Looking them up costs far more than calling them. */
    private static final Map<Class<?>, List<Method>> ACCESSORS = new ConcurrentHashMap<>();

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

    /** Calls the method of a launcher that has this name and takes so many arguments. */
    public static Object call(Object launcher, String name, List<?> arguments) {
        Method fitting = Stream.of(launcher.getClass().getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == arguments.size())
                .findFirst()
                .orElseThrow();
        return invoke(fitting, launcher, arguments);
    }

    /** Takes a record that has only its canonical constructor. */
    public static Object construct(Class<?> record, List<?> components) {
        Constructor<?> canonical = record.getDeclaredConstructors()[0];
        try {
            canonical.setAccessible(true);
            return canonical.newInstance(components.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A record's components, or else the value itself. */
    public static List<Object> components(Object value) {
        if (!(value instanceof Record)) {
            return List.of(value);
        }
        return ACCESSORS
                .computeIfAbsent(
                        value.getClass(),
                        type -> Stream.of(type.getRecordComponents())
                                .map(RecordComponent::getAccessor)
                                .toList())
                .stream()
                .map(accessor -> invoke(accessor, value, List.of()))
                .toList();
    }
}
