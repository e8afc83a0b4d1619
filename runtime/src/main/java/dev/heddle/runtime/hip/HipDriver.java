package dev.heddle.runtime.hip;

import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.driver.support.DriverFailures;
import java.util.List;

/** Finds and opens AMD GPUs. */
public final class HipDriver implements Driver {
    @Override
    public String kind() {
        return "hip";
    }

    @Override
    public List<DeviceProperties> devices() {
        HipLibrary.load();
        return HipDevices.all();
    }

    @Override
    public Context open(int ordinal) {
        List<DeviceProperties> devices = devices();
        return new HipContext(ordinal, DriverFailures.select(kind(), devices, ordinal), devices.size() == 1);
    }
}
