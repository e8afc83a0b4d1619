package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Failure;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.Row;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The source of one generated class. */
final class JavaClass {
    static final String PACKAGE = "dev.heddle.generated";

    private final Map<Failure, Integer> sites = new HashMap<>();
    private final String name;
    private final Class<?> implemented;
    private final Map<String, String> members = new LinkedHashMap<>();
    private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();

    JavaClass(String name, Class<?> implemented) {
        this.name = name;
        this.implemented = implemented;
    }

    String name() {
        return name;
    }

    /** A name for a variable, label or array. Only these end in an underscore and a number, so none can clash. */
    String nameOf(Object node, String hint) {
        return names.computeIfAbsent(node, key -> identifier(hint) + "_" + names.size());
    }

    /** The number of one of its kernel's failures. */
    int site(List<Failure> failures, Failure failure) {
        while (sites.size() < failures.size()) {
            sites.put(failures.get(sites.size()), sites.size());
        }
        return Objects.requireNonNull(sites.get(failure));
    }

    /** Adds a field or method unless one has this name, and returns the name. */
    String member(String memberName, Supplier<String> declaration) {
        if (!members.containsKey(memberName)) {
            members.put(memberName, declaration.get());
        }
        return memberName;
    }

    void add(JavaMethod method) {
        members.put(method.header(), method.toString());
    }

    /** The user's text with only the characters that are safe in any identifier. */
    static String identifier(String text) {
        return "v" + text.replaceAll("[^A-Za-z0-9]", "");
    }

    @Override
    public String toString() {
        return "package " + PACKAGE + ";\n"
                + "import " + ElementType.class.getName() + ";\n"
                + "import " + Row.class.getPackageName() + ".*;\n"
                + "public final class " + name + " implements " + implemented.getSimpleName() + " {\n"
                + String.join("\n", members.values()) + "\n}\n";
    }
}
