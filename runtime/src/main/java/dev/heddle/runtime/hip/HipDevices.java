package dev.heddle.runtime.hip;

import static dev.heddle.runtime.hip.HipFunction.hipGetDeviceCount;
import static dev.heddle.runtime.hip.HipFunction.hipGetDeviceProperties;
import static dev.heddle.runtime.hip.HipFunction.hipInit;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the HIP runtime for its GPUs. */
final class HipDevices {
    private static final long MAX_THREADS_PER_AXIS = 0xFFFF_FFFFL;

    private HipDevices() {}

    static List<DeviceProperties> all() {
        try {
            HipCaller hip = new HipCaller();
            // Counting comes first: with no GPU, hipInit gives a less telling error.
            int count = (int) hip.get(hipGetDeviceCount);
            if (count == 0) {
                throw noDevice(null);
            }
            hip.check(hipInit, 0);
            return IntStream.range(0, count)
                    .mapToObj(ordinal -> describe(hip, ordinal))
                    .toList();
        } catch (DriverException e) {
            if (e.code() == HipConstants.hipErrorNoDevice) {
                throw noDevice(e);
            }
            throw new DeviceUnavailableException("The HIP runtime does not start: " + e.getMessage(), true, e);
        }
    }

    private static DeviceUnavailableException noDevice(@Nullable DriverException cause) {
        return new DeviceUnavailableException("The HIP runtime reports no device", false, cause);
    }

    private static DeviceProperties describe(HipCaller hip, int ordinal) {
        NativeBytes struct = new NativeBytes(HipProperty.STRUCT_BYTES);
        hip.check(hipGetDeviceProperties, struct.address(), ordinal);
        ByteBuffer fields = struct.buffer();
        long memory = fields.getLong(HipProperty.totalGlobalMem.offset());
        DeviceProperties.Limits limits = new DeviceProperties.Limits(
                fields.getInt(HipProperty.maxThreadsPerBlock.offset()),
                dim3(fields, HipProperty.maxThreadsDim),
                dim3(fields, HipProperty.maxGridSize),
                MAX_THREADS_PER_AXIS,
                (int) fields.getLong(HipProperty.sharedMemPerBlock.offset()),
                Arguments.MAX_BYTES,
                memory,
                memory);
        return new DeviceProperties(
                struct.text(HipProperty.name.offset()),
                // Code built without features, such as those of gfx942:sramecc+:xnack-, runs whichever are set.
                struct.text(HipProperty.gcnArchName.offset()).replaceFirst(":.*", ""),
                true,
                fields.getInt(HipProperty.warpSize.offset()),
                fields.getInt(HipProperty.multiProcessorCount.offset()),
                memory,
                fields.getInt(HipProperty.l2CacheSize.offset()),
                // Windows watches every GPU, whatever the runtime says.
                fields.getInt(HipProperty.kernelExecTimeoutEnabled.offset()) != 0 || NativeLibraries.WINDOWS,
                limits,
                Set.of(DeviceProperties.Capability.values()));
    }

    private static Dim3 dim3(ByteBuffer fields, HipProperty array) {
        int at = array.offset();
        return new Dim3(fields.getInt(at), fields.getInt(at + Integer.BYTES), fields.getInt(at + 2 * Integer.BYTES));
    }
}
