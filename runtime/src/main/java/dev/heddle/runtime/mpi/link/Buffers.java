package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.driver.support.NativeBytes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Native memory for messages. It is reused, since fresh memory is slow to get and a network has to register it. */
final class Buffers {
    private static final long MAX_IDLE_BYTES = 128 << 20;
    private static final int SMALLEST = 256;

    private final Map<Integer, Deque<NativeBytes>> idleBySize = new HashMap<>();
    private long idleBytes;

    NativeBytes take(int length) {
        int size = Math.max(SMALLEST, Integer.highestOneBit(length - 1) << 1);
        NativeBytes idle = idle(size).pollLast();
        if (idle == null) {
            return new NativeBytes(size);
        }
        idleBytes -= size;
        return idle;
    }

    void giveBack(NativeBytes bytes) {
        int size = bytes.buffer().capacity();
        if (idleBytes + size <= MAX_IDLE_BYTES) {
            idle(size).addLast(bytes);
            idleBytes += size;
        }
    }

    private Deque<NativeBytes> idle(int size) {
        return idleBySize.computeIfAbsent(size, unused -> new ArrayDeque<>());
    }
}
