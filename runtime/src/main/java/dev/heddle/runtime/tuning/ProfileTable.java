package dev.heddle.runtime.tuning;

import dev.heddle.runtime.format.ElementType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** What one device has done: a row for each kernel and schedule, one for each kind of copy, and the slow paths. */
final class ProfileTable {
    private static final List<String> HEADINGS =
            List.of("Kernel", "Calls", "Steps", "Time ms", "Mean ms", "Least ms", "MB", "GB/s", "Schedule");

    private record Key(String stem, String schedule) {}

    final ChainTable chains = new ChainTable();

    private final String device;
    private final Map<Key, Row> kernels = new HashMap<>();
    private final Map<Profiler.Route, Row> copies = new EnumMap<>(Profiler.Route.class);
    private final Map<ElementType, String> profiles = new EnumMap<>(ElementType.class);

    /** The kernels that run in each form. */
    private final Map<String, Set<String>> forms = new TreeMap<>();

    /** By kernel, how many calls had each cause. */
    private final Map<String, Map<Causes.Cause, Long>> slowPaths = new HashMap<>();

    private static final class Row {
        private final String name;
        private long calls;
        private long steps;
        private long nanos;
        private long least = Long.MAX_VALUE;
        private double bytes;

        /** Sizes follow the shape, so those of the call that moved the most stand for all. */
        private String schedule = "";

        private double mostBytes;

        Row(String name) {
            this.name = name;
        }

        void add(double moved, long time) {
            calls++;
            nanos += time;
            least = Math.min(least, time);
            bytes += moved;
        }

        List<String> cells() {
            return List.of(
                    name,
                    Long.toString(calls),
                    steps == 0 ? "" : Long.toString(steps),
                    decimal(nanos / 1e6, 3),
                    decimal(nanos / 1e6 / calls, 3),
                    decimal(least / 1e6, 3),
                    decimal(bytes / 1e6, 3),
                    decimal(bytes / Math.max(1, nanos), 2),
                    schedule);
        }
    }

    ProfileTable(String device) {
        this.device = device;
    }

    void addLaunch(Invocation call, Choice taken, long nanos) {
        Row row = kernels.computeIfAbsent(
                new Key(call.launch().kernel().stem(), taken.schedule()),
                key -> new Row(call.kernel().name()));
        double bytes = call.bytes();
        row.add(bytes, nanos);
        row.steps += call.steps();
        if (row.calls == 1 || bytes > row.mostBytes) {
            row.mostBytes = bytes;
            row.schedule = taken.toString();
        }
    }

    boolean hasRow(String stem) {
        return kernels.keySet().stream().anyMatch(key -> key.stem().equals(stem));
    }

    void addCopy(Profiler.Route route, long bytes, long nanos) {
        copies.computeIfAbsent(route, key -> new Row(route.label)).add((double) bytes, nanos);
    }

    void addForm(String kernel, String form) {
        if (!form.isEmpty()) {
            forms.computeIfAbsent(form, key -> new TreeSet<>()).add(kernel);
        }
    }

    void addCauses(String kernel, Causes causes) {
        for (Causes.Cause cause : causes.all()) {
            slowPaths.computeIfAbsent(kernel, key -> new LinkedHashMap<>()).merge(cause, 1L, Long::sum);
        }
    }

    void addProfile(ElementType type, Function<ElementType, String> description) {
        profiles.computeIfAbsent(type, description);
    }

    String text() {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        List<Row> longestFirst = kernels.values().stream()
                .sorted(Comparator.comparingLong(row -> -row.nanos))
                .toList();
        longestFirst.forEach(row -> rows.add(row.cells()));
        copies.values().forEach(row -> rows.add(row.cells()));
        StringBuilder layout = new StringBuilder();
        for (int column = 0; column < HEADINGS.size() - 1; column++) {
            int width = 0;
            for (List<String> row : rows) {
                width = Math.max(width, row.get(column).length());
            }
            layout.append(column == 0 ? "%-" : "%").append(width).append("s  ");
        }
        List<String> lines = new ArrayList<>(List.of("", "Heddle profile of " + device));
        rows.forEach(
                row -> lines.add(String.format(layout + "%s", row.toArray()).stripTrailing()));
        lines.addAll(chains.lines());
        forms.forEach((form, names) -> lines.add("Form of " + String.join(", ", names) + ": " + form + "."));
        profiles.values().stream().distinct().forEach(profile -> lines.add("Defaults are " + profile + "."));
        longestFirst.stream().map(row -> row.name).distinct().forEach(kernel -> addSlowPaths(kernel, lines));
        return String.join(System.lineSeparator(), lines) + System.lineSeparator();
    }

    private void addSlowPaths(String kernel, List<String> lines) {
        Map<Causes.Cause, Long> causes = slowPaths.getOrDefault(kernel, Map.of());
        if (!causes.isEmpty()) {
            lines.add("Slow paths of " + kernel + ":");
        }
        causes.forEach((cause, calls) ->
                lines.add("  " + cause.place().map(place -> place + ", ").orElse("") + calls
                        + (calls == 1 ? " call: " : " calls: ") + cause.text()));
    }

    static String decimal(double value, int places) {
        return String.format(Locale.ROOT, "%." + places + "f", value);
    }
}
