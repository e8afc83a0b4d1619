package dev.heddle.it.drivers;

import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Staging;
import java.nio.ByteBuffer;

/** Whole buffers to and from the host. */
final class Transfers {
    private Transfers() {}

    static Buffer upload(Context context, byte[] bytes) {
        Buffer buffer = context.allocate(bytes.length);
        Staging staging = context.staging(bytes.length);
        staging.await().put(bytes);
        staging.upload(buffer, 0, bytes.length);
        return buffer;
    }

    static byte[] bytes(Context context, Buffer buffer) {
        byte[] bytes = new byte[(int) buffer.bytes()];
        download(context, buffer).get(bytes);
        return bytes;
    }

    static int[] ints(Context context, Buffer buffer) {
        int[] ints = new int[(int) buffer.bytes() / Integer.BYTES];
        download(context, buffer).asIntBuffer().get(ints);
        return ints;
    }

    static ByteBuffer download(Context context, Buffer buffer) {
        Staging staging = context.staging((int) buffer.bytes());
        staging.download(buffer, 0, (int) buffer.bytes());
        return staging.await();
    }
}
