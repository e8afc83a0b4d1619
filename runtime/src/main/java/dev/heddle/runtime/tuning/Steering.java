package dev.heddle.runtime.tuning;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells one back end's planners what is wanted of the launch at hand, and hears what they made of it. Asking for what a
 * launch {@linkplain #took took} must give that launch again, since that is what a tuning file holds.
 */
public final class Steering {
    /** What a launch took if it has no schedules to choose from. */
    private static final String ONLY_SCHEDULE = "direct";

    private final Map<Knob, Integer> sizesTaken = new EnumMap<>(Knob.class);
    private Choice wanted = Choice.DEFAULT;
    private String scheduleTaken = ONLY_SCHEDULE;
    private @Nullable String exceeded;
    private boolean listening;

    /** The schedule to use where it applies. It is {@code default} to leave that to the planners. */
    public String schedule() {
        return wanted.schedule();
    }

    public boolean sets(Knob knob) {
        return wanted.sizes().containsKey(knob);
    }

    /**
     * The size that is wanted, or else the planner's own.
     *
     * @param limit the most that the device and the compiled function allow
     */
    public int size(Knob knob, int own, int limit) {
        Integer size = wanted.sizes().get(knob);
        if (size == null) {
            return own;
        }
        if (size > limit) {
            refuse(knob.label + " is " + size + ", and at most " + limit + " is possible");
        }
        return Math.min(size, limit);
    }

    /** The same for a power of two, with all three as exponents. */
    public int bits(Knob knob, int own, int limit) {
        return Integer.numberOfTrailingZeros(size(knob, 1 << own, 1 << limit));
    }

    /** Gives and notes the threads for a part of a launch. The most that any part takes stand for the launch. */
    public int threads(int own, int limit) {
        if (!listening) {
            return own;
        }
        int threads = size(Knob.THREADS, own, limit);
        took(Knob.THREADS, Math.max(threads, sizesTaken.getOrDefault(Knob.THREADS, 1)));
        return threads;
    }

    /** Notes why the sizes that are wanted cannot be had. */
    public void refuse(String reason) {
        exceeded = reason;
    }

    public void took(String schedule) {
        scheduleTaken = schedule;
    }

    public void took(Knob knob, int size) {
        if (listening) {
            sizesTaken.put(knob, Math.min(size, knob.most));
        }
    }

    void begin(Choice choice) {
        wanted = choice;
        scheduleTaken = ONLY_SCHEDULE;
        sizesTaken.clear();
        exceeded = null;
        listening = true;
    }

    /** Ends a launch, so that copies and fills are not steered. */
    void end() {
        wanted = Choice.DEFAULT;
        listening = false;
    }

    Choice taken() {
        return new Choice(scheduleTaken, sizesTaken);
    }

    /** How the last launch fell short of a choice, if it did. */
    @Nullable
    String shortfall(Choice choice) {
        return choice.namesSchedule() && !choice.schedule().equals(scheduleTaken)
                ? "the schedule " + choice.schedule() + " does not apply to this call"
                : exceeded;
    }
}
