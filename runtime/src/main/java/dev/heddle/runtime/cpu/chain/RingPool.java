package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.format.ElementType;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The memory of one chain's rings, which the next takes over where it fits, since fresh memory is not in any cache. */
final class RingPool {
    private final List<HeapStorage> taken = new ArrayList<>();
    private SoftReference<List<HeapStorage>> idle = new SoftReference<>(new ArrayList<>());

    /** One array with any contents, whose cells stay where they are until the chain ends. */
    synchronized HeapStorage take(ElementType type, int[] shape) {
        List<HeapStorage> known = idle.get();
        HeapStorage window = null;
        for (int i = 0; known != null && window == null && i < known.size(); i++) {
            window = known.get(i).type() == type && Arrays.equals(known.get(i).shape(), shape) ? known.remove(i) : null;
        }
        window = window != null ? window : new HeapStorage(type, shape, Integer.MAX_VALUE);
        HeapStorage.admit(View.dense(window, shape));
        window.addLaterReaders(1);
        taken.add(window);
        return window;
    }

    synchronized void endChain() {
        if (!taken.isEmpty()) {
            taken.forEach(window -> window.addLaterReaders(-1));
            idle = new SoftReference<>(new ArrayList<>(taken));
            taken.clear();
        }
    }
}
