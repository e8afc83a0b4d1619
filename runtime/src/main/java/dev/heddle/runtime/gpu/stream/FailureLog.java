package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.gpu.launch.Status;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls of one thread on one queue, since the last that is known to have had no failure.
 *
 * <p>Each kernel call has site numbers of its own, so the queue's report names the call; of calls that {@linkplain SiteNumbers share} them, the
 * first in doubt takes the blame. The report holds only the first failure.
 * What the later calls computed is spoiled as well: they may have failed too, and on a CPU would never have been made.
 */
final class FailureLog {
    private record Entry(long call, int firstSite, int sites, Effect effect, Thread caller) {
        boolean has(int site) {
            return firstSite <= site && site < firstSite + sites;
        }
    }

    private final UntoldFailures untold;
    private final List<Entry> entries = new ArrayList<>();
    private final SiteNumbers numbers = new SiteNumbers();
    private boolean reportIsUsed;

    /** The first call that may have failed unseen, if any. */
    private volatile long firstInDoubt = Long.MAX_VALUE;

    FailureLog(UntoldFailures untold) {
        this.untold = untold;
    }

    boolean isInDoubt(long call) {
        return firstInDoubt <= call;
    }

    /**
     * Takes a call that is about to be queued.
     *
     * @param mayRepeat whether a graph may replay it
     */
    synchronized void add(long call, Effect effect, Status status, boolean mayRepeat) {
        if (reportIsUsed) {
            status.clearReport();
            reportIsUsed = false;
        }
        int sites = 0;
        int firstSite = 0;
        if (effect instanceof Effect.Run run
                && !run.launch().descriptor().sites().isEmpty()) {
            sites = run.launch().descriptor().sites().size();
            firstSite = mayRepeat ? numbers.shared(run.launch(), sites) : numbers.fresh(sites);
            firstInDoubt = Math.min(firstInDoubt, call);
        }
        if (isInDoubt(call)) {
            entries.add(new Entry(call, firstSite, sites, effect, Thread.currentThread()));
        }
        status.countSitesFrom(firstSite);
    }

    /** The last call that may have written a report, or 0 if that is empty or the first such call is after this one. */
    synchronized long lastSuspect(long call, ByteBuffer report) {
        int site = report.getInt(0);
        long last = 0;
        for (int i = 0; site != 0 && i < entries.size(); i++) {
            Entry entry = entries.get(i);
            last = entry.has(site) && (last != 0 || entry.call() <= call) ? entry.call() : last;
        }
        return last;
    }

    /** Takes the same call once it has been queued. */
    synchronized void apply(Effect effect) {
        effect.apply(Thread.currentThread(), untold.causeFor(Thread.currentThread()));
    }

    /** Takes the report as it was at some time after a call was done. Any thread may bring it. */
    synchronized void conclude(long done, ByteBuffer report) {
        if (!isInDoubt(done)) {
            return;
        }
        int word = report.getInt(0);
        int failed = -1;
        for (int i = 0; word != 0 && failed < 0 && i < entries.size(); i++) {
            failed = entries.get(i).has(word) ? i : -1;
        }
        // A later call may still be writing its report.
        if (failed >= 0 && entries.get(failed).call() <= done) {
            Entry entry = entries.get(failed);
            FailureReport details =
                    FailureReport.read(word - entry.firstSite(), at -> report.getInt(at * Integer.BYTES));
            RuntimeException cause = untold.add(entry.caller(), ((Effect.Run) entry.effect()).launch(), details);
            entries.subList(failed, entries.size())
                    .forEach(later -> later.effect().apply(later.caller(), cause));
            entries.clear();
            reportIsUsed = true;
        } else {
            int sound = 0;
            while (sound < entries.size() && entries.get(sound).call() <= done) {
                sound++;
            }
            entries.subList(0, sound).clear();
        }
        firstInDoubt = entries.isEmpty() ? Long.MAX_VALUE : entries.get(0).call();
    }
}
