package dev.heddle.it.support;

import dev.heddle.runtime.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A device opened under the properties for tuning. */
public final class TunedDevice {
    private TunedDevice() {}

    /**
     * Makes the calls, and gives the tuner's messages, each after its level.
     *
     * @param settings such as {@code tune=true}, without the prefix {@code heddle.}
     */
    public static List<String> run(String device, Consumer<Device> calls, String... settings) {
        List<String> messages = new ArrayList<>();
        Logger log = Logger.getLogger("dev.heddle.runtime.tuning");
        log.setFilter(entry -> {
            messages.add((entry.getLevel().equals(Level.WARNING) ? "WARNING " : "INFO ") + entry.getMessage());
            return false;
        });
        try (Device opened = open(device, settings)) {
            calls.accept(opened);
        } finally {
            log.setFilter(null);
        }
        return messages;
    }

    private static Device open(String device, String... settings) {
        Properties before = (Properties) System.getProperties().clone();
        try {
            for (String setting : settings) {
                String[] sides = setting.split("=", 2);
                System.setProperty("heddle." + sides[0], sides[1]);
            }
            return Device.open(device);
        } finally {
            System.setProperties(before);
        }
    }
}
