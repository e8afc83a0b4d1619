package dev.heddle.runtime.driver.support;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/**
 * Native memory that is both a buffer and a pointer. The garbage collector owns it rather than JavaCPP, so a
 * {@code PointerScope} that the application has open cannot free it.
 */
public final class NativeBytes {
    private final ByteBuffer buffer;
    private final Pointer pointer;

    /** Allocates zeros. */
    public NativeBytes(int size) {
        buffer = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
        pointer = new Pointer(buffer);
    }

    /** A copy with a zero byte after it. */
    public static NativeBytes terminated(byte[] bytes) {
        NativeBytes copy = new NativeBytes(bytes.length + 1);
        copy.buffer.put(0, bytes);
        return copy;
    }

    public static NativeBytes of(String text) {
        return terminated(text.getBytes(StandardCharsets.UTF_8));
    }

    /** A pointer that owns nothing. */
    public static Pointer at(long address) {
        return new Address(address);
    }

    /** A view of memory that a driver owns. */
    public static ByteBuffer view(long address, int size) {
        return new BytePointer(at(address))
                .capacity(size)
                .limit(size)
                .asByteBuffer()
                .order(ByteOrder.nativeOrder());
    }

    public ByteBuffer buffer() {
        return buffer;
    }

    /** Does not keep the memory alive. */
    public Pointer pointer() {
        return pointer;
    }

    public long address() {
        return pointer.address();
    }

    /** Lends the memory to a native call, during which it cannot be collected. */
    public <T> T lend(Function<Pointer, T> call) {
        try {
            return call.apply(pointer);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    public byte[] toArray() {
        byte[] bytes = new byte[buffer.capacity()];
        buffer.get(0, bytes);
        return bytes;
    }

    /** The C string that starts at an offset. */
    public String text(int offset) {
        int end = offset;
        while (end < buffer.capacity() && buffer.get(end) != 0) {
            end++;
        }
        return StandardCharsets.UTF_8.decode(buffer.slice(offset, end - offset)).toString();
    }

    private static final class Address extends Pointer {
        Address(long address) {
            this.address = address;
        }
    }
}
