package dev.heddle.it.drivers;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.backend.DeviceUnavailableException;

/** A program that opens the preferred device, lists a driver's devices twice, or launches one kernel of {@code faults.inc}. */
final class Probe {
    private Probe() {}

    public static void main(String[] arguments) {
        if (System.getProperty(Vendor.PROPERTY) == null) {
            try (Device device = Device.open()) {
                System.out.println(device.name());
            }
            return;
        }
        if (arguments.length > 0) {
            try (FaultKernels kernels = new FaultKernels()) {
                System.out.println(kernels.run(arguments[0], 1, 1, Integer.parseInt(arguments[1]))[0]);
            }
            return;
        }
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(Vendor.underTest().driver().devices().get(0).name());
            } catch (DeviceUnavailableException e) {
                System.out.println((e.isPresent() ? "present: " : "absent: ") + e.getMessage());
            }
        }
    }
}
