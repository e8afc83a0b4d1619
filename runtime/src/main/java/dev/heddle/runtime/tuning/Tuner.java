package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.format.CompiledKernel;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Tunes the calls of one device that no entry serves, and saves each result at once. */
final class Tuner {
    /** About what the JIT compiler takes to reach a row kernel's final code. */
    private static final long WARM_UP_NANOS = 700_000_000;

    /** Of all devices, since the total budget is the program's. */
    private static final AtomicLong SPENT_NANOS = new AtomicLong();

    private final Tunable device;
    private final Entries entries;
    private final TuningFile file;
    private final Budget budget;
    private final Map<CompiledKernel, Set<String>> warmSchedules = new HashMap<>();
    private boolean exhausted;

    /** Searches take turns, or they would time each other. Calls that have an entry do not wait for them. */
    private final ReentrantLock searching = new ReentrantLock();

    record Budget(long nanosPerCall, long totalNanos) {}

    Tuner(Tunable device, Entries entries, TuningFile file, Budget budget) {
        this.device = device;
        this.entries = entries;
        this.file = file;
        this.budget = budget;
    }

    /** Gives the entry for this call. Where tuning comes to nothing, that is the default, and is not saved. */
    Entry tune(Invocation call) {
        searching.lock();
        try {
            Entry ofAnotherThread = entries.find(call);
            return ofAnotherThread != null ? ofAnotherThread : tuneAlone(call);
        } finally {
            searching.unlock();
        }
    }

    private Entry tuneAlone(Invocation call) {
        String subject = call.kernel().name() + " (" + Scale.of(call) + ")";
        long left = budget.totalNanos() - SPENT_NANOS.get();
        if (left > 0) {
            long start = System.nanoTime();
            try {
                Optional<Entry> tuned = search(call, subject, Math.min(left, budget.nanosPerCall()));
                if (tuned.isPresent()) {
                    return tuned.get();
                }
                Log.warning("Not tuning " + subject + ": there was no time to compare its candidates. Raise "
                        + (left < budget.nanosPerCall() ? Tuning.TOTAL_SECONDS : Tuning.SECONDS));
            } catch (DeviceMemoryException | OutOfMemoryError e) {
                Log.warning("Not tuning " + subject + ", which takes a copy of its outputs. " + e.getMessage());
            } finally {
                SPENT_NANOS.addAndGet(System.nanoTime() - start);
            }
        } else if (!exhausted) {
            exhausted = true;
            Log.warning("Not tuning " + subject + " or any later call: " + Tuning.TOTAL_SECONDS
                    + " is used up. Run the program again to go on from here");
        }
        return entries.add(call, Choice.DEFAULT, file.path().toString());
    }

    private Optional<Entry> search(Invocation call, String subject, long nanos) {
        Log.progress(String.format(
                Locale.ROOT,
                "Tuning %s on %s for up to %.3g s. Its defaults are %s",
                subject,
                device.name(),
                nanos / 1e9,
                device.profile(Tunable.elementType(call.launch()))));
        device.prepare(call.launch());
        try (Rehearsal rehearsal = new Rehearsal(device, call)) {
            rehearsal.save();
            return new Search(
                            rehearsal,
                            nanos,
                            device.warmsUp() ? Math.min(WARM_UP_NANOS, nanos / 10) : 0,
                            warmSchedules.computeIfAbsent(call.launch().kernel(), kernel -> new HashSet<>()),
                            news -> Log.progress("Tuning " + subject + ": " + news))
                    .among(device.schedules(call.launch(), call.steps()))
                    .map(result -> save(call, subject, result, describe(result, call, rehearsal.steps())));
        }
    }

    private Entry save(Invocation call, String subject, Search.Result result, String remark) {
        Choice choice = result.improves() ? result.winner().taken() : Choice.DEFAULT;
        Entry entry = entries.add(call, choice, file.path().toString());
        Log.progress("Tuned " + subject + ": " + choice + ". " + remark + ". Saving to " + file.path());
        try {
            file.add(entry, remark);
        } catch (IOException | IllegalArgumentException e) {
            // The program's own work is worth more than the entry, which the log has.
            Log.warning("Cannot save to " + file.path() + ": " + e);
        }
        return entry;
    }

    private static String describe(Search.Result result, Invocation call, int stepsTimed) {
        return Log.time(result.winner().nanos())
                + (stepsTimed < call.steps() ? " for " + stepsTimed + " steps" : "")
                + (result.improves() ? " against " + Log.time(result.standard().nanos()) + " by default" : "")
                + " (" + result.standard().taken() + "), the best of " + result.candidates()
                + (result.finished() ? "" : " when time ran out");
    }
}
