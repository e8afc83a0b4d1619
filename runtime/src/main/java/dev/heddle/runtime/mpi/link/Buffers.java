package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.backend.Heap;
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

    NativeBytes take(int length, boolean forCells) {
        int size = Math.max(SMALLEST, Integer.highestOneBit(length - 1) << 1);
        NativeBytes idle = idle(size).pollLast();
        if (idle == null) {
            if (forCells) {
                Heap.announce(size);
            }
            return new NativeBytes(size);
        }
        idleBytes -= size;
        return idle;
    }

    void giveBack(NativeBytes bytes) {
        int size = bytes.buffer().capacity();
        idle(size).addLast(bytes);
        idleBytes += size;
    }

    /** Comes between calls, so that one which has had its buffers once gets them again. The largest go first. */
    void trim() {
        for (int size = Messages.MAX_BYTES; size > 0 && idleBytes > MAX_IDLE_BYTES; size /= 2) {
            while (idleBytes > MAX_IDLE_BYTES && idle(size).pollFirst() != null) {
                idleBytes -= size;
            }
        }
    }

    private Deque<NativeBytes> idle(int size) {
        return idleBySize.computeIfAbsent(size, unused -> new ArrayDeque<>());
    }
}
