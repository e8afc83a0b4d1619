package dev.heddle.runtime.cuda;

import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.driver.support.DriverFailures;
import java.util.List;

/** Finds and opens NVIDIA GPUs. */
public final class CudaDriver implements Driver {
    @Override
    public String kind() {
        return "cuda";
    }

    @Override
    public List<DeviceProperties> devices() {
        CudaLibrary.load();
        return CudaDevice.all().stream().map(CudaDevice::properties).toList();
    }

    @Override
    public Context open(int ordinal) {
        CudaLibrary.load();
        List<CudaDevice> devices = CudaDevice.all();
        return new CudaContext(DriverFailures.select(kind(), devices, ordinal), devices.size() == 1);
    }
}
