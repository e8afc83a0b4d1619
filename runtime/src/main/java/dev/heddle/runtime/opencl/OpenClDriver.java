package dev.heddle.runtime.opencl;

import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.driver.support.DriverFailures;
import java.util.List;

/** Finds and opens the devices of all OpenCL platforms, GPUs first. */
public final class OpenClDriver implements Driver {
    @Override
    public String kind() {
        return "opencl";
    }

    @Override
    public List<DeviceProperties> devices() {
        OpenClLibrary.load();
        return OpenClDevice.all().stream().map(OpenClDevice::properties).toList();
    }

    @Override
    public Context open(int ordinal) {
        OpenClLibrary.load();
        return new OpenClContext(DriverFailures.select(kind(), OpenClDevice.all(), ordinal));
    }
}
