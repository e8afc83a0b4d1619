package dev.heddle.processor.frontend.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;

/** A word, a quoted text, or a list in parentheses. The stored form is made of these, in ASCII. */
sealed interface Form {
    record Word(String text) implements Form {}

    record Text(String text) implements Form {}

    record Group(List<Form> items) implements Form {}

    default void print(StringBuilder out) {
        if (this instanceof Word word) {
            out.append(word.text());
        } else if (this instanceof Text text) {
            out.append('"');
            text.text().chars().forEach(c -> {
                boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
                out.append(plain ? Character.toString(c) : "\\" + HexFormat.of().toHexDigits((char) c));
            });
            out.append('"');
        } else {
            String gap = "";
            out.append('(');
            for (Form item : ((Group) this).items()) {
                item.print(out.append(gap));
                gap = " ";
            }
            out.append(')');
        }
    }

    /** Throws an unchecked exception unless the line is exactly one form. */
    static Form parse(String line) {
        Deque<List<Form>> open = new ArrayDeque<>();
        open.push(new ArrayList<>());
        for (int start = 0, end; start < line.length(); start = end) {
            char c = line.charAt(start);
            end = start + 1;
            if (c == '(') {
                open.push(new ArrayList<>());
            } else if (c == ')') {
                Group closed = new Group(open.pop());
                open.element().add(closed);
            } else if (c == '"') {
                end = line.indexOf('"', end) + 1;
                open.element().add(new Text(unescape(line.substring(start + 1, end - 1))));
            } else if (c != ' ') {
                while (end < line.length() && " ()".indexOf(line.charAt(end)) < 0) {
                    end++;
                }
                open.element().add(new Word(line.substring(start, end)));
            }
        }
        if (open.size() != 1 || open.element().size() != 1) {
            throw new IllegalArgumentException("its parentheses do not match");
        }
        return open.element().get(0);
    }

    private static String unescape(String quoted) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < quoted.length(); i += quoted.charAt(i) == '\\' ? 5 : 1) {
            text.append(
                    quoted.charAt(i) == '\\' ? (char) HexFormat.fromHexDigits(quoted, i + 1, i + 5) : quoted.charAt(i));
        }
        return text.toString();
    }
}
