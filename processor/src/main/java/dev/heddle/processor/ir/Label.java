package dev.heddle.processor.ir;

/** Names a block or loop that {@link Stmt.Break} can leave. It is equal only to itself. */
public final class Label {
    private final String name;

    public Label(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }
}
