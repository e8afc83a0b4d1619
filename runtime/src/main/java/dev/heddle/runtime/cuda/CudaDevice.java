package dev.heddle.runtime.cuda;

import static dev.heddle.runtime.cuda.CudaErrors.check;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_NO_DEVICE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_STUB_LIBRARY;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_WARP_SIZE;
import static org.bytedeco.cuda.global.cudart.cuDeviceGet;
import static org.bytedeco.cuda.global.cudart.cuDeviceGetAttribute;
import static org.bytedeco.cuda.global.cudart.cuDeviceGetCount;
import static org.bytedeco.cuda.global.cudart.cuDeviceGetName;
import static org.bytedeco.cuda.global.cudart.cuDeviceTotalMem;
import static org.bytedeco.cuda.global.cudart.cuDriverGetVersion;
import static org.bytedeco.cuda.global.cudart.cuInit;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;

/**
 * A GPU as the driver describes it.
 *
 * @param capability ten times the major version plus the minor, as in {@code sm_90}
 */
record CudaDevice(int handle, int capability, CudaVersion driver, DeviceProperties properties) {
    private static final int NAME_BYTES = 256;

    static List<CudaDevice> all() {
        try {
            int[] value = new int[1];
            check("cuInit", cuInit(0));
            check("cuDriverGetVersion", cuDriverGetVersion(value));
            CudaVersion driver = new CudaVersion(value[0]);
            driver.require(CudaVersion.OLDEST, "Heddle");
            check("cuDeviceGetCount", cuDeviceGetCount(value));
            if (value[0] == 0) {
                throw noDevice(null);
            }
            return IntStream.range(0, value[0])
                    .mapToObj(ordinal -> describe(ordinal, driver))
                    .toList();
        } catch (DriverException e) {
            if (e.code() == CUDA_ERROR_NO_DEVICE || e.code() == CUDA_ERROR_STUB_LIBRARY) {
                throw noDevice(e);
            }
            throw new DeviceUnavailableException("The NVIDIA driver does not start: " + e.getMessage(), true, e);
        }
    }

    private static DeviceUnavailableException noDevice(@Nullable DriverException cause) {
        return new DeviceUnavailableException("The NVIDIA driver reports no device", false, cause);
    }

    private static CudaDevice describe(int ordinal, CudaVersion driver) {
        int[] handle = new int[1];
        check("cuDeviceGet", cuDeviceGet(handle, ordinal));
        int device = handle[0];
        NativeBytes name = new NativeBytes(NAME_BYTES);
        check("cuDeviceGetName", cuDeviceGetName(name.buffer(), NAME_BYTES, device));
        NativeBytes total = new NativeBytes(Long.BYTES);
        check("cuDeviceTotalMem", cuDeviceTotalMem(new SizeTPointer(total.pointer()), device));
        long memory = total.buffer().getLong(0);
        int capability = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                + attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
        DeviceProperties properties = new DeviceProperties(
                name.text(0),
                "sm_" + capability,
                true,
                attribute(device, CU_DEVICE_ATTRIBUTE_WARP_SIZE),
                attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                memory,
                attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
                attribute(device, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
                limits(device, memory),
                Set.of(DeviceProperties.Capability.values()));
        return new CudaDevice(device, capability, driver, properties);
    }

    private static DeviceProperties.Limits limits(int device, long memory) {
        return new DeviceProperties.Limits(
                attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                new Dim3(
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)),
                new Dim3(
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)),
                Long.MAX_VALUE,
                attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                Arguments.MAX_BYTES,
                memory,
                memory);
    }

    private static int attribute(int device, int attribute) {
        int[] value = new int[1];
        check("cuDeviceGetAttribute", cuDeviceGetAttribute(value, attribute, device));
        return value[0];
    }
}
