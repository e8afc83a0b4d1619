package dev.heddle.runtime.driver;

import java.util.Objects;

/**
 * Device memory. OpenCL 1.2 gives it no address, so a kernel receives the start of a buffer and takes any offset as an
 * argument of its own.
 *
 * @param handle meaningful only to the context that allocated it
 */
public record Buffer(long handle, long bytes) {
    /** Returns the offset, having checked that the range is inside this buffer. */
    public long checkRange(long offset, long length) {
        return Objects.checkFromIndexSize(offset, length, bytes);
    }
}
