package dev.heddle.it.serving;

import dev.heddle.runtime.Device;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/** A container that deploys an application with Heddle in it a few times, and prints what is left of those. */
final class Redeployments {
    private static final int DEPLOYMENTS = 3;

    private Redeployments() {}

    /** Runs in a class loader of its own. */
    public static final class Application implements Consumer<String> {
        @Override
        public void accept(String name) {
            try (Device device = Device.open(name)) {
                var grid = device.zeros(int[][].class, 500, 500);
                grid.fill(2);
                System.out.println("total " + RequestsKernels.on(device).total(grid));
            }
            if (!name.equals("cpu")) {
                long before = Pointer.totalCount();
                new BytePointer(1000).put((byte) 1);
                System.out.println("its own pointer is freed: " + comesTrue(() -> Pointer.totalCount() <= before));
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        int threads = Thread.getAllStackTraces().size();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int deployment = 0; deployment < DEPLOYMENTS; deployment++) {
            loaders.add(deploy(arguments[0]));
        }
        System.out.println(
                "loaders are gone: " + comesTrue(() -> loaders.stream().allMatch(loader -> loader.refersTo(null))));
        System.out.println("threads are gone: "
                + comesTrue(() -> Thread.getAllStackTraces().keySet().stream()
                                .filter(thread -> !thread.getName().startsWith("process reaper"))
                                .count()
                        <= threads));
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> deploy(String device) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(new File(entry).toURI().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            Object application = loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();
            ((Consumer<String>) application).accept(device);
            return new WeakReference<>(loader);
        } finally {
            Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
        }
    }

    private static boolean comesTrue(BooleanSupplier condition) {
        for (int attempt = 0; attempt < 100 && !condition.getAsBoolean(); attempt++) {
            System.gc();
            LockSupport.parkNanos(50_000_000);
        }
        return condition.getAsBoolean();
    }
}
