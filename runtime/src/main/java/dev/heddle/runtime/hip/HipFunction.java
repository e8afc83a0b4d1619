package dev.heddle.runtime.hip;

import static dev.heddle.runtime.driver.support.CType.INT;
import static dev.heddle.runtime.driver.support.CType.POINTER;
import static dev.heddle.runtime.driver.support.CType.SIZE;
import static dev.heddle.runtime.driver.support.CType.UNSIGNED_CHAR;
import static dev.heddle.runtime.driver.support.CType.UNSIGNED_INT;
import static dev.heddle.runtime.driver.support.CType.UNSIGNED_SHORT;

import dev.heddle.runtime.driver.support.CType;
import java.util.List;

/** The functions of HIP and hiprtc that are called, named as in their headers, each with its result type first. */
@SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
enum HipFunction {
    hipInit(INT, UNSIGNED_INT),
    hipRuntimeGetVersion(INT, POINTER),
    hipGetErrorName(POINTER, INT),
    hipGetDeviceCount(INT, POINTER),
    hipGetDeviceProperties(INT, POINTER, INT),
    hipSetDevice(INT, INT),
    hipStreamCreateWithFlags(INT, POINTER, UNSIGNED_INT),
    hipStreamSynchronize(INT, POINTER),
    hipStreamDestroy(INT, POINTER),
    hipEventCreateWithFlags(INT, POINTER, UNSIGNED_INT),
    hipEventRecord(INT, POINTER, POINTER),
    hipEventSynchronize(INT, POINTER),
    hipEventDestroy(INT, POINTER),
    hipMalloc(INT, POINTER, SIZE),
    hipFree(INT, POINTER),
    hipHostMalloc(INT, POINTER, SIZE, UNSIGNED_INT),
    hipHostFree(INT, POINTER),
    hipMemsetD8Async(INT, POINTER, UNSIGNED_CHAR, SIZE, POINTER),
    hipMemsetD16Async(INT, POINTER, UNSIGNED_SHORT, SIZE, POINTER),
    hipMemsetD32Async(INT, POINTER, INT, SIZE, POINTER),
    hipMemcpyAsync(INT, POINTER, POINTER, SIZE, INT, POINTER),
    hipMemcpy2DAsync(INT, POINTER, SIZE, POINTER, SIZE, SIZE, SIZE, INT, POINTER),
    hipModuleLoadData(INT, POINTER, POINTER),
    hipModuleUnload(INT, POINTER),
    hipModuleGetFunction(INT, POINTER, POINTER, POINTER),
    hipFuncGetAttribute(INT, POINTER, INT, POINTER),
    hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(INT, POINTER, POINTER, INT, SIZE),
    hipModuleLaunchKernel(
            INT,
            POINTER,
            UNSIGNED_INT,
            UNSIGNED_INT,
            UNSIGNED_INT,
            UNSIGNED_INT,
            UNSIGNED_INT,
            UNSIGNED_INT,
            UNSIGNED_INT,
            POINTER,
            POINTER,
            POINTER),
    hipGraphCreate(INT, POINTER, UNSIGNED_INT),
    hipGraphAddKernelNode(INT, POINTER, POINTER, POINTER, SIZE, POINTER),
    hipGraphInstantiate(INT, POINTER, POINTER, POINTER, POINTER, SIZE),
    hipGraphExecKernelNodeSetParams(INT, POINTER, POINTER, POINTER),
    hipGraphLaunch(INT, POINTER, POINTER),
    hipGraphExecDestroy(INT, POINTER),
    hipGraphDestroy(INT, POINTER),
    hiprtcVersion(INT, POINTER, POINTER),
    hiprtcGetErrorString(POINTER, INT),
    hiprtcCreateProgram(INT, POINTER, POINTER, POINTER, INT, POINTER, POINTER),
    hiprtcCompileProgram(INT, POINTER, INT, POINTER),
    hiprtcGetProgramLogSize(INT, POINTER, POINTER),
    hiprtcGetProgramLog(INT, POINTER, POINTER),
    hiprtcGetCodeSize(INT, POINTER, POINTER),
    hiprtcGetCode(INT, POINTER, POINTER),
    hiprtcDestroyProgram(INT, POINTER);

    private final CType result;
    private final List<CType> parameters;

    HipFunction(CType result, CType... parameters) {
        this.result = result;
        this.parameters = List.of(parameters);
    }

    CType result() {
        return result;
    }

    List<CType> parameters() {
        return parameters;
    }
}
