package dev.heddle.processor.jvm.bytecode;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;

/** One generated class: public and final, with one interface and a constructor that takes nothing. */
public final class JvmClass {
    /** Stands for the generated class where a type is wanted. */
    public static final class Self {
        private Self() {}
    }

    private record Member(Value.Field field, @Nullable Value initial) {}

    private static final Value THIS = new Value.Local(Assembler.THIS, Self.class);

    private final String name;
    private final Class<?> implemented;
    private final Map<String, Member> fields = new LinkedHashMap<>();
    private final Map<String, JvmMethod> methods = new LinkedHashMap<>();

    /** {@code name} is a binary name. */
    public JvmClass(String name, Class<?> implemented) {
        this.name = name.replace('.', '/');
        this.implemented = implemented;
    }

    public void add(JvmMethod method) {
        methods.put(method.name(), method);
    }

    /** The method of this name, which is added if it is new. */
    public JvmMethod method(String methodName, Supplier<JvmMethod> writer) {
        JvmMethod method = methods.get(methodName);
        if (method == null) {
            method = writer.get();
            add(method);
        }
        return method;
    }

    /** The static final field of this name, which is added if it is new. */
    public Value constant(String fieldName, Supplier<Value> initial) {
        return fields.computeIfAbsent(fieldName, unused -> {
                    Value value = initial.get();
                    return new Member(new Value.Field(null, Self.class, fieldName, value.type()), value);
                })
                .field();
    }

    /** A field of an object of this class, which is added if it is new. */
    public Value field(Value object, String fieldName, Class<?> type, @Nullable Value initial) {
        fields.putIfAbsent(fieldName, new Member(new Value.Field(THIS, Self.class, fieldName, type), initial));
        return new Value.Field(object, Self.class, fieldName, type);
    }

    /** Empty if the class is past a limit of the JVM, such as a method's 64 KiB. */
    public Optional<byte[]> classFile() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
            /** References of two classes meet only in the slots of variables that have gone out of scope. */
            @Override
            protected String getCommonSuperClass(String first, String second) {
                return Assembler.OBJECT;
            }
        };
        Descriptors types = new Descriptors(name);
        writer.visit(
                Opcodes.V17,
                Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER,
                name,
                null,
                Assembler.OBJECT,
                new String[] {types.internalName(implemented)});
        JvmMethod constructor = JvmMethod.overriding(void.class, Assembler.CONSTRUCTOR);
        JvmMethod initialiser = JvmMethod.helper(void.class, "<clinit>", List.of());
        for (Member member : fields.values()) {
            Value.Field field = member.field();
            boolean isStatic = field.target() == null;
            writer.visitField(
                    Opcodes.ACC_PRIVATE | (isStatic ? Opcodes.ACC_STATIC | Opcodes.ACC_FINAL : 0),
                    field.name(),
                    types.of(field.type()),
                    null,
                    null);
            Value initial = member.initial();
            if (initial != null) {
                (isStatic ? initialiser : constructor).assign(field, initial);
            }
        }
        Assembler.write(constructor, writer, types);
        for (JvmMethod method : methods.values()) {
            Assembler.write(method, writer, types);
        }
        if (!initialiser.steps().isEmpty()) {
            Assembler.write(initialiser, writer, types);
        }
        try {
            return Optional.of(writer.toByteArray());
        } catch (MethodTooLargeException | ClassTooLargeException tooLarge) {
            return Optional.empty();
        }
    }
}
