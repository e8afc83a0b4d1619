package dev.heddle.runtime.driver;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Host memory that a device copies to and from by itself.
 *
 * @param bytes in native byte order
 * @param mapped the same memory as an argument of a kernel, unless the driver cannot give it that
 */
public record Pinned(
        ByteBuffer bytes, long address, @Nullable Buffer mapped) {}
