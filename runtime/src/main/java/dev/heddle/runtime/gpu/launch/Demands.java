package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Need;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor;

/** What a kernel asks of a device, as far as its descriptor tells. */
public final class Demands {
    private Demands() {}

    /**
     * Loads nothing.
     *
     * @throws IllegalStateException if the device cannot run the kernel, or not with Java's results
     */
    public static void check(String device, DeviceProperties properties, KernelDescriptor kernel) {
        for (Need need : kernel.gpu().needs()) {
            if (!properties.capabilities().contains(DeviceProperties.Capability.valueOf(need.name()))) {
                throw refusal(device, kernel, lack(need));
            }
        }
        for (Entry entry : kernel.gpu().entries()) {
            if (!argumentsFit(entry, properties) && !isOptional(entry)) {
                throw refusal(
                        device,
                        kernel,
                        "its arrays, scalars and outputs take " + argumentBytes(entry)
                                + " bytes of arguments, and the device allows " + argumentLimit(properties));
            }
        }
        if (kernel.gpu().tableBytes() > properties.limits().tableBytes()) {
            throw refusal(
                    device,
                    kernel,
                    "its constant tables take " + kernel.gpu().tableBytes()
                            + " bytes, and the device allows "
                            + properties.limits().tableBytes()
                            + ". Pass a large table as an array, or use another device.");
        }
    }

    static IllegalStateException refusal(String device, KernelDescriptor kernel, String reason) {
        return new IllegalStateException(device + " cannot run kernel " + kernel.name() + ": " + reason);
    }

    /** Only an OpenCL device allows less than the most, and there an entry may pack its arguments. */
    static boolean argumentsFit(Entry entry, DeviceProperties properties) {
        return argumentBytes(entry)
                <= (entry.sizes().containsKey(Size.PACKS_ARGUMENTS) ? Arguments.MAX_BYTES : argumentLimit(properties));
    }

    /** A kernel can do with its general entry, so the others are left out where they ask too much of the device. */
    static boolean isOptional(Entry entry) {
        return switch (entry.schedule()) {
            case GENERAL, REDUCE, SCAN, HISTOGRAM, SCATTER, PARTITION, MERGE, SERIAL, MARK, COMPACT -> false;
            default -> true;
        };
    }

    /**
     * Whether an entry's compiler has put registers into memory.
     *
     * @param fallback the entry that serves every call. What it takes is no sign of a spill, since it may be the math
     *     library's stack, and if it is one there is nothing better.
     */
    static boolean spills(Entry entry, EntryPoint point, EntryPoint fallback) {
        return point.localBytes() - fallback.localBytes() > entry.sizes().getOrDefault(Size.LOCAL_BYTES, 0);
    }

    private static int argumentLimit(DeviceProperties properties) {
        return Math.min(Arguments.MAX_BYTES, properties.limits().argumentBytes());
    }

    private static int argumentBytes(Entry entry) {
        return entry.arguments().stream()
                .mapToInt(argument -> argument.kind().bytes())
                .sum();
    }

    private static String lack(Need need) {
        return switch (need) {
            case DOUBLE -> "it has no doubles. Compute in float, or use another device.";
            case FLOAT_DENORMALS ->
                "it flushes tiny floats to zero, which Java does not. Add @FastMath, or use another device.";
            case EXACT_FLOAT_DIVIDE_AND_SQRT ->
                "it rounds float division and square roots otherwise than Java. Add @FastMath, or use another device.";
            case LONG_ATOMICS -> "it has no 64-bit atomics. Use a 32-bit result, or another device.";
        };
    }
}
