package dev.heddle.runtime.format;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;

/** One line of a descriptor: a keyword, then {@code name=value} fields. Values are URL-encoded; lists use commas. */
public final class Line {
    private final String keyword;
    private final Map<String, String> fields = new LinkedHashMap<>();

    Line(String keyword) {
        this.keyword = keyword;
    }

    static Line parse(String text) {
        String[] words = text.strip().split(" ", -1);
        Line line = new Line(words[0]);
        for (int i = 1; i < words.length; i++) {
            int equals = words[i].indexOf('=');
            if (equals < 0) {
                throw new IllegalArgumentException("'" + words[i] + "' is not name=value");
            }
            line.fields.put(words[i].substring(0, equals), words[i].substring(equals + 1));
        }
        return line;
    }

    String keyword() {
        return keyword;
    }

    Line with(String name, Object value) {
        return withAll(name, List.of(value));
    }

    Line withAll(String name, List<?> values) {
        StringJoiner joined = new StringJoiner(",");
        for (Object value : values) {
            joined.add(URLEncoder.encode(
                    value instanceof Enum<?> constant ? constant.name() : value.toString(), StandardCharsets.UTF_8));
        }
        fields.put(name, joined.toString());
        return this;
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    String text(String name) {
        return URLDecoder.decode(field(name), StandardCharsets.UTF_8);
    }

    List<String> texts(String name) {
        List<String> values = new ArrayList<>();
        if (!field(name).isEmpty()) {
            for (String value : field(name).split(",", -1)) {
                values.add(URLDecoder.decode(value, StandardCharsets.UTF_8));
            }
        }
        return values;
    }

    int integer(String name) {
        return Integer.parseInt(field(name));
    }

    List<Integer> integers(String name) {
        return texts(name).stream().map(Integer::valueOf).toList();
    }

    OptionalInt optionalInteger(String name) {
        return field(name).isEmpty() ? OptionalInt.empty() : OptionalInt.of(integer(name));
    }

    long bits(String name) {
        return Long.parseLong(field(name));
    }

    boolean flag(String name) {
        return Boolean.parseBoolean(field(name));
    }

    private String field(String name) {
        String value = fields.get(name);
        if (value == null) {
            throw new IllegalArgumentException("a '" + keyword + "' line has no " + name);
        }
        return value;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(keyword);
        fields.forEach(
                (name, value) -> text.append(' ').append(name).append('=').append(value));
        return text.toString();
    }
}
