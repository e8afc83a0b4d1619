package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.jvm.bytecode.JvmClass;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.runtime.format.CpuForm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The class of one form of a kernel, with the names of its variables and the numbers of its failures. */
final class Form {
    private static final String PACKAGE = "dev.heddle.generated.";

    private final KernelForms kernel;
    private final JvmClass type;
    private final Map<Failure, Integer> sites = new HashMap<>();
    private final Map<Object, String> names = new HashMap<>();

    Form(KernelForms kernel, CpuForm form, Class<?> implemented) {
        this.kernel = kernel;
        StringBuilder name = new StringBuilder(PACKAGE).append('v');
        for (char letter : kernel.general().name().toCharArray()) {
            if (letter < 128 && Character.isLetterOrDigit(letter)) {
                name.append(letter);
            }
        }
        this.type = new JvmClass(name + "_" + form.name(), implemented);
    }

    KernelForms kernel() {
        return kernel;
    }

    JvmClass type() {
        return type;
    }

    /** A name for a variable, label or array. Only these are an underscore and a number, so none can clash. */
    String nameOf(Object node) {
        String name = names.get(node);
        if (name == null) {
            name = "_" + names.size();
            names.put(node, name);
        }
        return name;
    }

    /** The number of one of the kernel's failures. */
    int site(Failure failure) {
        List<Failure> failures = kernel.failures();
        while (sites.size() < failures.size()) {
            sites.put(failures.get(sites.size()), sites.size());
        }
        return Objects.requireNonNull(sites.get(failure));
    }

    /** Adds a method of the interface that gives this value. */
    void answer(String name, Value value) {
        JvmMethod method = JvmMethod.overriding(value.type(), name);
        method.give(value);
        type.add(method);
    }
}
