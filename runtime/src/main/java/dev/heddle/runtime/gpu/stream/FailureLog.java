package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.gpu.launch.Status;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls of one thread on one queue, since the last that is known to have had no failure.
 *
 * <p>Each kernel call has site numbers of its own, so the queue's report names the call. It holds only the first failure.
 * What the later calls computed is spoiled as well: they may have failed too, and on a CPU would never have been made.
 */
final class FailureLog {
    private record Entry(long call, int firstSite, Effect effect, Thread caller) {}

    private final UntoldFailures untold;
    private final List<Entry> entries = new ArrayList<>();
    private int nextSite = 1;
    private boolean reportIsUsed;

    /** The first call that may have failed unseen, if any. */
    private volatile long firstInDoubt = Long.MAX_VALUE;

    FailureLog(UntoldFailures untold) {
        this.untold = untold;
    }

    boolean isInDoubt(long call) {
        return firstInDoubt <= call;
    }

    /** Takes a call that is about to be queued. */
    synchronized void add(long call, Effect effect, Status status) {
        if (reportIsUsed) {
            status.clearReport();
            reportIsUsed = false;
        }
        int sites = effect instanceof Effect.Run run
                ? run.launch().descriptor().sites().size()
                : 0;
        if (sites > 0 && entries.isEmpty()) {
            firstInDoubt = call;
            nextSite = 1;
        }
        if (isInDoubt(call)) {
            entries.add(new Entry(call, nextSite, effect, Thread.currentThread()));
        }
        status.countSitesFrom(nextSite);
        nextSite += sites;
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
        for (int i = 0; word != 0 && i < entries.size(); i++) {
            failed = entries.get(i).firstSite() <= word ? i : failed;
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
