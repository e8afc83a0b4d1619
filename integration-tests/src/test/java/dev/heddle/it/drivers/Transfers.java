package dev.heddle.it.drivers;

import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Staging;
import java.nio.ByteBuffer;

/** Whole buffers to and from the host. */
final class Transfers {
    private Transfers() {}

    static Buffer upload(Context context, CommandQueue queue, byte[] bytes) {
        Buffer buffer = context.allocate(bytes.length);
        Staging staging = new Staging(queue, bytes.length);
        staging.await().put(bytes);
        staging.upload(buffer, 0, bytes.length);
        return buffer;
    }

    static byte[] bytes(CommandQueue queue, Buffer buffer) {
        byte[] bytes = new byte[(int) buffer.bytes()];
        download(queue, buffer).get(bytes);
        return bytes;
    }

    static int[] ints(CommandQueue queue, Buffer buffer) {
        int[] ints = new int[(int) buffer.bytes() / Integer.BYTES];
        download(queue, buffer).asIntBuffer().get(ints);
        return ints;
    }

    static ByteBuffer download(CommandQueue queue, Buffer buffer) {
        Staging staging = new Staging(queue, (int) buffer.bytes());
        staging.download(buffer, 0, (int) buffer.bytes());
        return staging.await();
    }
}
