package dev.heddle.processor.frontend.function;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends the work on one expression or statement. The work resumes after it, so that one run finds all errors. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** An error and its place. */
    public record Placed(Site site, Problem problem) {}

    private final transient @Nullable Placed error;

    private Refusal(@Nullable Placed error, @Nullable Throwable cause) {
        super(null, cause, false, false);
        this.error = error;
    }

    public static Refusal at(Site site, Message message, Object... arguments) {
        return at(site, message.with(arguments));
    }

    public static Refusal at(Site site, Problem problem) {
        return new Refusal(new Placed(site, problem), null);
    }

    /** For what follows from an earlier refusal, and for erroneous code, which is left to javac. */
    public static Refusal silent() {
        return new Refusal(null, null);
    }

    /** For code on which the translation itself has failed. */
    public static Refusal fault(Throwable cause) {
        return new Refusal(null, cause);
    }

    public Optional<Placed> error() {
        return Optional.ofNullable(error);
    }
}
