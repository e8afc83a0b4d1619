package dev.heddle.runtime.tuning;

import dev.heddle.runtime.format.ElementType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Times launches and copies, for a table at exit and for the flight recorder. It waits for the device before and after
 * each, so a time holds that call alone.
 */
final class Profiler {
    private static final boolean HAS_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private static @Nullable Profiler ofThisJvm;

    /** By the device's name, which devices that are opened one after another share. */
    private final Map<String, ProfileTable> tables = new LinkedHashMap<>();

    enum Route {
        FROM_HOST("copy from host"),
        TO_HOST("copy to host"),
        ON_DEVICE("copy on device");

        final String label;

        Route(String label) {
            this.label = label;
        }
    }

    private Profiler() {}

    static synchronized Profiler ofThisJvm() {
        if (ofThisJvm == null) {
            ofThisJvm = new Profiler();
            Runtime.getRuntime().addShutdownHook(new Thread(ofThisJvm::print, "heddle-profile"));
        }
        return ofThisJvm;
    }

    long[] launch(Tunable device, Invocation call) {
        device.prepare(call.launch());
        device.await();
        LaunchEvent event = HAS_RECORDER ? LaunchEvent.begun() : null;
        long start = System.nanoTime();
        long[] results = call.runOn(device);
        device.await();
        long nanos = System.nanoTime() - start;
        Choice taken = device.steering().taken();
        if (event != null) {
            event.finish(device.name(), call, taken, nanos);
        }
        ElementType type = Tunable.elementType(call.launch());
        synchronized (this) {
            ProfileTable table = table(device);
            table.addLaunch(call, taken, nanos);
            table.addForm(call.kernel().name(), device.form(call.launch()));
            table.addProfile(type, device::profile);
        }
        return results;
    }

    void copy(Tunable device, Route route, long bytes, Runnable copy) {
        device.await();
        CopyEvent event = HAS_RECORDER ? CopyEvent.begun() : null;
        long start = System.nanoTime();
        copy.run();
        device.await();
        long nanos = System.nanoTime() - start;
        if (event != null) {
            event.finish(device.name(), route.label, bytes, nanos);
        }
        synchronized (this) {
            table(device).addCopy(route, bytes, nanos);
        }
    }

    private ProfileTable table(Tunable device) {
        return tables.computeIfAbsent(device.name(), ProfileTable::new);
    }

    /** Not through a logger, since the JDK's closes its handlers in a shutdown hook of its own. */
    private synchronized void print() {
        tables.values().forEach(table -> System.err.print(table.text()));
    }
}
