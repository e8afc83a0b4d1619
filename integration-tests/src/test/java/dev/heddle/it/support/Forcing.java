package dev.heddle.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.Device;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Forces a strategy, and checks in the runtime's log that it was used. */
public final class Forcing {
    private static final String PROPERTY = "heddle.schedule";
    private static final String GPU = "(cuda|hip|opencl)(:.*)?";

    private Forcing() {}

    public static Stream<Device> gpus() {
        return gpuNames().map(Device::open);
    }

    public static Stream<String> gpuNames() {
        return Devices.names().stream().filter(name -> name.matches(GPU));
    }

    /** Runs the calls once with each strategy, which at least one of them must use. */
    public static void each(List<String> strategies, Runnable calls) {
        for (String strategy : strategies) {
            assertThat(used(strategy, calls)).contains(strategy);
        }
    }

    /** The same on a GPU. Another device has no such strategies, and runs the calls once. */
    public static void each(Device device, List<String> strategies, Runnable calls) {
        if (device.name().matches(GPU)) {
            each(strategies, calls);
        } else {
            calls.run();
        }
    }

    /** The strategies that the calls use when the one with this name, if any, is forced. */
    public static Set<String> used(String forced, Runnable calls) {
        Set<String> used = new HashSet<>();
        Logger log = Logger.getLogger("dev.heddle.runtime.gpu");
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord entry) {
                if (entry.getMessage().contains(" uses ")) {
                    used.add(entry.getMessage().substring(entry.getMessage().lastIndexOf(' ') + 1));
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        String before = System.getProperty(PROPERTY, "");
        log.setLevel(Level.FINE);
        log.addHandler(handler);
        System.setProperty(PROPERTY, forced);
        try {
            calls.run();
        } catch (AssertionError e) {
            throw new AssertionError("With '" + forced + "' forced: " + e.getMessage(), e);
        } finally {
            System.setProperty(PROPERTY, before);
            log.removeHandler(handler);
            log.setLevel(null);
        }
        return used;
    }
}
