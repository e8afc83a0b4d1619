package dev.heddle.runtime.opencl;

import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.driver.support.DriverFailures;
import dev.heddle.runtime.driver.support.NativeLibraries;
import dev.heddle.runtime.driver.support.SignalHandlers;
import java.io.File;
import java.util.List;

/** Finds and opens the devices of all OpenCL platforms, GPUs first. */
public final class OpenClDriver implements Driver {
    private static final List<String> GPU_FILES = List.of("/dev/dri", "/dev/nvidiactl", "/dev/kfd", "/dev/dxg");

    @Override
    public String kind() {
        return "opencl";
    }

    /** Starting a platform such as pocl is slow, and on Linux a GPU shows as a device file. */
    @Override
    public boolean mayHaveGpu() {
        return NativeLibraries.WINDOWS || GPU_FILES.stream().anyMatch(file -> new File(file).exists());
    }

    @Override
    public List<DeviceProperties> devices() {
        return all().stream().map(OpenClDevice::properties).toList();
    }

    @Override
    public Context open(int ordinal) {
        OpenClDevice device = DriverFailures.select(kind(), all(), ordinal);
        return SignalHandlers.keptDuring(() -> new OpenClContext(device));
    }

    private static List<OpenClDevice> all() {
        OpenClLibrary.load();
        return SignalHandlers.keptDuring(OpenClDevice::all);
    }
}
