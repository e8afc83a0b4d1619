package dev.heddle.processor.jvm.bytecode;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How one generated class's file names types. */
final class Descriptors {
    private final String self;
    private final Map<Class<?>, String> known = new HashMap<>();

    /** Takes the internal name of that class. */
    Descriptors(String self) {
        this.self = self;
        known.put(JvmClass.Self.class, "L" + self + ";");
    }

    String internalName(Class<?> type) {
        return type == JvmClass.Self.class ? self : type.getName().replace('.', '/');
    }

    String of(Class<?> type) {
        return known.computeIfAbsent(type, Class::descriptorString);
    }

    String of(List<Class<?>> parameters, Class<?> returned) {
        StringBuilder descriptor = new StringBuilder("(");
        for (Class<?> parameter : parameters) {
            descriptor.append(of(parameter));
        }
        return descriptor.append(')').append(of(returned)).toString();
    }
}
