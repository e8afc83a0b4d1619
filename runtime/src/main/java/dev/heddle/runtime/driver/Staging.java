package dev.heddle.runtime.driver;

import java.nio.ByteBuffer;

/** Pinned host memory through which data reaches the device. With two, one can be filled while the other travels. */
public interface Staging {
    /** Waits for the last transfer of this area, then returns its memory, whole and in native byte order. */
    ByteBuffer await();

    /** Queues a copy from the start of this area. */
    void upload(Buffer target, long offset, int bytes);

    /** Queues a copy to the start of this area. */
    void download(Buffer source, long offset, int bytes);
}
