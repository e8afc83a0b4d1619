package dev.heddle.processor.jvm.bytecode;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up what generated code uses of other classes, so that a wrong name or type fails the build and not the launch. */
final class Members {
    private static final ClassValue<Map<String, List<Method>>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> owner) {
            Map<String, List<Method>> byName = new HashMap<>();
            for (Method method : owner.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) {
                    byName.computeIfAbsent(method.getName(), name -> new ArrayList<>())
                            .add(method);
                }
            }
            return byName;
        }
    };

    private Members() {}

    static Class<?> fieldType(Class<?> owner, String name) {
        try {
            return owner.getField(name).getType();
        } catch (NoSuchFieldException e) {
            throw new IllegalArgumentException(owner + " has no field " + name, e);
        }
    }

    static Value call(@Nullable Value target, Class<?> owner, String name, List<Value> arguments) {
        for (Method method : METHODS.get(owner).getOrDefault(name, List.of())) {
            List<Class<?>> parameters = List.of(method.getParameterTypes());
            if (Modifier.isStatic(method.getModifiers()) == (target == null) && accept(parameters, arguments)) {
                return new Value.Call(target, owner, name, parameters, method.getReturnType(), arguments);
            }
        }
        throw new IllegalArgumentException(owner + " has no method " + name + " for " + arguments);
    }

    static boolean accept(List<Class<?>> parameters, List<Value> arguments) {
        boolean accepted = parameters.size() == arguments.size();
        for (int i = 0; accepted && i < parameters.size(); i++) {
            accepted = parameters.get(i).isAssignableFrom(arguments.get(i).type());
        }
        return accepted;
    }
}
