package dev.heddle.processor.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Compares kernels of the form {@code T k(A[] a, B[] b, ..., @Index int i)} with their own methods, on edge values. An
 * element for which the method throws must throw the same on a device.
 */
public final class Oracle {
    private static final int MAX_FAILURES = 40;

    private final Method kernel;
    private final List<Class<?>> types;

    private Oracle(Method kernel) {
        this.kernel = kernel;
        kernel.setAccessible(true);
        types = Stream.of(kernel.getParameterTypes())
                .filter(Class::isArray)
                .<Class<?>>map(Class::getComponentType)
                .toList();
    }

    /** Checks every stencil of a top-level class. */
    public static void check(Project project, String className) throws IOException, ReflectiveOperationException {
        for (String name : List.of("reference", "cpu")) {
            try (URLClassLoader loader = project.loader();
                    Device device = Device.open(name)) {
                Method on = loader.loadClass(className + "Kernels").getMethod("on", Device.class);
                on.setAccessible(true);
                List<Method> kernels = Stream.of(loader.loadClass(className).getDeclaredMethods())
                        .filter(method -> method.isAnnotationPresent(Stencil.class))
                        .toList();
                assertThat(kernels).isNotEmpty();
                for (Method kernel : kernels) {
                    new Oracle(kernel).compare(device, on.invoke(null, device));
                }
            }
        }
    }

    private void compare(Device device, Object launcher) throws ReflectiveOperationException {
        List<Object[]> passing = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        int failures = 0;
        for (Object[] row : Samples.arguments(types, 1500, 200)) {
            List<Object> arguments = columns(List.<Object[]>of(row));
            arguments.add(0);
            try {
                expected.add(kernel.invoke(null, arguments.toArray()));
                passing.add(row);
            } catch (InvocationTargetException e) {
                if (failures++ < MAX_FAILURES) {
                    assertThatThrownBy(() -> launch(device, launcher, List.<Object[]>of(row)), describe(device, row))
                            .isInstanceOf(e.getCause().getClass());
                }
            }
        }
        assertThat(passing).isNotEmpty();
        Object actual = launch(device, launcher, passing);
        for (int i = 0; i < passing.size(); i++) {
            if (!expected.get(i).equals(Array.get(actual, i))) {
                assertThat(Array.get(actual, i))
                        .as(describe(device, passing.get(i)))
                        .isEqualTo(expected.get(i));
            }
        }
    }

    private String describe(Device device, Object[] row) {
        return kernel.getName() + Arrays.toString(row) + " on " + device.name();
    }

    private Object launch(Device device, Object launcher, List<Object[]> rows) throws ReflectiveOperationException {
        Object[] grids = columns(rows).stream().map(device::copyOf).toArray();
        Method method = launcher.getClass()
                .getMethod(
                        kernel.getName(),
                        Collections.nCopies(grids.length, Grid.class).toArray(Class<?>[]::new));
        method.setAccessible(true);
        try {
            return ((Grid<?>) method.invoke(launcher, grids)).toArray();
        } catch (InvocationTargetException e) {
            throw (RuntimeException) e.getCause();
        }
    }

    private List<Object> columns(List<Object[]> rows) {
        List<Object> columns = new ArrayList<>();
        for (Class<?> type : types) {
            Object column = Array.newInstance(type, rows.size());
            for (int i = 0; i < rows.size(); i++) {
                Array.set(column, i, rows.get(i)[columns.size()]);
            }
            columns.add(column);
        }
        return columns;
    }
}
