package dev.heddle.processor.frontend.function;

/** A parameter or a variable of a function. It is equal only to itself. */
public final class Local {
    private final String name;
    private final boolean mutable;

    public Local(String name, boolean mutable) {
        this.name = name;
        this.mutable = mutable;
    }

    /** A nameless variable that keeps its first value. */
    public static Local temporary() {
        return new Local("", false);
    }

    public String name() {
        return name;
    }

    public boolean isMutable() {
        return mutable;
    }
}
