package dev.heddle.runtime.tuning;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells one back end's planners what is wanted of the calling thread's launch, and hears what they made of it. Asking for
 * what a launch {@linkplain #took took} must give that launch again, since that is what a tuning file holds.
 */
public final class Steering {
    /** What a launch took if it has no schedules to choose from. */
    private static final String ONLY_SCHEDULE = "direct";

    @SuppressWarnings("ThreadLocalUsage") // Each device has its own, and a course removes itself.
    private final ThreadLocal<@Nullable Course> courses = new ThreadLocal<>();

    /** Spares a device that is never steered the look-up. A thread sets it before it has a course, so a race is harmless. */
    private boolean used;

    /** One steered launch. Closing it ends that, so that copies and fills are not steered. */
    final class Course implements AutoCloseable {
        private final Choice wanted;
        private final Map<Knob, Integer> sizesTaken = new EnumMap<>(Knob.class);
        private String scheduleTaken = ONLY_SCHEDULE;
        private @Nullable String exceeded;

        private Course(Choice wanted) {
            this.wanted = wanted;
        }

        Choice taken() {
            return new Choice(scheduleTaken, sizesTaken);
        }

        /** How the launch fell short of what was wanted, if it did. */
        @Nullable
        String shortfall() {
            return wanted.namesSchedule() && !wanted.schedule().equals(scheduleTaken)
                    ? "the schedule " + wanted.schedule() + " does not apply to this call"
                    : exceeded;
        }

        @Override
        public void close() {
            courses.remove();
        }
    }

    /** What the planners have said of a launch so far. */
    public record Outcome(Choice taken, @Nullable String exceeded) {}

    /** What is wanted of the launch, or null if nobody steers it or listens. */
    public @Nullable Choice asked() {
        Course course = course();
        return course == null ? null : course.wanted;
    }

    public Outcome outcome() {
        Course course = course();
        return course == null ? new Outcome(Choice.DEFAULT, null) : new Outcome(course.taken(), course.exceeded);
    }

    /** Says the same of this launch, whose plan is an earlier one's. */
    public void repeat(Outcome outcome) {
        Course course = course();
        if (course != null) {
            course.scheduleTaken = outcome.taken().schedule();
            course.sizesTaken.putAll(outcome.taken().sizes());
            course.exceeded = outcome.exceeded();
        }
    }

    /** The schedule to use where it applies. It is {@code default} to leave that to the planners. */
    public String schedule() {
        return wanted().schedule();
    }

    public boolean sets(Knob knob) {
        return wanted().sizes().containsKey(knob);
    }

    /**
     * The size that is wanted, or else the planner's own.
     *
     * @param limit the most that the device and the compiled function allow
     */
    public int size(Knob knob, int own, int limit) {
        Integer size = wanted().sizes().get(knob);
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
        Course course = course();
        if (course == null) {
            return own;
        }
        int threads = size(Knob.THREADS, own, limit);
        took(Knob.THREADS, Math.max(threads, course.sizesTaken.getOrDefault(Knob.THREADS, 1)));
        return threads;
    }

    /** Notes why the sizes that are wanted cannot be had. */
    public void refuse(String reason) {
        Course course = course();
        if (course != null) {
            course.exceeded = reason;
        }
    }

    public void took(String schedule) {
        Course course = course();
        if (course != null) {
            course.scheduleTaken = schedule;
        }
    }

    public void took(Knob knob, int size) {
        Course course = course();
        if (course != null) {
            course.sizesTaken.put(knob, Math.min(size, knob.most));
        }
    }

    Course begin(Choice choice) {
        used = true;
        Course course = new Course(choice);
        courses.set(course);
        return course;
    }

    private @Nullable Course course() {
        return used ? courses.get() : null;
    }

    private Choice wanted() {
        Course course = course();
        return course == null ? Choice.DEFAULT : course.wanted;
    }
}
