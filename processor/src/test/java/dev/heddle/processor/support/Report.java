package dev.heddle.processor.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/**
 * One thing that javac said.
 *
 * @param code Heddle's code, or else javac's own key
 * @param subject the source text that it is about
 */
public record Report(String code, int line, String subject, String text) {
    private static final Pattern TAGGED = Pattern.compile("(?s)\\[heddle:([a-z-]+)] (.*)");

    static Report of(Diagnostic<? extends JavaFileObject> diagnostic) {
        String text = diagnostic.getMessage(Locale.ROOT);
        Matcher tagged = TAGGED.matcher(text);
        int line = (int) diagnostic.getLineNumber();
        return tagged.matches()
                ? new Report(tagged.group(1), line, subject(diagnostic), tagged.group(2))
                : new Report(diagnostic.getCode(), line, subject(diagnostic), text);
    }

    private static String subject(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getStartPosition() < 0 || diagnostic.getEndPosition() < diagnostic.getStartPosition()) {
            return "";
        }
        try {
            return diagnostic
                    .getSource()
                    .getCharContent(true)
                    .subSequence((int) diagnostic.getStartPosition(), (int) diagnostic.getEndPosition())
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
