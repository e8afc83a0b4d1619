package application;

import dev.heddle.runtime.Device;
import formulas.Optics;
import kernels.LensKernels;

public class Main {
    public static void main(String[] args) {
        try (Device device = Device.open()) {
            var depth = device.copyOf(new double[] {1, 2, 3});
            System.out.println("path " + LensKernels.on(device).path(depth, Optics.Glass.CROWN));
        }
    }
}
