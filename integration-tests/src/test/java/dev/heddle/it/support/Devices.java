package dev.heddle.it.support;

import dev.heddle.runtime.Device;
import java.util.List;
import java.util.stream.Stream;

/** The devices under test. */
public final class Devices {
    private Devices() {}

    public static List<String> names() {
        return List.of(
                System.getProperty("heddle.test.devices", "cpu,reference").split(",", -1));
    }

    static boolean includeCpu() {
        return names().contains("cpu");
    }

    /** Opens each in turn; JUnit closes it after its test. */
    public static Stream<Device> open() {
        return names().stream().map(Device::open);
    }
}
