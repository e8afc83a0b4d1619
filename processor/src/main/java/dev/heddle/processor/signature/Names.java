package dev.heddle.processor.signature;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** Names for classes and resources, made from the user's. */
public final class Names {
    /** Leaves room for suffixes within the 255 bytes that file systems allow. */
    private static final int MAX_FILE_NAME = 120;

    private Names() {}

    /** The simple names of a class and of those around it, outermost first. */
    public static List<String> nesting(Element type) {
        List<String> names = new ArrayList<>();
        for (Element level = type; level instanceof TypeElement; level = level.getEnclosingElement()) {
            names.add(0, level.getSimpleName().toString());
        }
        return names;
    }

    /** Such as {@code Heat.diffuse}. */
    public static String qualified(Element member) {
        return String.join(".", nesting(Objects.requireNonNull(member.getEnclosingElement()))) + "."
                + member.getSimpleName();
    }

    /** A file name that every file system and archive takes, and that is different for different names. */
    public static String portable(CharSequence name) {
        StringBuilder text = new StringBuilder();
        name.chars().forEach(c -> {
            boolean plain = c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '.');
            text.append(plain ? Character.toString(c) : "~" + HexFormat.of().toHexDigits((char) c));
        });
        return text.length() <= MAX_FILE_NAME
                ? text.toString()
                : text.substring(0, MAX_FILE_NAME - 16) + hash(name.toString()).substring(0, 16);
    }

    /** SHA-256, in hexadecimal. */
    public static String hash(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
