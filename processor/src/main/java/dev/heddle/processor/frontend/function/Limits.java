package dev.heddle.processor.frontend.function;

/** What the front end refuses to go beyond. docs/language.md states them. */
public final class Limits {
    /** Syntax nodes visited plus statements written, for one kernel or one constant. */
    public static final int OPERATIONS = 100_000;

    /** Branches, loops and blocks within each other. GPU compilers stop at 256. */
    public static final int NESTING = 200;

    /** Levels of a kernel's syntax tree. On its default stack javac overflows at about 2,000. */
    public static final int SYNTAX_DEPTH = 1500;

    public static final int LOCAL_ARRAY_CELLS = 4096;
    public static final int TABLE_CELLS = 65_536;

    /** Statements executed to evaluate one constant. */
    public static final int EVALUATION_STEPS = 20_000_000;

    private Limits() {}
}
