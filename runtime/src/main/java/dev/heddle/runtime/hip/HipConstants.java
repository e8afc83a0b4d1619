package dev.heddle.runtime.hip;

/** The constants of HIP that are used, named as in its headers. */
final class HipConstants {
    static final int hipSuccess = 0;
    static final int hipErrorOutOfMemory = 2;
    static final int hipErrorNoDevice = 100;
    static final int hipMemcpyHostToDevice = 1;
    static final int hipMemcpyDeviceToHost = 2;
    static final int hipMemcpyDeviceToDevice = 3;
    static final int hipStreamNonBlocking = 1;
    static final int hipEventDisableTiming = 2;
    static final int hipHostMallocDefault = 0;
    static final int HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
    static final int HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3;
    static final int HIP_LAUNCH_PARAM_BUFFER_POINTER = 1;
    static final int HIP_LAUNCH_PARAM_BUFFER_SIZE = 2;
    static final int HIP_LAUNCH_PARAM_END = 3;
    static final int HIPRTC_SUCCESS = 0;

    private HipConstants() {}
}
