package dev.heddle.runtime.format;

/** A line of a Java file, which is named without its directory. */
public record Place(String file, int line) {
    static Place of(Line fields) {
        return new Place(fields.text("file"), fields.integer("line"));
    }

    Line addTo(Line fields) {
        return fields.with("file", file).with("line", line);
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
