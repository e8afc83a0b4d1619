package dev.heddle.processor.jvm;

import java.util.HashSet;
import java.util.Set;

/**
 * The variables and local arrays that the parts of an {@link Outline} share. They are fields of a new object of the
 * generated class itself, since a form is one class file.
 */
final class Frame {
    static final String NAME = "frame";

    private final JavaClass type;
    private final Set<Object> held = new HashSet<>();

    Frame(JavaClass type) {
        this.type = type;
    }

    void createIn(JavaMethod method) {
        method.fetch(type.name(), NAME, "new " + type.name() + "()");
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

    /** Declares a field unless it is there, and returns the way to it. */
    String field(String fieldType, String name, String initialiser) {
        return NAME + "." + type.member(name, () -> "private " + fieldType + " " + name + initialiser + ";");
    }
}
