package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.DeviceMemoryException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Looks for the fastest way to run one call. It times each schedule with the back end's own sizes, and then moves one
 * size at a time for as long as that helps. The best of many noisy timings flatters itself, so the winner must then beat
 * the default in fresh, alternating ones.
 */
final class Search {
    private static final long MILLISECOND = 1_000_000;

    /** Short runs are repeated for this long, and their median is one timing. */
    private static final long TIMING_NANOS = 10 * MILLISECOND;

    private static final int TIMINGS = 3;
    private static final long PROGRESS_NANOS = 2000 * MILLISECOND;

    /** A candidate this much slower than the best gets no second timing. */
    private static final double HOPELESS = 1.3;

    /** A schedule this much slower than the best is not worth other sizes. */
    private static final double OUT_OF_REACH = 1.6;

    /** A smaller gain is taken for noise. */
    private static final double GAIN = 1.03;

    private static final double SHARE_OF_FINAL = 0.25;
    private static final int FINAL_ROUNDS = 7;
    private static final int LEAST_FINAL_ROUNDS = 3;

    private static final double[] DOUBLING = {2, 0.5, 4, 0.25};
    private static final double[] ANY_FACTOR = {2, 0.5, 1.5, 0.67};

    /** Where a call can be run. */
    interface Bench {
        Run run(Choice choice);

        /** In nanoseconds. */
        long now();
    }

    /** @param taken what the back end made of the choice that it was asked for */
    record Run(Choice taken, long nanos) {}

    /**
     * What was found.
     *
     * @param winner the default unless another clearly beat it
     * @param finished false if time ran out with candidates left
     */
    record Result(Run winner, Run standard, int candidates, boolean finished) {
        boolean improves() {
            return !winner.taken().equals(standard.taken());
        }
    }

    private final Bench bench;
    private final long warmUpNanos;
    private final Set<String> warm;
    private final Consumer<String> progress;
    private final long end;
    private final long searchEnd;
    private final Set<Choice> asked = new HashSet<>();
    private final Map<Choice, Run> timed = new HashMap<>();
    private long lastProgress;
    private long fastest = Long.MAX_VALUE;
    private boolean finished = true;

    /**
     * Starts the clock.
     *
     * @param warmUpNanos how long a schedule runs before it is first timed
     * @param warm the schedules that have done so, which this adds to
     */
    Search(Bench bench, long budgetNanos, long warmUpNanos, Set<String> warm, Consumer<String> progress) {
        this.bench = bench;
        this.warmUpNanos = warmUpNanos;
        this.warm = warm;
        this.progress = progress;
        this.lastProgress = bench.now();
        this.end = lastProgress + budgetNanos;
        this.searchEnd = end - (long) (budgetNanos * SHARE_OF_FINAL);
    }

    /** Empty if the time did not suffice to compare anything with the default. */
    Optional<Result> among(List<String> schedules) {
        Optional<Run> standard = time(Choice.DEFAULT);
        if (standard.isEmpty()) {
            return Optional.empty();
        }
        for (String schedule : schedules) {
            if (!schedule.equals(standard.get().taken().schedule())) {
                time(Choice.of(schedule));
            }
        }
        Run best = standard.get();
        for (Run start : timed.values().stream()
                .sorted(Comparator.comparingLong(Run::nanos))
                .toList()) {
            Run refined = start.nanos() < OUT_OF_REACH * fastest ? refine(start) : start;
            best = refined.nanos() < best.nanos() ? refined : best;
        }
        if (timed.size() == 1 && !finished) {
            return Optional.empty();
        }
        return best.nanos() * GAIN < standard.get().nanos()
                ? playOff(best, standard.get())
                : Optional.of(new Result(standard.get(), standard.get(), timed.size(), finished));
    }

    private Run refine(Run start) {
        Run best = start;
        Run before;
        do {
            before = best;
            for (Knob knob : before.taken().sizes().keySet()) {
                for (double factor : knob.powerOfTwo ? DOUBLING : ANY_FACTOR) {
                    best = follow(best, knob, factor);
                }
            }
        } while (!best.equals(before));
        return best;
    }

    /** Scales one size again and again while that helps. */
    private Run follow(Run start, Knob knob, double factor) {
        Run best = start;
        while (true) {
            int size = best.taken().sizes().getOrDefault(knob, 1);
            int next = (int) Math.min(knob.most, Math.ceil(size * factor));
            Optional<Run> tried = time(best.taken().with(knob, next));
            if (tried.isEmpty() || tried.get().nanos() * GAIN >= best.nanos()) {
                return best;
            }
            best = tried.get();
        }
    }

    /** Empty if the choice comes to one that has been timed, or there is no time or memory for it. */
    private Optional<Run> time(Choice choice) {
        if (timed.containsKey(choice) || !asked.add(choice)) {
            return Optional.empty();
        } else if (!timed.isEmpty() && bench.now() + 2 * fastest > searchEnd) {
            finished = false;
            return Optional.empty();
        }
        try {
            long start = bench.now();
            Run first = bench.run(choice);
            return timed.containsKey(first.taken()) ? Optional.empty() : measure(choice, first, start);
        } catch (DeviceMemoryException e) {
            return Optional.empty();
        }
    }

    private Optional<Run> measure(Choice choice, Run first, long start) {
        boolean wasWarm = warm.contains(first.taken().schedule());
        long warmAt = wasWarm ? start : bench.now() + warmUpNanos;
        while (bench.now() < Math.min(warmAt, searchEnd)) {
            bench.run(choice);
        }
        if (!wasWarm && bench.now() >= searchEnd) {
            finished = false;
            return Optional.empty();
        }
        warm.add(first.taken().schedule());
        long nanos = wasWarm && first.nanos() >= TIMING_NANOS ? first.nanos() : timing(choice, TIMING_NANOS);
        for (int count = 1; count < TIMINGS && nanos / HOPELESS < fastest && bench.now() + nanos < searchEnd; count++) {
            nanos = Math.min(nanos, timing(choice, TIMING_NANOS));
        }
        Run run = new Run(first.taken(), nanos);
        timed.put(run.taken(), run);
        fastest = Math.min(fastest, nanos);
        Log.detail(run.taken() + ": " + Log.time(nanos));
        if (bench.now() - lastProgress >= PROGRESS_NANOS) {
            lastProgress = bench.now();
            progress.accept(timed.size() + " candidates so far, the best " + Log.time(fastest));
        }
        return Optional.of(run);
    }

    private Optional<Result> playOff(Run challenger, Run standard) {
        List<Long> challenges = new ArrayList<>();
        List<Long> defences = new ArrayList<>();
        int losses = 0;
        // While the JIT compiler has a core, fewer threads win. The rounds together outlast that.
        long window = Math.max(TIMING_NANOS, warmUpNanos / FINAL_ROUNDS);
        for (int round = 0;
                round < FINAL_ROUNDS && bench.now() + challenger.nanos() + standard.nanos() < end;
                round++) {
            defences.add(timing(Choice.DEFAULT, window));
            challenges.add(timing(challenger.taken(), window));
            losses += challenges.get(round) < defences.get(round) ? 0 : 1;
        }
        int rounds = challenges.size();
        if (rounds < LEAST_FINAL_ROUNDS) {
            // Too few to tell a small gain from noise.
            return losses == 0 && challenger.nanos() * HOPELESS < standard.nanos()
                    ? Optional.of(new Result(challenger, standard, timed.size(), false))
                    : Optional.empty();
        }
        Run defender = new Run(standard.taken(), median(defences));
        Run contender = new Run(challenger.taken(), median(challenges));
        boolean wins = losses <= rounds / 5 && contender.nanos() * GAIN < defender.nanos();
        return Optional.of(new Result(wins ? contender : defender, defender, timed.size(), finished));
    }

    private long timing(Choice choice, long window) {
        List<Long> runs = new ArrayList<>();
        long until = bench.now() + window;
        do {
            runs.add(bench.run(choice).nanos());
        } while (bench.now() < until);
        return median(runs);
    }

    private static long median(List<Long> nanos) {
        Collections.sort(nanos);
        return nanos.get((nanos.size() - 1) / 2);
    }
}
