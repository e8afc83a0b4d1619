package dev.heddle.processor.frontend.function;

import dev.heddle.processor.ir.Type;
import java.lang.invoke.MethodType;
import java.util.Locale;

/**
 * Names a member of a class.
 *
 * @param owner the class's binary name
 * @param key a name and the JVM's descriptor, such as {@code scale(DI)D} or {@code WEIGHTS:[F}
 */
public record Reference(String owner, String key) {
    public String name() {
        return key.substring(0, key.indexOf(isField() ? ':' : '('));
    }

    public boolean isField() {
        return key.indexOf('(') < 0;
    }

    /** Of a method of primitives. */
    public Type primitiveResult() {
        return Type.valueOf(MethodType.fromMethodDescriptorString(key.substring(key.indexOf('(')), null)
                .returnType()
                .getName()
                .toUpperCase(Locale.ROOT));
    }

    public boolean isInJdk() {
        return owner.startsWith("java.");
    }

    /** As a message names it, such as {@code Heat.diffuse}. */
    public String describe() {
        String type = owner.substring(owner.lastIndexOf('.') + 1)
                .replaceAll("\\$\\d+$", "")
                .replaceAll("\\$\\d*", ".");
        return name().equals("<init>") ? "the constructor of " + type : type + "." + name();
    }
}
