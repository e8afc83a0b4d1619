package dev.heddle.runtime.format;

/**
 * A place in a kernel where Java would throw.
 *
 * @param subject the array that was subscripted or the operation that failed
 */
public record FailureSite(Kind kind, String subject, String file, int line) {
    /** What went wrong, which decides the exception. */
    public enum Kind {
        OUT_OF_BOUNDS,
        DIVISION_BY_ZERO,
        OVERFLOW,
        ILLEGAL_ARGUMENT
    }

    /** What Java would have thrown. */
    public RuntimeException toException(String kernel) {
        String place = " in kernel " + kernel + " (" + file + ":" + line + ")";
        return switch (kind) {
            case OUT_OF_BOUNDS -> new ArrayIndexOutOfBoundsException("Index out of bounds for " + subject + place);
            case DIVISION_BY_ZERO -> new ArithmeticException("Division by zero" + place);
            case OVERFLOW -> new ArithmeticException("Overflow of " + subject + place);
            case ILLEGAL_ARGUMENT -> new IllegalArgumentException("Illegal argument to " + subject + place);
        };
    }
}
