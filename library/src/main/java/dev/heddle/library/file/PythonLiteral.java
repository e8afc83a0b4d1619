package dev.heddle.library.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Python values that the header of a {@code .npy} file is made of. */
sealed interface PythonLiteral {
    /** A string, whose escapes stay as they were written. */
    record Text(String value) implements PythonLiteral {}

    record Whole(long value) implements PythonLiteral {}

    record Truth(boolean value) implements PythonLiteral {}

    /** A list or a tuple. */
    record Sequence(List<PythonLiteral> items) implements PythonLiteral {}

    record Dictionary(Map<PythonLiteral, PythonLiteral> entries) implements PythonLiteral {}

    static PythonLiteral parse(String header) throws IOException {
        Parser parser = new Parser(header);
        PythonLiteral value = parser.value(0);
        if (parser.skipSpaces() < header.length()) {
            throw parser.unexpected();
        }
        return value;
    }

    /** Recursive descent. */
    final class Parser {
        private static final int MOST_DEPTH = 64;

        /** Python 2 wrote an L after some numbers. */
        private static final Pattern ATOM = Pattern.compile(
                "(?<truth>True|False)|(?<whole>-?\\d{1,18})L?(?!\\d)|(?<text>'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")");

        private final String header;
        private int at;

        private Parser(String header) {
            this.header = header;
        }

        private PythonLiteral value(int depth) throws IOException {
            if (depth > MOST_DEPTH) {
                throw new IOException("its header is nested more than " + MOST_DEPTH + " deep");
            } else if (accept('{')) {
                return dictionary(depth + 1);
            } else if (accept('[')) {
                return sequence(']', depth + 1);
            } else if (accept('(')) {
                return sequence(')', depth + 1);
            }
            Matcher atom = ATOM.matcher(header).region(at, header.length());
            if (!atom.lookingAt()) {
                throw unexpected();
            }
            at = atom.end();
            if (atom.group("text") != null) {
                return new Text(header.substring(atom.start() + 1, at - 1));
            }
            return atom.group("whole") != null
                    ? new Whole(Long.parseLong(atom.group("whole")))
                    : new Truth(atom.group("truth").equals("True"));
        }

        private Sequence sequence(char end, int depth) throws IOException {
            List<PythonLiteral> items = new ArrayList<>();
            while (hasItem(items.isEmpty(), end)) {
                items.add(value(depth));
            }
            return new Sequence(items);
        }

        private Dictionary dictionary(int depth) throws IOException {
            Map<PythonLiteral, PythonLiteral> entries = new HashMap<>();
            while (hasItem(entries.isEmpty(), '}')) {
                PythonLiteral key = value(depth);
                expect(':');
                entries.put(key, value(depth));
            }
            return new Dictionary(entries);
        }

        private boolean hasItem(boolean isFirst, char end) throws IOException {
            if (isFirst || accept(',')) {
                return !accept(end);
            }
            expect(end);
            return false;
        }

        private void expect(char mark) throws IOException {
            if (!accept(mark)) {
                throw unexpected();
            }
        }

        private boolean accept(char mark) {
            boolean found = skipSpaces() < header.length() && header.charAt(at) == mark;
            at += found ? 1 : 0;
            return found;
        }

        private int skipSpaces() {
            while (at < header.length() && Character.isWhitespace(header.charAt(at))) {
                at++;
            }
            return at;
        }

        private IOException unexpected() {
            return new IOException(
                    at < header.length()
                            ? "its header makes no sense at \"" + NpyHeader.quoted(header.substring(at)) + "\""
                            : "its header ends too soon");
        }
    }
}
