package dev.heddle.runtime.backend;

import java.nio.ByteBuffer;

/** The caller's side of a copy, a nested array or a buffer, as cells numbered in row-major order. */
public interface HostCells {
    /** Whether only the calling thread may touch them. */
    default boolean isConfined() {
        return false;
    }

    /** Copies cells into a primitive array. */
    void get(long start, Object array, int at, int count);

    /** Copies cells from a primitive array. */
    void put(long start, Object array, int at, int count);

    /** Copies cells to the start of a buffer, in its byte order. A boolean is one byte. */
    void get(long start, ByteBuffer bytes, int count);

    /** Copies cells from the start of a buffer, in its byte order. */
    void put(long start, ByteBuffer bytes, int count);
}
