package dev.heddle.library.file;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Moves all of a buffer, whose position is 0, from or to a place in a file. */
final class Channels {
    private Channels() {}

    static ByteBuffer read(FileChannel file, ByteBuffer bytes, long position) throws IOException {
        while (bytes.hasRemaining()) {
            if (file.read(bytes, position + bytes.position()) < 0) {
                throw new EOFException("it is cut off after " + file.size() + " bytes");
            }
        }
        return bytes.flip();
    }

    static void write(FileChannel file, ByteBuffer bytes, long position) throws IOException {
        while (bytes.hasRemaining()) {
            file.write(bytes, position + bytes.position());
        }
    }
}
