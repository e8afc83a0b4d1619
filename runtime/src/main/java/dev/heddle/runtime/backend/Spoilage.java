package dev.heddle.runtime.backend;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** The cells of one grid that failed calls were writing. */
public final class Spoilage {
    private record Spoiled(View cells, WeakReference<Thread> caller, RuntimeException failure) {}

    private volatile List<Spoiled> all = List.of();

    public boolean isNone() {
        return all.isEmpty();
    }

    /** Notes a failure that the caller is thrown. */
    public synchronized void add(View cells, Thread caller, RuntimeException failure) {
        List<Spoiled> next = outside(cells);
        next.add(new Spoiled(cells, new WeakReference<>(caller), failure));
        all = next;
    }

    /**
     * The same for a call that is about to throw it itself.
     *
     * @param read by the call, which leaves those whole for lack of memory
     */
    public void addThrown(View cells, List<View> read, RuntimeException failure) {
        boolean whole = failure instanceof DeviceMemoryException noRoom
                && !noRoom.isPartway()
                && read.stream().anyMatch(array -> Overlap.between(array, cells));
        if (!whole) {
            add(cells, Thread.currentThread(), failure);
        }
    }

    public void overwrite(View cells) {
        if (!isNone()) {
            synchronized (this) {
                all = outside(cells);
            }
        }
    }

    /** Refuses cells that were spoiled by a call whose failure this thread was not thrown. */
    public void requireSound(View read) {
        List<Spoiled> known = all;
        for (int i = 0; i < known.size(); i++) {
            Spoiled spoiled = known.get(i);
            if (!spoiled.caller.refersTo(Thread.currentThread()) && Overlap.between(read, spoiled.cells)) {
                throw new SpoiledGridException(read, spoiled.failure);
            }
        }
    }

    private List<Spoiled> outside(View cells) {
        List<Spoiled> rest = new ArrayList<>(all);
        rest.removeIf(spoiled -> Overlap.contains(cells, spoiled.cells));
        return rest;
    }
}
