package dev.heddle.runtime.hip;

/**
 * Where {@code hipDeviceProp_t} has its fields. Newer headers redirect {@code hipGetDeviceProperties} to another symbol
 * with another struct; the symbol of that name keeps the layout of ROCm 5.
 */
enum HipProperty {
    name(0),
    totalGlobalMem(256),
    sharedMemPerBlock(264),
    warpSize(276),
    maxThreadsPerBlock(280),
    maxThreadsDim(284),
    maxGridSize(296),
    multiProcessorCount(336),
    l2CacheSize(340),
    gcnArchName(396),
    kernelExecTimeoutEnabled(736);

    /** Room for the struct of any release. */
    static final int STRUCT_BYTES = 4096;

    private final int offset;

    HipProperty(int offset) {
        this.offset = offset;
    }

    int offset() {
        return offset;
    }
}
