package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Overlap;
import dev.heddle.runtime.backend.SpoiledGridException;
import dev.heddle.runtime.backend.View;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** The cells of one grid that failed calls were writing. Only a call that has claimed the grid to write it changes them. */
final class Spoilage {
    private record Spoiled(View cells, WeakReference<Thread> caller, RuntimeException failure) {}

    private List<Spoiled> all = List.of();

    boolean isNone() {
        return all.isEmpty();
    }

    /** Notes that the calling thread is about to be thrown a failure. */
    void add(View cells, RuntimeException failure) {
        List<Spoiled> next = new ArrayList<>(all);
        next.removeIf(spoiled -> Overlap.contains(cells, spoiled.cells));
        next.add(new Spoiled(cells, new WeakReference<>(Thread.currentThread()), failure));
        all = next;
    }

    void overwrite(View cells) {
        if (!isNone()) {
            all.removeIf(spoiled -> Overlap.contains(cells, spoiled.cells));
        }
    }

    /** Refuses cells that were spoiled by a call whose failure this thread was not thrown. */
    void requireSound(Cells read) {
        for (int i = 0; i < all.size(); i++) {
            Spoiled spoiled = all.get(i);
            if (!spoiled.caller.refersTo(Thread.currentThread()) && Overlap.between(read.view(), spoiled.cells)) {
                throw new SpoiledGridException(read.toString(), spoiled.failure);
            }
        }
    }
}
