package dev.heddle.runtime.opencl;

import static dev.heddle.runtime.opencl.OpenClErrors.check;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_AVAILABLE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_COMPILER_AVAILABLE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_ENDIAN_LITTLE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_EXTENSIONS;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_GLOBAL_MEM_CACHE_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_GLOBAL_MEM_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_LOCAL_MEM_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_MAX_COMPUTE_UNITS;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_MAX_MEM_ALLOC_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_MAX_PARAMETER_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_MAX_WORK_GROUP_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_MAX_WORK_ITEM_SIZES;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_NAME;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_NOT_FOUND;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_PROFILE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_SINGLE_FP_CONFIG;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_TYPE;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_TYPE_ALL;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_TYPE_GPU;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_VENDOR;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_VERSION;
import static org.bytedeco.opencl.global.OpenCL.CL_DRIVER_VERSION;
import static org.bytedeco.opencl.global.OpenCL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
import static org.bytedeco.opencl.global.OpenCL.CL_FP_DENORM;
import static org.bytedeco.opencl.global.OpenCL.CL_PLATFORM_NAME;
import static org.bytedeco.opencl.global.OpenCL.CL_SUCCESS;
import static org.bytedeco.opencl.global.OpenCL.clGetDeviceIDs;
import static org.bytedeco.opencl.global.OpenCL.clGetDeviceInfo;
import static org.bytedeco.opencl.global.OpenCL.clGetPlatformIDs;
import static org.bytedeco.opencl.global.OpenCL.clGetPlatformInfo;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DeviceProperties.Capability;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.opencl._cl_device_id;
import org.bytedeco.opencl._cl_platform_id;
import org.jspecify.annotations.Nullable;

/**
 * A device as its platform describes it.
 *
 * @param identity changes whenever a cached program may no longer fit
 */
record OpenClDevice(_cl_device_id id, String identity, DeviceProperties properties) {
    /** {@code CL_PLATFORM_NOT_FOUND_KHR}, which the loader returns and the binding lacks. */
    private static final int PLATFORM_NOT_FOUND = -1001;

    /** {@code CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV}. */
    private static final int KERNEL_EXEC_TIMEOUT = 0x4005;

    /** So that a grid's size fits a 32-bit {@code size_t}, and that of vendors who count in 32 bits anyway. */
    private static final long MAX_THREADS_PER_AXIS = Integer.MAX_VALUE;

    /** OpenCL states no limit. This is CUDA's, which NVIDIA's OpenCL shares. */
    private static final Dim3 MAX_BLOCKS = new Dim3(Integer.MAX_VALUE, 65_535, 65_535);

    /** One platform that fails does not hide the devices of the others. */
    static List<OpenClDevice> all() {
        List<OpenClDevice> devices = new ArrayList<>();
        DriverException failure = null;
        List<Pointer> platforms = platforms();
        for (Pointer platform : platforms) {
            try {
                devices.addAll(of(new _cl_platform_id(platform)));
            } catch (DriverException e) {
                failure = e;
            }
        }
        if (devices.isEmpty()) {
            throw failure != null ? unavailable(failure) : without(platforms);
        }
        devices.sort(Comparator.comparing(device -> !device.properties.gpu()));
        return devices;
    }

    private static DeviceUnavailableException unavailable(DriverException failure) {
        return new DeviceUnavailableException("OpenCL does not start: " + failure.getMessage(), true, failure);
    }

    /** Says why platforms that answer have no device to give. */
    private static DeviceUnavailableException without(List<Pointer> platforms) {
        List<String> names = platforms.stream()
                .map(_cl_platform_id::new)
                .map(platform -> new OpenClInfo(
                                "clGetPlatformInfo",
                                (name, size, value, needed) -> clGetPlatformInfo(platform, name, size, value, needed))
                        .text(CL_PLATFORM_NAME))
                .toList();
        Optional<String> fault = names.contains(PoclCache.PLATFORM) ? PoclCache.fault() : Optional.empty();
        return new DeviceUnavailableException(
                fault.orElse("No OpenCL platform has a device that compiles OpenCL C 1.2. The platforms are " + names),
                fault.isPresent(),
                null);
    }

    private static List<Pointer> platforms() {
        try {
            return handles(
                    "clGetPlatformIDs", PLATFORM_NOT_FOUND, (size, list, count) -> clGetPlatformIDs(size, list, count));
        } catch (DriverException e) {
            throw unavailable(e);
        }
    }

    private static List<OpenClDevice> of(_cl_platform_id platform) {
        List<OpenClDevice> usable = new ArrayList<>();
        Listing listing = (size, list, count) -> clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, size, list, count);
        for (Pointer handle : handles("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, listing)) {
            _cl_device_id id = new _cl_device_id(handle);
            OpenClInfo info = new OpenClInfo(
                    "clGetDeviceInfo", (name, size, value, needed) -> clGetDeviceInfo(id, name, size, value, needed));
            if (isUsable(info)) {
                DeviceProperties properties = describe(info);
                String identity = String.join(
                        "\n", properties.name(), info.text(CL_DEVICE_VERSION), info.text(CL_DRIVER_VERSION));
                usable.add(new OpenClDevice(id, identity, properties));
            }
        }
        return usable;
    }

    /** Only the full profile is sure to have 64-bit integers. */
    private static boolean isUsable(OpenClInfo info) {
        return info.number(CL_DEVICE_AVAILABLE) != 0
                && info.number(CL_DEVICE_COMPILER_AVAILABLE) != 0
                && info.number(CL_DEVICE_ENDIAN_LITTLE) != 0
                && info.text(CL_DEVICE_PROFILE).equals("FULL_PROFILE")
                && !info.text(CL_DEVICE_VERSION).matches("OpenCL 1\\.[01]\\b.*");
    }

    private static DeviceProperties describe(OpenClInfo info) {
        boolean gpu = (info.number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
        LongBuffer sizes = info.bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES).buffer().asLongBuffer();
        DeviceProperties.Limits limits = new DeviceProperties.Limits(
                (int) info.number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                new Dim3((int) sizes.get(0), (int) sizes.get(1), (int) sizes.get(2)),
                MAX_BLOCKS,
                MAX_THREADS_PER_AXIS,
                (int) info.number(CL_DEVICE_LOCAL_MEM_SIZE),
                (int) Math.min(info.number(CL_DEVICE_MAX_PARAMETER_SIZE), Arguments.MAX_BYTES),
                // A processor has no memory of its own for constants, whatever it reports.
                info.number(gpu ? CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE : CL_DEVICE_GLOBAL_MEM_SIZE),
                info.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
        return new DeviceProperties(
                info.text(CL_DEVICE_NAME),
                info.text(CL_DEVICE_VENDOR),
                gpu,
                0,
                (int) info.number(CL_DEVICE_MAX_COMPUTE_UNITS),
                info.number(CL_DEVICE_GLOBAL_MEM_SIZE),
                info.number(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                gpu && mayHaveWatchdog(info),
                limits,
                capabilities(info));
    }

    /** Only NVIDIA tells. */
    private static boolean mayHaveWatchdog(OpenClInfo info) {
        return !info.text(CL_DEVICE_EXTENSIONS).contains("cl_nv_device_attribute_query")
                || info.number(KERNEL_EXEC_TIMEOUT) != 0;
    }

    private static Set<Capability> capabilities(OpenClInfo info) {
        long floats = info.number(CL_DEVICE_SINGLE_FP_CONFIG);
        List<String> extensions = List.of(info.text(CL_DEVICE_EXTENSIONS).split("\\s+"));
        return Stream.of(Capability.values())
                .filter(capability -> switch (capability) {
                    case DOUBLE -> extensions.contains("cl_khr_fp64");
                    case FLOAT_DENORMALS -> (floats & CL_FP_DENORM) != 0;
                    case EXACT_FLOAT_DIVIDE_AND_SQRT -> (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
                    case LONG_ATOMICS -> extensions.contains("cl_khr_int64_base_atomics");
                })
                .collect(Collectors.toUnmodifiableSet());
    }

    private interface Listing {
        int list(int size, @Nullable PointerPointer<Pointer> handles, int[] count);
    }

    private static List<Pointer> handles(String call, int noneFound, Listing listing) {
        int[] count = new int[1];
        int result = listing.list(0, null, count);
        if (result == noneFound || (result == CL_SUCCESS && count[0] == 0)) {
            return List.of();
        }
        check(call, result);
        int size = count[0];
        NativeBytes handles = new NativeBytes(size * Long.BYTES);
        check(call, listing.list(size, new PointerPointer<>(handles.pointer()), count));
        return IntStream.range(0, size)
                .mapToObj(i -> NativeBytes.at(handles.buffer().getLong(i * Long.BYTES)))
                .toList();
    }
}
