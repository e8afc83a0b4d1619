package dev.heddle.processor.c;

import dev.heddle.runtime.format.Place;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Changes the {@code #line} directives of a printed source. */
public final class LineDirectives {
    private static final String START = "\n#line ";

    private LineDirectives() {}

    /** The source as it would have been printed with these places at other lines of their files. */
    public static byte[] moved(byte[] source, Map<Place, Integer> moves) {
        Map<String, String> files = new HashMap<>();
        moves.keySet().forEach(place -> files.put(" " + Literals.quoted(place.file()), place.file()));
        String text = new String(source, StandardCharsets.ISO_8859_1);
        StringBuilder moved = new StringBuilder(text.length());
        String file = "";
        int copied = 0;
        for (int at = text.indexOf(START); at >= 0; at = text.indexOf(START, copied)) {
            moved.append(text.substring(copied, at + START.length()));
            String directive = text.substring(at + START.length(), text.indexOf('\n', at + 1));
            String number = directive.split(" ", 2)[0];
            if (number.length() < directive.length()) {
                file = files.getOrDefault(directive.substring(number.length()), "");
            }
            int line = Integer.parseInt(number);
            moved.append(moves.getOrDefault(new Place(file, line), line));
            copied = at + START.length() + number.length();
        }
        return moved.append(text.substring(copied)).toString().getBytes(StandardCharsets.ISO_8859_1);
    }
}
