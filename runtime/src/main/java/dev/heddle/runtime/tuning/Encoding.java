package dev.heddle.runtime.tuning;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** How an editor saved a tuning file. A text that is decoded and encoded again has the bytes that it had. */
enum Encoding {
    /** In a setting or comment that is not UTF-8, as in a Windows code page, each byte beyond ASCII is a lone surrogate. */
    UTF_8,
    UTF_16LE,
    UTF_16BE;

    private static final char FIRST_STRAY = 0xDC00;

    /** By the byte order mark, or else by the zero in a first character that is ASCII. */
    static Encoding of(byte[] bytes) {
        int first = bytes.length < 2 ? 0x2020 : ByteBuffer.wrap(bytes).getChar();
        return first == 0xFFFE || (first & 0xFF) == 0
                ? UTF_16LE
                : first == 0xFEFF || first >> 8 == 0 ? UTF_16BE : UTF_8;
    }

    /** The text with each stray byte taken as Latin-1, with which the code pages agree on spaces and signs. */
    static String readable(String text) {
        StringBuilder readable = new StringBuilder();
        text.codePoints().forEach(point -> readable.appendCodePoint(isStray(point) ? point - FIRST_STRAY : point));
        return readable.toString();
    }

    String decode(byte[] bytes) {
        if (this != UTF_8) {
            return new String(bytes, this == UTF_16LE ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE);
        }
        StringBuilder text = new StringBuilder();
        for (String part : new String(bytes, StandardCharsets.ISO_8859_1).split("(?=[#\r\n])", -1)) {
            byte[] raw = part.getBytes(StandardCharsets.ISO_8859_1);
            String decoded = new String(raw, StandardCharsets.UTF_8);
            if (Arrays.equals(decoded.getBytes(StandardCharsets.UTF_8), raw)) {
                text.append(decoded);
            } else {
                part.chars().forEach(next -> text.append((char) (next < 0x80 ? next : FIRST_STRAY + next)));
            }
        }
        return text.toString();
    }

    byte[] encode(String text) {
        if (this != UTF_8) {
            return text.getBytes(this == UTF_16LE ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints()
                .forEach(point -> bytes.writeBytes(
                        isStray(point)
                                ? new byte[] {(byte) point}
                                : Character.toString(point).getBytes(StandardCharsets.UTF_8)));
        return bytes.toByteArray();
    }

    private static boolean isStray(int point) {
        return point >= FIRST_STRAY && point <= FIRST_STRAY + 0xFF;
    }
}
