package dev.heddle.runtime.cpu.steps;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Second copies of states. They are kept for the next call, since fresh memory takes as long as a dozen steps. */
final class Spares {
    private static final int STRIP_RATIO = 4;

    private final int chunkCells;
    private SoftReference<List<View>> kept = new SoftReference<>(new ArrayList<>());

    Spares(int chunkCells) {
        this.chunkCells = chunkCells;
    }

    /** One like each view, with any contents, and null for null. They are valid until the next call. */
    List<@Nullable View> like(List<@Nullable View> views) {
        List<View> idle = Objects.requireNonNullElse(kept.get(), new ArrayList<>());
        List<@Nullable View> spares = new ArrayList<>();
        for (View view : views) {
            spares.add(view == null ? null : takeLike(view, idle));
        }
        for (int i = 0; i < views.size(); i++) {
            View view = views.get(i);
            if (view != null && spares.get(i) == null) {
                // Those that did not fit go first, unless this is a thin strip that is stepped between their turns.
                idle.removeIf(unfit -> unfit.size() < STRIP_RATIO * view.size());
                spares.set(i, allocate(view));
            }
        }
        for (View spare : spares) {
            if (spare != null) {
                HeapStorage.admit(spare);
                idle.add(spare);
            }
        }
        kept = new SoftReference<>(idle);
        return spares;
    }

    /** One that is not kept. */
    View allocate(View like) {
        return View.dense(new HeapStorage(like.type(), like.shape(), chunkCells), like.shape());
    }

    void release() {
        kept.clear();
    }

    private static @Nullable View takeLike(View view, List<View> idle) {
        for (int i = 0; i < idle.size(); i++) {
            if (idle.get(i).type() == view.type() && Arrays.equals(idle.get(i).shape(), view.shape())) {
                return idle.remove(i);
            }
        }
        return null;
    }
}
