package dev.heddle.processor.jvm;

import dev.heddle.processor.jvm.bytecode.JvmClass;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The variables and local arrays that the parts of an {@link Outline} share. They are fields of a new object of the
 * generated class itself, since a form is one class file.
 */
final class Frame {
    static final Local LOCAL = new Local("frame", JvmClass.Self.class);

    private final JvmClass type;
    private final Set<Object> held = new HashSet<>();

    Frame(JvmClass type) {
        this.type = type;
    }

    void createIn(JvmMethod method) {
        method.fetch(LOCAL.name(), new Value.New(JvmClass.Self.class, List.of()));
    }

    void hold(Object node) {
        held.add(node);
    }

    void release(Object node) {
        held.remove(node);
    }

    boolean holds(Object node) {
        return held.contains(node);
    }

    /** Declares a field unless it is there. */
    Value field(String name, Class<?> fieldType, @Nullable Value initial) {
        return type.field(LOCAL, name, fieldType, initial);
    }
}
