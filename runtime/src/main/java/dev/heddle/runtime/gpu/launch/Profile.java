package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.format.ElementType;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * What is built in about a kind of device, for the planners to choose by. Rates are for one cycle of one multiprocessor,
 * so one profile serves a family's larger and smaller members.
 *
 * @param source the device that the figures come from
 * @param instructions that it sustains: two thirds of its lanes
 * @param doubleLanes the operations on doubles
 * @param bytes its share of the memory bus
 */
public record Profile(
        Vendor vendor,
        String architecture,
        Origin origin,
        String source,
        double instructions,
        double doubleLanes,
        double bytes) {
    private static final List<Profile> ALL = List.of(
            new Profile(Vendor.NVIDIA, "sm_75", Origin.DERIVED, "a T4", 43, 2, 5),
            new Profile(Vendor.NVIDIA, "sm_80", Origin.DERIVED, "an A100", 64, 32, 12.5),
            new Profile(Vendor.NVIDIA, "sm_86", Origin.DERIVED, "an RTX 3090", 85, 2, 6.2),
            new Profile(Vendor.NVIDIA, "sm_89", Origin.DERIVED, "an RTX 4090", 85, 2, 2.9),
            new Profile(Vendor.NVIDIA, "sm_90", Origin.DERIVED, "an H100", 85, 64, 10.625),
            new Profile(Vendor.NVIDIA, "sm_100", Origin.DERIVED, "a B200", 85, 64, 25),
            new Profile(Vendor.NVIDIA, "sm_120", Origin.DERIVED, "an RTX 5090", 85, 2, 4),
            new Profile(Vendor.AMD, "gfx90a", Origin.DERIVED, "an MI210", 43, 64, 8.5),
            new Profile(Vendor.AMD, "gfx942", Origin.DERIVED, "an MI300X", 64, 64, 7.6),
            new Profile(Vendor.AMD, "gfx1100", Origin.DERIVED, "an RX 7900 XTX", 85, 4, 7.4),
            new Profile(Vendor.CPU, "opencl-cpu", Origin.DERIVED, "an H100", 85, 64, 10.625));

    /** For a GPU whose driver names no architecture. */
    private static final String UNKNOWN_NVIDIA = "sm_86";

    private static final String UNKNOWN_AMD = "gfx1100";

    enum Vendor {
        NVIDIA,
        AMD,
        /** Any processor under OpenCL that is no GPU. */
        CPU
    }

    enum Origin {
        MEASURED,
        DERIVED
    }

    /** The vendor's profile with the nearest architecture. Other vendors' GPUs count as NVIDIA's. */
    public static Profile of(DeviceProperties device) {
        String name = device.architecture().toLowerCase(Locale.ROOT);
        if (!device.gpu()) {
            return nearest(Vendor.CPU, "");
        } else if (name.startsWith("gfx")) {
            return nearest(Vendor.AMD, name);
        } else if (name.contains("amd") || name.contains("advanced micro")) {
            return nearest(Vendor.AMD, UNKNOWN_AMD);
        }
        return nearest(Vendor.NVIDIA, name.startsWith("sm_") ? name : UNKNOWN_NVIDIA);
    }

    /** In a kernel on doubles, about every second instruction needs one of their lanes. */
    double instructions(ElementType type) {
        return type == ElementType.DOUBLE ? Math.min(instructions, 2 * doubleLanes) : instructions;
    }

    public String describe(ElementType type) {
        return "from the profile " + architecture + " for " + type + ", "
                + (origin == Origin.MEASURED
                        ? "measured with " + source
                        : "derived from the published limits of " + source + " and not measured");
    }

    private static Profile nearest(Vendor vendor, String architecture) {
        return ALL.stream()
                .filter(profile -> profile.vendor == vendor)
                .min(Comparator.comparingInt(
                        profile -> Math.abs(generation(profile.architecture) - generation(architecture))))
                .orElseThrow();
    }

    /** NVIDIA counts in decimal and AMD in hexadecimal. */
    private static int generation(String architecture) {
        String digits = architecture.replaceFirst("^(?:sm_([0-9]{1,4})|gfx([0-9a-f]{1,4}))?.*", "0$1$2");
        return Integer.parseInt(digits, architecture.startsWith("gfx") ? 16 : 10);
    }
}
