package dev.heddle.processor.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The longer test programs, which are resources so that the build itself does not compile them. */
public final class Programs {
    private Programs() {}

    public static String text(String name) {
        try (InputStream in = Programs.class.getResourceAsStream("/programs/" + name + ".txt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
