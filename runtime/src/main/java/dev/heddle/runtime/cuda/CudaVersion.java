package dev.heddle.runtime.cuda;

import dev.heddle.runtime.backend.DeviceUnavailableException;

/**
 * A release of CUDA.
 *
 * @param code as {@code cuDriverGetVersion} gives it: 12090 is 12.9
 */
record CudaVersion(int code) {
    static final CudaVersion OLDEST = new CudaVersion(12_000);

    /** The release whose functions the binding imports. */
    static final CudaVersion OF_BINDING = new CudaVersion(12_090);

    /** Refuses a driver of this release if it is older than the one needed. */
    void require(CudaVersion needed, String user) {
        if (code < needed.code) {
            throw new DeviceUnavailableException(shortfall(needed, user), true, null);
        }
    }

    String shortfall(CudaVersion needed, String user) {
        return "The NVIDIA driver supports CUDA " + this + ", and " + user + " needs " + needed + ": install "
                + (needed.equals(OLDEST)
                        ? "driver 525 or later"
                        : needed.equals(OF_BINDING) ? "driver 575 or later" : "a driver for that");
    }

    @Override
    public String toString() {
        return code / 1000 + "." + code % 1000 / 10;
    }
}
