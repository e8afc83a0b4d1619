package dev.heddle.it.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Files of format 1.0, made and taken apart by hand. */
final class NpyBytes {
    private NpyBytes() {}

    static byte[] of(String header, byte[] cells) {
        return Bits.littleEndian(new byte[10 + header.length() + cells.length])
                .put("\u0093NUMPY\1\0".getBytes(ISO_8859_1))
                .putShort((short) header.length())
                .put(header.getBytes(ISO_8859_1))
                .put(cells)
                .array();
    }

    static byte[] cells(Path file) throws IOException {
        byte[] all = Files.readAllBytes(file);
        return Arrays.copyOfRange(all, 10 + Bits.littleEndian(all).getChar(8), all.length);
    }

    static List<String> names(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
