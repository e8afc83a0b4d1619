package dev.heddle.processor.frontend.store;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.signature.Names;
import dev.heddle.runtime.format.Format;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file that holds a class's functions: a version, the class, a line for each member, and a checksum. */
public final class StoredCode {
    /** Every earlier version is read too. */
    public static final int VERSION = 1;

    private static final Pattern HEADER = Pattern.compile("heddle code (\\d{1,9})\n");

    /** The exception of each {@code throw}. */
    static final Map<Failure.Kind, String> EXCEPTIONS = Map.of(
            Failure.Kind.THROWN_ILLEGAL_ARGUMENT, "IllegalArgumentException",
            Failure.Kind.THROWN_ILLEGAL_STATE, "IllegalStateException",
            Failure.Kind.THROWN_ARITHMETIC, "ArithmeticException",
            Failure.Kind.THROWN_INDEX_OUT_OF_BOUNDS, "IndexOutOfBoundsException");

    /** A file that cannot be read. */
    public static final class UnreadableException extends Exception {
        private static final long serialVersionUID = 1;

        private final transient Problem problem;

        UnreadableException(Problem problem) {
            super(problem.text());
            this.problem = problem;
        }

        public Problem problem() {
            return problem;
        }
    }

    private StoredCode() {}

    /** Where the code of a class lies below the root of its jar. */
    public static String resource(String binaryName) {
        return Format.ROOT + "code/" + Names.portable(binaryName) + ".code";
    }

    /** What a {@code throw} of this class of {@code java.lang} fails with, if kernels may throw it. */
    public static Optional<Failure.Kind> thrown(String simpleName) {
        return EXCEPTIONS.keySet().stream()
                .filter(kind -> simpleName.equals(EXCEPTIONS.get(kind)))
                .findFirst();
    }

    /** See {@link Member#hash}. */
    public static String hash(Reference reference, Function function, List<Refusal> refusals) {
        StringBuilder text = new StringBuilder(reference.owner() + " " + reference.key() + " ");
        if (refusals.isEmpty()) {
            CodeWriter.essence(function).print(text);
        }
        return Names.hash(text.toString()).substring(0, 16);
    }

    public static String write(ClassCode code) {
        StringBuilder text = new StringBuilder("heddle code " + VERSION + "\n");
        for (Form line : CodeWriter.lines(code)) {
            line.print(text);
            text.append('\n');
        }
        return text + Names.hash(text.toString()) + "\n";
    }

    /** {@code origin} names the jar or directory that the file is from. */
    public static ClassCode read(String contents, String binaryName, String origin) throws UnreadableException {
        String text = contents.replace("\r\n", "\n").stripTrailing();
        Matcher header = HEADER.matcher(text);
        if (header.lookingAt() && Integer.parseInt(header.group(1)) > VERSION) {
            throw new UnreadableException(Message.LIBRARY_NEWER.with(binaryName, origin, header.group(1), VERSION));
        }
        int checksum = text.lastIndexOf('\n') + 1;
        try {
            if (header.lookingAt() && Names.hash(text.substring(0, checksum)).equals(text.substring(checksum))) {
                ClassCode code = CodeReader.read(text.substring(header.end(), checksum)
                        .lines()
                        .map(Form::parse)
                        .toList());
                if (code.name().equals(binaryName)) {
                    return code;
                }
            }
        } catch (RuntimeException malformed) {
            throw damaged(binaryName, origin);
        }
        throw damaged(binaryName, origin);
    }

    public static UnreadableException damaged(String binaryName, String origin) {
        return new UnreadableException(Message.LIBRARY_DAMAGED.with(binaryName, origin));
    }
}
