package dev.heddle.it.support;

import dev.heddle.runtime.Device;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;

/** CPU devices opened under different {@code heddle.cpu.*} and {@code heddle.schedule} properties. */
public final class Cpus implements AutoCloseable {
    private final Map<String, Device> devices = new LinkedHashMap<>();

    /** One device for each list of settings, such as {@code "threads=3 chunk=100"}. */
    public Cpus(String... settings) {
        for (String setting : settings) {
            devices.put(setting, open(setting));
        }
    }

    public static Cpus withThreadCounts() {
        return new Cpus("threads=1", "threads=2", "threads=3", "threads=7");
    }

    /** A device for each of the CPU's schedules, with tiles that cut even a small grid, in the default form and the JVM form. */
    public static Cpus withEverySchedule() {
        List<String> schedules = List.of(
                "schedule=general",
                "schedule=strided",
                "schedule=direct",
                "schedule=temporal threads=3",
                "schedule=temporal tile=3,9,5,32",
                "schedule=interleaved tile=2,5,3,20");
        List<String> settings = new ArrayList<>(schedules);
        settings.add("code=jvm");
        schedules.forEach(schedule -> settings.add("code=jvm " + schedule));
        return new Cpus(settings.toArray(String[]::new));
    }

    public List<Device> all() {
        return List.copyOf(devices.values());
    }

    /** Devices on which even small grids span several arrays. */
    public static Cpus withSmallChunks() {
        return new Cpus("chunk=1", "chunk=100", "chunk=1000 threads=3");
    }

    public void each(Consumer<Device> check) {
        devices.forEach((setting, device) -> {
            try {
                check.accept(device);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With " + setting + ": " + e.getMessage(), e);
            }
        });
    }

    @Override
    public void close() {
        devices.values().forEach(Device::close);
    }

    private static Device open(String settings) {
        Properties before = (Properties) System.getProperties().clone();
        try {
            for (String setting : settings.split(" ", -1)) {
                int equals = setting.indexOf('=');
                String name = setting.substring(0, equals);
                System.setProperty(
                        (name.equals("schedule") ? "heddle." : "heddle.cpu.") + name, setting.substring(equals + 1));
            }
            return Device.open("cpu");
        } finally {
            System.setProperties(before);
        }
    }
}
