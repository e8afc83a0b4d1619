package dev.heddle.processor.ir;

/**
 * A place where Java would throw. A kernel's failures are numbered, and a device reports only the number.
 *
 * @param subject the array that was subscripted or the operation that failed, for the message
 */
public record Failure(Kind kind, String subject, String file, int line) {
    /** What went wrong, which decides the exception. */
    public enum Kind {
        OUT_OF_BOUNDS,
        DIVISION_BY_ZERO,
        OVERFLOW,
        ILLEGAL_ARGUMENT,
        /** This and the following are a {@code throw}, whose message is the subject. */
        THROWN_ILLEGAL_ARGUMENT,
        THROWN_ILLEGAL_STATE,
        THROWN_ARITHMETIC,
        THROWN_INDEX_OUT_OF_BOUNDS
    }
}
