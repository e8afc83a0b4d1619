package dev.heddle.runtime.tuning;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A way to run a launch. What it leaves out is left to the back end.
 *
 * @param schedule as {@code -Dheddle.schedule} names it, or {@code default}
 */
public record Choice(String schedule, Map<Knob, Integer> sizes) {
    public static final Choice DEFAULT = of("default");

    public Choice {
        Map<Knob, Integer> inOrder = new EnumMap<>(Knob.class);
        inOrder.putAll(sizes);
        sizes = Collections.unmodifiableMap(inOrder);
    }

    public static Choice of(String schedule) {
        return new Choice(schedule, Map.of());
    }

    public Choice with(Knob knob, int size) {
        Map<Knob, Integer> changed = new EnumMap<>(Knob.class);
        changed.putAll(sizes);
        changed.put(knob, size);
        return new Choice(schedule, changed);
    }

    boolean namesSchedule() {
        return !schedule.equals(DEFAULT.schedule);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ").add(schedule);
        sizes.forEach((knob, size) -> text.add(knob.label + "=" + size));
        return text.toString();
    }
}
