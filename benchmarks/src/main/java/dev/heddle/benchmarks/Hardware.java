package dev.heddle.benchmarks;

import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the figures were taken on. */
public record Hardware(String device, String processor) {
    /** Describes the device named, or says why it cannot be opened. The GPU kit starts with this. */
    public static void main(String[] arguments) throws IOException {
        try {
            System.out.println(of(arguments[0]).describe());
        } catch (RuntimeException e) {
            System.out.println(e);
            System.exit(1);
        }
    }

    static Hardware of(String deviceName) throws IOException {
        Path description = Path.of("/proc/cpuinfo");
        List<String> lines = Files.exists(description) ? Files.readAllLines(description) : List.of();
        String processor = lines.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        try (Device device = Device.open(deviceName)) {
            return new Hardware(device.name(), processor);
        }
    }

    boolean isEmulated() {
        return device.contains("test double");
    }

    String describe() {
        return "Device: " + device + ". Host: " + processor + ", "
                + Runtime.getRuntime().availableProcessors() + " logical processors, " + System.getProperty("os.name")
                + ", Java " + Runtime.version() + ".";
    }
}
