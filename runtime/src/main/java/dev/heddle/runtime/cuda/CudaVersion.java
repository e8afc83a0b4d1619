package dev.heddle.runtime.cuda;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A release of CUDA.
 *
 * @param code as {@code cuDriverGetVersion} gives it: 12090 is 12.9
 */
record CudaVersion(int code) {
    static final CudaVersion OLDEST = new CudaVersion(12_000);

    /** The release whose functions the binding imports. */
    static final CudaVersion OF_BINDING = new CudaVersion(12_090);

    private static final Pattern PTX_VERSION = Pattern.compile("\n\\.version (\\d+)\\.(\\d+)");

    /** The first release that reads some PTX. PTX 8.0 came with 12.0, and 8.5 served both 12.5 and 12.6. */
    static CudaVersion ofPtx(byte[] ptx) {
        Matcher version = PTX_VERSION.matcher(new String(ptx, StandardCharsets.ISO_8859_1));
        if (!version.find()) {
            return OLDEST;
        }
        int major = Integer.parseInt(version.group(1));
        int minor = Integer.parseInt(version.group(2));
        return new CudaVersion(1000 * (major + 4) + 10 * (major == 8 && minor > 5 ? minor + 1 : minor));
    }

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
