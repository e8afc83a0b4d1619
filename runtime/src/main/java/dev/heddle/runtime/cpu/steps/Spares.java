package dev.heddle.runtime.cpu.steps;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.format.ElementType;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Second copies of states, and calls' temporaries. They are kept for the next call, since fresh memory takes as long as a dozen steps. */
public final class Spares {
    /** The levels of a multigrid cycle differ by a little under four. */
    private static final int LEVEL_RATIO = 3;

    /** Enough for the levels of a multigrid cycle. */
    private static final int MOST_KEPT = 12;

    private final int chunkCells;
    private SoftReference<List<View>> kept = new SoftReference<>(new ArrayList<>());

    public Spares(int chunkCells) {
        this.chunkCells = chunkCells;
    }

    /** One like each view, with any contents. */
    List<View> like(List<View> views) {
        @Nullable View[] found = new View[views.size()];
        for (int i = 0; i < found.length; i++) {
            found[i] = take(views.get(i).type(), views.get(i).shape());
        }
        List<View> spares = new ArrayList<>();
        for (int i = 0; i < found.length; i++) {
            View spare = found[i] != null ? found[i] : allocate(views.get(i));
            HeapStorage.admit(spare);
            spares.add(spare);
        }
        return spares;
    }

    synchronized void giveBack(List<View> spares) {
        idle().addAll(spares);
    }

    /** Gives up one of this shape, with any contents, if it has one. */
    public synchronized @Nullable View take(ElementType type, int[] shape) {
        List<View> idle = idle();
        for (int i = 0; i < idle.size(); i++) {
            if (idle.get(i).type() == type && Arrays.equals(idle.get(i).shape(), shape)) {
                return idle.remove(i);
            }
        }
        return null;
    }

    /** Takes over a dense grid. */
    public synchronized void keep(View grid) {
        List<View> idle = idle();
        if (idle.size() >= MOST_KEPT) {
            idle.remove(0);
        }
        idle.add(grid);
    }

    private View allocate(View like) {
        dropThoseNear(like.size());
        return View.dense(new HeapStorage(like.type(), like.shape(), chunkCells), like.shape());
    }

    public synchronized void release() {
        kept.clear();
    }

    /** Those that did not fit go first, but for other levels and strips, which are stepped in turn with this. */
    private synchronized void dropThoseNear(long size) {
        idle().removeIf(unfit -> Math.max(unfit.size(), size) < LEVEL_RATIO * Math.min(unfit.size(), size));
    }

    private List<View> idle() {
        List<View> idle = kept.get();
        if (idle == null) {
            idle = new ArrayList<>();
            kept = new SoftReference<>(idle);
        }
        return idle;
    }
}
