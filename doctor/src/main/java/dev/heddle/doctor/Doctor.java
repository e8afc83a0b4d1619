package dev.heddle.doctor;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.backend.DeviceUnavailableException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Lists the devices, says why any kind is missing, and tries each that is there. */
public final class Doctor {
    /** The kinds that a machine may lack. */
    private static final List<String> GPU_KINDS = List.of("cuda", "hip", "opencl");

    private enum Verdict {
        OK("ok"),
        MISSING("missing"),
        FAILED("FAILED");

        private final String label;

        Verdict(String label) {
            this.label = label;
        }
    }

    private record Finding(Verdict verdict, String detail) {}

    private Doctor() {}

    /**
     * Exits with 1 if a device fails.
     *
     * @param arguments the devices to try, of which none may then be missing; or nothing, for all
     */
    public static void main(String[] arguments) {
        if (Stream.of(arguments).anyMatch(argument -> argument.startsWith("-"))) {
            System.err.println(
                    "Usage: java -jar heddle-doctor.jar [DEVICE...]\nA device is named as in cpu, opencl or cuda:1.");
            System.exit(2);
        }
        System.out.println("Java " + Runtime.version() + " on " + System.getProperty("os.name") + " "
                + System.getProperty("os.arch") + ", with a heap of at most "
                + (Runtime.getRuntime().maxMemory() >> 20) + " MiB for CPU grids\n");
        boolean named = arguments.length > 0;
        boolean healthy = true;
        for (String name : named ? List.of(arguments) : everyName()) {
            // The name comes first, so that a driver that hangs or crashes is known by it.
            System.out.printf("%-10s ", name);
            System.out.flush();
            Finding finding = examine(name);
            System.out.printf("%-8s %s%n", finding.verdict().label, finding.detail());
            healthy &= finding.verdict() == Verdict.OK || (finding.verdict() == Verdict.MISSING && !named);
        }
        if (!named) {
            healthy &= reportChoice();
        }
        System.exit(healthy ? 0 : 1);
    }

    /** A kind that has no device stands for itself, since opening it says why. */
    private static List<String> everyName() {
        List<String> available = Device.available();
        Stream<String> absent =
                GPU_KINDS.stream().filter(kind -> available.stream().noneMatch(name -> name.startsWith(kind + ":")));
        return Stream.concat(available.stream(), absent).toList();
    }

    private static Finding examine(String name) {
        try (Device device = Device.open(name)) {
            return Probe.mistake(device)
                    .map(mistake -> new Finding(Verdict.FAILED, device.name() + ": " + mistake))
                    .orElseGet(() -> new Finding(Verdict.OK, device.name() + cpuCode(name)));
        } catch (RuntimeException | LinkageError e) {
            boolean missing = e instanceof DeviceUnavailableException unavailable && !unavailable.isPresent();
            return new Finding(missing ? Verdict.MISSING : Verdict.FAILED, reason(e));
        }
    }

    private static String cpuCode(String device) {
        return device.equals("cpu") || device.startsWith("cpu:") ? "; its code is " + Probe.cpuForm() : "";
    }

    private static boolean reportChoice() {
        try (Device device = Device.open()) {
            System.out.println("\nDevice.open() takes " + device.name());
            return true;
        } catch (RuntimeException e) {
            System.out.println("\nDevice.open() fails: " + reason(e));
            return false;
        }
    }

    private static String reason(Throwable thrown) {
        return Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
    }
}
