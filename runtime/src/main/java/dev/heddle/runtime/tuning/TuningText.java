package dev.heddle.runtime.tuning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of a tuning file: {@code name=value} lines, where each {@code kernel} starts an entry. */
final class TuningText {
    private static final String VERSION = "1";
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final List<String> HEADER = List.of(
            "# Heddle's tuning file. Edit it freely; delete an entry to have it tuned again.", "format=" + VERSION);

    private static final List<String> SCHEDULES = List.of(("default direct temporal interleaved general strided shuffle"
                    + " stream vector-scatter short-rows tiled bricks resident tree atomic look-back two-pass"
                    + " shared-bins global-bins staged")
            .split(" ", -1));

    private static final List<String> NAMES = Stream.concat(
                    Stream.of("kernel", "code", "device", "shape", "steps", "bins", "schedule"),
                    Stream.of(Knob.values()).map(knob -> knob.label))
            .toList();

    /** @param line counted from 0 */
    private record Setting(String name, String value, int line) {}

    /** An entry with the lines that make it up. */
    private record Stanza(Entry entry, Map<String, Setting> settings) {}

    private final String source;
    private final String mark;
    private final List<String> lines;
    private final String lineEnd;
    private final List<Stanza> stanzas = new ArrayList<>();
    private boolean versioned;

    /**
     * Reads a text, which may be empty.
     *
     * @param source names it in messages
     * @throws IllegalArgumentException naming the first line that is wrong
     */
    TuningText(String source, String text) {
        this.source = source;
        this.mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
        this.lines = text.substring(mark.length()).lines().toList();
        this.lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        List<Map<String, Setting>> groups = new ArrayList<>();
        for (int line = 0; line < lines.size(); line++) {
            String content = asValue(Encoding.readable(lines.get(line).split("#", 2)[0]));
            if (!content.isEmpty()) {
                add(setting(content, line), groups);
            }
        }
        groups.forEach(settings -> stanzas.add(new Stanza(entry(settings), settings)));
    }

    /** The form in which any text reads back as itself. Pasted text has spaces and hyphens of other kinds, and invisible marks. */
    static String asValue(String text) {
        return text.replaceAll("\\p{Cf}", "")
                .replaceAll("\\p{Pd}", "-")
                .replaceAll("(?U)[#\\s]+", " ")
                .strip();
    }

    List<Entry> entries() {
        return stanzas.stream().map(Stanza::entry).toList();
    }

    /** The text with one more entry, less any for the same kernel, device and scale. All else stays as it was written. */
    String with(Entry entry, String remark) {
        Set<Integer> replaced = new HashSet<>();
        for (Stanza stanza : stanzas) {
            Entry old = stanza.entry();
            if (old.kernel().equals(entry.kernel())
                    && Objects.equals(old.device(), entry.device())
                    && old.scale().equals(entry.scale())) {
                stanza.settings().values().forEach(setting -> replaced.add(setting.line()));
            }
        }
        List<String> kept = new ArrayList<>(versioned ? List.of() : HEADER);
        for (int line = 0; line < lines.size(); line++) {
            boolean closesGap = replaced.contains(line - 1) && lines.get(line).isBlank();
            if (!replaced.contains(line) && !closesGap) {
                kept.add(lines.get(line));
            }
        }
        if (!kept.get(kept.size() - 1).isBlank()) {
            kept.add("");
        }
        kept.addAll(print(entry, remark));
        return mark + String.join(lineEnd, kept) + lineEnd;
    }

    private static List<String> print(Entry entry, String remark) {
        List<String> printed = new ArrayList<>(List.of(
                "kernel=" + entry.kernel(),
                "code=" + entry.code(),
                "device=" + entry.device(),
                "shape=" + entry.scale().shapeText()));
        if (entry.scale().steps() > 0) {
            printed.add("steps=" + entry.scale().steps());
        }
        if (entry.scale().bins() > 0) {
            printed.add("bins=" + entry.scale().bins());
        }
        printed.add("schedule=" + entry.choice().schedule() + "  # " + remark);
        entry.choice().sizes().forEach((knob, size) -> printed.add(knob.label + "=" + size));
        return printed;
    }

    private Setting setting(String content, int line) {
        String[] sides = content.split("=", 2);
        if (sides.length < 2) {
            throw error(line, "'" + content + "' is not name=value. A comment starts with #");
        }
        return new Setting(sides[0].strip().toLowerCase(Locale.ROOT), asValue(sides[1]), line);
    }

    private void add(Setting setting, List<Map<String, Setting>> groups) {
        String name = setting.name();
        if (name.equals("format")) {
            if (!setting.value().equals(VERSION)) {
                throw bad(setting, VERSION + ", the only one that this version of Heddle reads");
            }
            versioned = true;
            return;
        } else if (!versioned) {
            throw error(setting.line(), "format=" + VERSION + " must come first, before '" + name + "'");
        } else if (!NAMES.contains(name)) {
            throw error(setting.line(), "there is no setting '" + name + "'. The names are " + NAMES);
        } else if (setting.value().isEmpty()) {
            throw error(setting.line(), name + " has no value");
        } else if (name.equals("kernel")) {
            groups.add(new LinkedHashMap<>());
        } else if (groups.isEmpty()) {
            throw error(setting.line(), name + " belongs to no entry; start one with kernel=");
        }
        Setting earlier = groups.get(groups.size() - 1).put(name, setting);
        if (earlier != null) {
            throw error(setting.line(), name + " is already set for this kernel on line " + (earlier.line() + 1));
        }
    }

    private Entry entry(Map<String, Setting> settings) {
        Setting kernel = Objects.requireNonNull(settings.get("kernel"));
        if (!kernel.value().matches("[^ /]+/[^ /]+-[0-9]+")) {
            throw bad(kernel, "a class, a method and the number of its overload, as in demo.Heat/diffuse-0");
        }
        Choice choice = Choice.of(schedule(settings.get("schedule")));
        for (Knob knob : Knob.values()) {
            Setting setting = settings.get(knob.label);
            if (setting != null) {
                int size = count(setting, knob.most);
                if (knob.powerOfTwo && Integer.bitCount(size) != 1) {
                    throw bad(setting, "a power of two");
                }
                choice = choice.with(knob, size);
            }
        }
        return new Entry(
                kernel.value(),
                valueOf(settings.get("code")),
                valueOf(settings.get("device")),
                scale(settings),
                choice,
                place(kernel.line()));
    }

    private Scale scale(Map<String, Setting> settings) {
        Setting shape = settings.get("shape");
        Setting steps = settings.get("steps");
        Setting bins = settings.get("bins");
        if (shape == null) {
            Setting stray = steps != null ? steps : bins;
            if (stray != null) {
                throw error(stray.line(), stray.name() + " needs a shape beside it");
            }
            return new Scale(List.of(), 0, 0);
        }
        List<Integer> extents = Arrays.stream(shape.value().split(" ?[xX×] ?", -1))
                .map(TuningText::positive)
                .toList();
        if (extents.size() > 4 || extents.contains(0)) {
            throw bad(shape, "one to four extents, as in 512x1024");
        }
        return new Scale(extents, count(steps, Integer.MAX_VALUE), count(bins, Integer.MAX_VALUE));
    }

    private String schedule(@Nullable Setting setting) {
        String name =
                setting == null ? Choice.DEFAULT.schedule() : setting.value().toLowerCase(Locale.ROOT);
        if (setting != null && !SCHEDULES.contains(name)) {
            throw bad(setting, "one of " + SCHEDULES);
        }
        return name;
    }

    private int count(@Nullable Setting setting, int most) {
        int count = setting == null ? 0 : positive(setting.value());
        if (setting != null && (count == 0 || count > most)) {
            throw bad(setting, "a whole number from 1 to " + most);
        }
        return count;
    }

    /** 0 for any other text. */
    private static int positive(String text) {
        long value = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : 0;
        return value > Integer.MAX_VALUE ? 0 : (int) value;
    }

    private static @Nullable String valueOf(@Nullable Setting setting) {
        return setting == null ? null : setting.value();
    }

    private IllegalArgumentException bad(Setting setting, String expected) {
        return error(setting.line(), setting.name() + " is '" + setting.value() + "', not " + expected);
    }

    private IllegalArgumentException error(int line, String problem) {
        return new IllegalArgumentException(place(line) + ": " + problem);
    }

    private String place(int line) {
        return source + ":" + (line + 1);
    }
}
