package dev.heddle.runtime.format;

import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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
        ILLEGAL_ARGUMENT,
        /** This and the following are a {@code throw}, whose message is the subject. */
        THROWN_ILLEGAL_ARGUMENT,
        THROWN_ILLEGAL_STATE,
        THROWN_ARITHMETIC,
        THROWN_INDEX_OUT_OF_BOUNDS
    }

    /** Tells a kernel's failure from a refusal of the same type. Only the message crosses from one process to another. */
    public static boolean isNamedIn(@Nullable String message) {
        return message != null
                && Pattern.compile(" in kernel \\S+ \\(.*:\\d+\\)")
                        .matcher(message)
                        .find();
    }

    /** What Java would have thrown. */
    RuntimeException toException(KernelDescriptor kernel, FailureReport report) {
        StringJoiner element = new StringJoiner(", ", ", at ", "").setEmptyValue("");
        for (int axis = 0; axis < report.element().size(); axis++) {
            element.add(
                    kernel.indices().get(axis).name() + "=" + report.element().get(axis));
        }
        String place = " in kernel " + kernel.name() + " (" + file + ":" + line + ")" + element;
        String thrown = subject.isEmpty() ? "Thrown" : subject;
        return switch (kind) {
            case OUT_OF_BOUNDS -> new ArrayIndexOutOfBoundsException(outOfBounds(kernel, report) + subject + place);
            case DIVISION_BY_ZERO -> new ArithmeticException("Division by zero" + place);
            case OVERFLOW -> new ArithmeticException("Overflow of " + subject + place);
            case ILLEGAL_ARGUMENT -> new IllegalArgumentException("Illegal argument to " + subject + place);
            case THROWN_ILLEGAL_ARGUMENT -> new IllegalArgumentException(thrown + place);
            case THROWN_ILLEGAL_STATE -> new IllegalStateException(thrown + place);
            case THROWN_ARITHMETIC -> new ArithmeticException(thrown + place);
            case THROWN_INDEX_OUT_OF_BOUNDS -> new IndexOutOfBoundsException(thrown + place);
        };
    }

    private static String outOfBounds(KernelDescriptor kernel, FailureReport report) {
        return report.subscript()
                .map(subscript ->
                        "Index " + subscript.index() + " out of bounds for length " + subscript.length() + " on axis "
                                + kernel.slice(subscript.array())
                                        .map(slice -> slice.axisInArray(subscript.axis()))
                                        .orElse(subscript.axis())
                                + " of ")
                .orElse("Index out of bounds for ");
    }
}
