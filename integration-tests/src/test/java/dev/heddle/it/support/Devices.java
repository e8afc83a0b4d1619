package dev.heddle.it.support;

import dev.heddle.runtime.Device;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The devices under test. */
public final class Devices {
    /** pocl takes half a second to read its built-in functions, and forgets them when its last context closes. */
    private static final Map<String, Device> KEPT_OPEN = new ConcurrentHashMap<>();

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
        names().stream().filter("opencl"::equals).forEach(name -> KEPT_OPEN.computeIfAbsent(name, Device::open));
        return names().stream().map(Device::open);
    }
}
