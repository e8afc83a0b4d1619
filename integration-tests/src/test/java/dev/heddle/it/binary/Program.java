package dev.heddle.it.binary;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Checks kernels against their methods, and prints the libraries of Heddle's that the process has mapped. */
public final class Program {
    private static final int LENGTH = 1000;

    private Program() {}

    @Stencil
    static float square(float[] u, @Index int x) {
        return u[x] * u[x];
    }

    @Reduce(Op.SUM)
    static int count(float[] u, @Index int x) {
        return u[x] > 0.5f ? 1 : 0;
    }

    @Stencil
    static float grow(float[] u, @Index int x) {
        return (float) Math.exp(u[x]);
    }

    /** Takes "exp" for the kernel that needs the JVM, "twice" to run in two class loaders, or nothing. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        if (List.of(arguments).contains("twice")) {
            List<URL> path = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(":", -1)) {
                path.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                loader.loadClass(Program.class.getName())
                        .getMethod("main", String[].class)
                        .invoke(null, (Object) new String[0]);
                main(new String[0]);
            }
            return;
        }
        try (Device device = Device.open("cpu")) {
            check(device, List.of(arguments).contains("exp"));
        }
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("heddle-library-") && line.contains(" r-xp "))
                .forEach(line -> System.out.println("Mapped " + line.substring(line.indexOf('/'))));
    }

    private static void check(Device device, boolean exp) {
        float[] u = new float[LENGTH];
        float[] expected = new float[LENGTH];
        int count = 0;
        for (int x = 0; x < LENGTH; x++) {
            u[x] = x % 97 / 97f;
            expected[x] = exp ? grow(u, x) : square(u, x);
            count += count(u, x);
        }
        ProgramKernels kernels = ProgramKernels.on(device);
        Grid<float[]> grid = device.copyOf(u);
        if (!Arrays.equals((exp ? kernels.grow(grid) : kernels.square(grid)).toArray(), expected)
                || (!exp && kernels.count(grid) != count)) {
            throw new AssertionError("A kernel differs from its method");
        }
    }
}
