package dev.heddle.runtime.spi;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets calls onto a device. One waits only for earlier ones that conflict with it, and gets all of its grids at once, so
 * none starves and no two wait for each other.
 *
 * <p>Nothing here allocates, so a full heap leaves no claim behind. Threads park outside the monitor, where a virtual
 * one gives up its carrier.
 */
final class Claims {
    private int running;
    private boolean soleRuns;
    private @Nullable Claim firstWaiting;

    /** An interrupt does not end the wait, and stays set. */
    void take(Claim claim) {
        if (!takeOrQueue(claim)) {
            boolean interrupted = false;
            while (!claim.grantedLate) {
                LockSupport.park(this);
                interrupted |= Thread.interrupted();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        claim.announce(1);
    }

    void release(Claim claim) {
        claim.announce(-1);
        synchronized (this) {
            claim.unmarkGrids();
            running--;
            soleRuns = false;
            grantWaiting();
        }
    }

    private synchronized boolean takeOrQueue(Claim claim) {
        if (tryGrant(claim)) {
            return true;
        }
        claim.waiter = Thread.currentThread();
        Claim last = firstWaiting;
        while (last != null && last.nextWaiting != null) {
            last = last.nextWaiting;
        }
        link(last, claim);
        return false;
    }

    private void grantWaiting() {
        Claim previous = null;
        for (Claim claim = firstWaiting; claim != null && !soleRuns; claim = claim.nextWaiting) {
            if (tryGrant(claim)) {
                link(previous, claim.nextWaiting);
                claim.grantedLate = true;
                LockSupport.unpark(claim.waiter);
            } else {
                previous = claim;
            }
        }
    }

    private boolean tryGrant(Claim claim) {
        if (soleRuns || (claim.isSole && running > 0) || !claim.areGridsFree()) {
            return false;
        }
        for (Claim earlier = firstWaiting; earlier != null && earlier != claim; earlier = earlier.nextWaiting) {
            if (claim.conflictsWith(earlier)) {
                return false;
            }
        }
        claim.markGrids();
        running++;
        soleRuns = claim.isSole;
        return true;
    }

    private void link(@Nullable Claim previous, @Nullable Claim next) {
        if (previous == null) {
            firstWaiting = next;
        } else {
            previous.nextWaiting = next;
        }
    }
}
