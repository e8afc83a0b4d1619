package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.format.CompiledKernel;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The messages that CUDA, HIP and OpenCL share. */
public final class DriverFailures {
    private DriverFailures() {}

    /** The device with an ordinal that the user named. */
    public static <T> T select(String kind, List<T> devices, int ordinal) {
        if (ordinal < 0 || ordinal >= devices.size()) {
            String known = IntStream.range(0, devices.size())
                    .mapToObj(i -> kind + ":" + i)
                    .collect(Collectors.joining(", "));
            throw new DeviceUnavailableException(
                    "There is no " + kind + ":" + ordinal + "; this machine has " + known, false, null);
        }
        return devices.get(ordinal);
    }

    /**
     * A kernel that has no code for a device, and no compiler at hand.
     *
     * @param built the kernel's binaries for this vendor
     */
    public static IllegalStateException noBinary(
            CompiledKernel kernel,
            DeviceProperties device,
            List<Binary> built,
            String compiler,
            @Nullable Throwable cause) {
        String has = built.isEmpty()
                ? "it was built for none of that vendor's GPUs"
                : "it was built for " + built.stream().map(Binary::architecture).collect(Collectors.joining(", "));
        return new IllegalStateException(
                "Kernel " + kernel.descriptor().name() + " has no binary that " + device.name() + " can run: " + has
                        + ". Build with heddle-maven-plugin or the Gradle plugin, and " + device.architecture()
                        + " among its architectures, or install " + compiler + " to compile it at first use."
                        + (cause == null ? "" : " " + cause.getMessage()),
                cause);
    }

    /** A vendor's compiler that refused a kernel's source. */
    public static IllegalStateException notCompiled(String kernel, String compiler, String target, String log) {
        return new IllegalStateException(
                compiler + " cannot compile kernel " + kernel + " for " + target + ":\n" + log.strip());
    }
}
