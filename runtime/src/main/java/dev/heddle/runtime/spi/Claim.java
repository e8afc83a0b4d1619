package dev.heddle.runtime.spi;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** One call's hold on its grids. Others may read the grids that it only reads. */
final class Claim {

    /** Those that are written come first. They stay reachable, since an allocation during the call may collect garbage. */
    private final Component[] grids;

    private final int written;

    /** Whether it excludes every other call. */
    final boolean isSole;

    /** A bit for each grid that another call was reading already. Grids that share a bit are all announced. */
    private long joined;

    @Nullable
    Thread waiter;

    @Nullable
    Claim nextWaiting;

    volatile boolean grantedLate;

    Claim(Component[] grids, int written, boolean isSole) {
        this.grids = grids;
        this.written = written;
        this.isSole = isSole;
    }

    /** The test also hears whether a grid is written. */
    boolean anyGrid(BiPredicate<Component, Boolean> test) {
        for (int i = 0; i < grids.length; i++) {
            if (test.test(grids[i], i < written)) {
                return true;
            }
        }
        return false;
    }

    List<Component> grids() {
        return Arrays.asList(grids);
    }

    boolean areGridsFree() {
        for (int i = 0; i < grids.length; i++) {
            Usage usage = grids[i].usage;
            if (usage.written || (i < written && usage.readers > 0)) {
                return false;
            }
        }
        return true;
    }

    boolean conflictsWith(Claim other) {
        for (int own = 0; own < grids.length; own++) {
            for (int its = 0; its < (own < written ? other.grids.length : other.written); its++) {
                if (grids[own].usage == other.grids[its].usage) {
                    return true;
                }
            }
        }
        return isSole || other.isSole;
    }

    void markGrids() {
        for (int i = written; i < grids.length; i++) {
            joined |= grids[i].usage.readers > 0 ? 1L << i : 0;
        }
        for (int i = 0; i < grids.length; i++) {
            grids[i].usage.written |= i < written;
            grids[i].usage.readers += i < written ? 0 : 1;
        }
    }

    void unmarkGrids() {
        for (int i = 0; i < grids.length; i++) {
            grids[i].usage.written &= i >= written;
            grids[i].usage.readers -= i < written ? 0 : 1;
        }
    }

    /** Tells each storage that others were reading already that this call comes, or goes. */
    void announce(int readers) {
        for (int i = written; i < grids.length; i++) {
            if ((joined & (1L << i)) != 0) {
                grids[i].view().storage().addLaterReaders(readers);
            }
        }
    }
}
