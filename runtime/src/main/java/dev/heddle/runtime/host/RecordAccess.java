package dev.heddle.runtime.host;

import dev.heddle.runtime.format.Format;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the accessors and constructors of a record and of those in it. Reflection does on the class path. A named
 * module may hide them, and then a launcher lends its own access, for the records that its grids hold.
 */
public final class RecordAccess {
    private static final ClassValue<AtomicReference<MethodHandles.@Nullable Lookup>> LENT = new ClassValue<>() {
        @Override
        protected AtomicReference<MethodHandles.@Nullable Lookup> computeValue(Class<?> record) {
            return new AtomicReference<>();
        }
    };

    private final Class<?> record;

    RecordAccess(Class<?> record) {
        this.record = record;
    }

    /** Keeps a launcher's lookup, which serves for these records and those in them, and for nothing else. */
    public static void lend(MethodHandles.Lookup launcher, List<Class<?>> records) {
        for (Class<?> record : records) {
            LENT.get(record).compareAndSet(null, launcher);
            lend(
                    launcher,
                    Stream.of(record.getRecordComponents())
                            .<Class<?>>map(RecordComponent::getType)
                            .filter(Class::isRecord)
                            .toList());
        }
    }

    MethodHandle accessor(RecordComponent component) {
        Method accessor = component.getAccessor();
        try {
            return lookupFor(accessor).unreflect(accessor);
        } catch (IllegalAccessException e) {
            throw hidden(accessor, e);
        }
    }

    MethodHandle constructor(Class<?> type) {
        Constructor<?> canonical;
        try {
            canonical = type.getDeclaredConstructor(Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type.getName() + " has lost its canonical constructor", e);
        }
        try {
            return lookupFor(canonical).unreflectConstructor(canonical).asFixedArity();
        } catch (IllegalAccessException e) {
            throw hidden(canonical, e);
        }
    }

    private MethodHandles.Lookup lookupFor(Executable member) {
        if (member.trySetAccessible()) {
            return MethodHandles.lookup();
        }
        AtomicReference<MethodHandles.@Nullable Lookup> lent = LENT.get(member.getDeclaringClass());
        if (lent.get() == null) {
            initialiseLaunchers(record.getModule());
        }
        MethodHandles.Lookup launcher = lent.get();
        return launcher == null ? MethodHandles.lookup() : launcher;
    }

    /** They lend as they are initialised, and a program may well make its grids first. */
    private static void initialiseLaunchers(Module module) {
        Optional<ResolvedModule> resolved = Optional.ofNullable(module.getLayer())
                .flatMap(layer -> layer.configuration().findModule(module.getName()));
        if (resolved.isEmpty()) {
            return;
        }
        try (ModuleReader reader = resolved.get().reference().open();
                Stream<String> files = reader.list()) {
            for (String file :
                    files.filter(name -> name.endsWith("Kernels.class")).toList()) {
                initialiseIfLauncher(module, file.replaceFirst("\\.class$", "").replace('/', '.'));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot list the classes of " + module, e);
        }
    }

    private static void initialiseIfLauncher(Module module, String name) {
        try {
            Class<?> type = Class.forName(name, false, module.getClassLoader());
            if (Stream.of(type.getDeclaredMethods()).map(Method::getName).anyMatch(Format.LENDER::equals)) {
                Class.forName(name, true, module.getClassLoader());
            }
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            // Nothing could call a launcher that does not load.
        }
    }

    private static IllegalArgumentException hidden(Executable member, IllegalAccessException cause) {
        Class<?> type = member.getDeclaringClass();
        return new IllegalArgumentException(
                "Heddle cannot read or build " + type.getName() + ", which " + type.getModule()
                        + " hides and none of its kernels has in a grid. Add 'opens " + type.getPackageName()
                        + " to dev.heddle.runtime;' to its module-info.java",
                cause);
    }
}
