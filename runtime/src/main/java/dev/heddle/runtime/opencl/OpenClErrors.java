package dev.heddle.runtime.opencl;

import dev.heddle.runtime.driver.DriverException;
import java.util.Map;
import java.util.function.Function;
import org.bytedeco.opencl.global.OpenCL;

/** Turns return codes into exceptions. OpenCL has no call that names them. */
final class OpenClErrors {
    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(OpenCL.CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"),
            Map.entry(OpenCL.CL_COMPILER_NOT_AVAILABLE, "CL_COMPILER_NOT_AVAILABLE"),
            Map.entry(OpenCL.CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
            Map.entry(OpenCL.CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES"),
            Map.entry(OpenCL.CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY"),
            Map.entry(OpenCL.CL_MEM_COPY_OVERLAP, "CL_MEM_COPY_OVERLAP"),
            Map.entry(OpenCL.CL_MAP_FAILURE, "CL_MAP_FAILURE"),
            Map.entry(
                    OpenCL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                    "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"),
            Map.entry(OpenCL.CL_INVALID_VALUE, "CL_INVALID_VALUE"),
            Map.entry(OpenCL.CL_INVALID_CONTEXT, "CL_INVALID_CONTEXT"),
            Map.entry(OpenCL.CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE"),
            Map.entry(OpenCL.CL_INVALID_MEM_OBJECT, "CL_INVALID_MEM_OBJECT"),
            Map.entry(OpenCL.CL_INVALID_BUILD_OPTIONS, "CL_INVALID_BUILD_OPTIONS"),
            Map.entry(OpenCL.CL_INVALID_PROGRAM_EXECUTABLE, "CL_INVALID_PROGRAM_EXECUTABLE"),
            Map.entry(OpenCL.CL_INVALID_KERNEL_NAME, "CL_INVALID_KERNEL_NAME"),
            Map.entry(OpenCL.CL_INVALID_ARG_VALUE, "CL_INVALID_ARG_VALUE"),
            Map.entry(OpenCL.CL_INVALID_ARG_SIZE, "CL_INVALID_ARG_SIZE"),
            Map.entry(OpenCL.CL_INVALID_KERNEL_ARGS, "CL_INVALID_KERNEL_ARGS"),
            Map.entry(OpenCL.CL_INVALID_WORK_GROUP_SIZE, "CL_INVALID_WORK_GROUP_SIZE"),
            Map.entry(OpenCL.CL_INVALID_WORK_ITEM_SIZE, "CL_INVALID_WORK_ITEM_SIZE"),
            Map.entry(OpenCL.CL_INVALID_GLOBAL_WORK_SIZE, "CL_INVALID_GLOBAL_WORK_SIZE"),
            Map.entry(OpenCL.CL_INVALID_BUFFER_SIZE, "CL_INVALID_BUFFER_SIZE"));

    private OpenClErrors() {}

    static void check(String call, int result) {
        if (result != OpenCL.CL_SUCCESS) {
            boolean noRoom = result == OpenCL.CL_MEM_OBJECT_ALLOCATION_FAILURE
                    || result == OpenCL.CL_INVALID_BUFFER_SIZE
                    || result == OpenCL.CL_OUT_OF_HOST_MEMORY;
            throw new DriverException(call, result, NAMES.getOrDefault(result, "see the vendor's cl.h"), noRoom);
        }
    }

    /** Makes a call that returns a handle and stores its code. */
    static <T> T create(String call, Function<int[], T> creation) {
        int[] result = new int[1];
        T handle = creation.apply(result);
        check(call, result[0]);
        return handle;
    }
}
