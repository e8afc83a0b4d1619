package dev.heddle.runtime.gpu.order;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last call that wrote some memory, and the last on each queue that has read it since. */
public final class Uses {
    private final List<QueuedCall> reads = new ArrayList<>(1);
    private volatile @Nullable QueuedCall write;

    public @Nullable QueuedCall lastWrite() {
        return write;
    }

    /** Takes a call that comes after the last write. */
    public synchronized void read(QueuedCall call) {
        for (int i = 0; i < reads.size(); i++) {
            if (reads.get(i).precedes(call.timeline())) {
                reads.set(i, call);
                return;
            }
        }
        reads.add(call);
    }

    /** Takes a call that comes after the last write, and first waits for the reads on other queues. */
    public synchronized void write(QueuedCall call) {
        for (int i = 0; i < reads.size(); i++) {
            QueuedCall read = reads.get(i);
            if (!read.precedes(call.timeline())) {
                read.timeline().await(read.number());
            }
        }
        reads.clear();
        write = call;
    }

    public synchronized List<QueuedCall> all() {
        List<QueuedCall> all = new ArrayList<>(reads);
        QueuedCall last = write;
        if (last != null) {
            all.add(last);
        }
        return all;
    }
}
