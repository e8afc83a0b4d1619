package dev.heddle.runtime.mpi.job;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The strips of the last deep exchange, on a device whose memory is the heap. The next call is likely to ask for the same, and
 * fresh arrays cost as much as several steps. A GPU pools its memory itself.
 */
public final class Leftovers {
    private SoftReference<List<View>> kept = new SoftReference<>(null);

    @Nullable
    View take(ElementType type, int[] shape) {
        List<View> idle = kept.get();
        for (int i = 0; idle != null && i < idle.size(); i++) {
            if (idle.get(i).type() == type && Arrays.equals(idle.get(i).shape(), shape)) {
                return idle.remove(i);
            }
        }
        return null;
    }

    /** Those of the call before are left to the collector. */
    void replace(List<View> grids) {
        kept = new SoftReference<>(grids);
    }
}
