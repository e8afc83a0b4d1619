package dev.heddle.runtime.host;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Objects;

/** The remaining elements of a NIO buffer as cells. The buffer's position never moves. */
public final class FlatBuffer implements HostCells {
    private static final int RELAY_CELLS = 8192;

    private final Buffer buffer;
    private final ElementType type;

    private final boolean confined;

    private FlatBuffer(Buffer buffer, ElementType type, boolean confined) {
        this.confined = confined;
        this.buffer = buffer;
        this.type = type;
    }

    /** A buffer that must hold exactly a view's cells. Booleans are bytes, true unless zero. */
    public static FlatBuffer like(View view, Buffer buffer) {
        Class<? extends Buffer> expected = bufferClass(view.type());
        if (!expected.isInstance(Objects.requireNonNull(buffer, "buffer is null"))) {
            throw new IllegalArgumentException(
                    "buffer is a " + buffer.getClass().getSimpleName() + ", but a grid of " + view.type() + " needs a "
                            + expected.getSimpleName());
        }
        if (buffer.remaining() != view.size()) {
            throw new IllegalArgumentException("buffer has " + buffer.remaining() + " elements remaining, but the grid "
                    + Arrays.toString(view.shape()) + " has " + view.size() + " cells");
        }
        return of(buffer, view.type());
    }

    /** Takes a user's buffer of the type's class. */
    static FlatBuffer of(Buffer buffer, ElementType type) {
        return new FlatBuffer(buffer.slice(), type, Segments.viewsConfinedSegment(buffer));
    }

    /** The bytes of a buffer from its start, as cells in its byte order. */
    public static FlatBuffer over(ByteBuffer bytes, ElementType type) {
        return new FlatBuffer(as(type, bytes.duplicate().clear().order(bytes.order())), type, false);
    }

    static Buffer as(ElementType type, ByteBuffer whole) {
        return switch (type) {
            case BOOLEAN, BYTE -> whole;
            case SHORT -> whole.asShortBuffer();
            case CHAR -> whole.asCharBuffer();
            case INT -> whole.asIntBuffer();
            case LONG -> whole.asLongBuffer();
            case FLOAT -> whole.asFloatBuffer();
            case DOUBLE -> whole.asDoubleBuffer();
        };
    }

    static Class<? extends Buffer> bufferClass(ElementType type) {
        return switch (type) {
            case BOOLEAN, BYTE -> ByteBuffer.class;
            case SHORT -> ShortBuffer.class;
            case CHAR -> CharBuffer.class;
            case INT -> IntBuffer.class;
            case LONG -> LongBuffer.class;
            case FLOAT -> FloatBuffer.class;
            case DOUBLE -> DoubleBuffer.class;
        };
    }

    @Override
    public boolean isConfined() {
        return confined;
    }

    @Override
    public void get(long start, Object array, int at, int count) {
        int from = (int) start;
        switch (type) {
            case BOOLEAN -> {
                for (int i = 0; i < count; i++) {
                    ((boolean[]) array)[at + i] = ((ByteBuffer) buffer).get(from + i) != 0;
                }
            }
            case BYTE -> ((ByteBuffer) buffer).get(from, (byte[]) array, at, count);
            case SHORT -> ((ShortBuffer) buffer).get(from, (short[]) array, at, count);
            case CHAR -> ((CharBuffer) buffer).get(from, (char[]) array, at, count);
            case INT -> ((IntBuffer) buffer).get(from, (int[]) array, at, count);
            case LONG -> ((LongBuffer) buffer).get(from, (long[]) array, at, count);
            case FLOAT -> ((FloatBuffer) buffer).get(from, (float[]) array, at, count);
            case DOUBLE -> ((DoubleBuffer) buffer).get(from, (double[]) array, at, count);
        }
    }

    @Override
    public void put(long start, Object array, int at, int count) {
        int to = (int) start;
        switch (type) {
            case BOOLEAN -> {
                for (int i = 0; i < count; i++) {
                    ((ByteBuffer) buffer).put(to + i, (byte) (((boolean[]) array)[at + i] ? 1 : 0));
                }
            }
            case BYTE -> ((ByteBuffer) buffer).put(to, (byte[]) array, at, count);
            case SHORT -> ((ShortBuffer) buffer).put(to, (short[]) array, at, count);
            case CHAR -> ((CharBuffer) buffer).put(to, (char[]) array, at, count);
            case INT -> ((IntBuffer) buffer).put(to, (int[]) array, at, count);
            case LONG -> ((LongBuffer) buffer).put(to, (long[]) array, at, count);
            case FLOAT -> ((FloatBuffer) buffer).put(to, (float[]) array, at, count);
            case DOUBLE -> ((DoubleBuffer) buffer).put(to, (double[]) array, at, count);
        }
    }

    @Override
    public void get(long start, ByteBuffer bytes, int count) {
        relay(this, start, over(bytes, type), 0, count);
    }

    @Override
    public void put(long start, ByteBuffer bytes, int count) {
        relay(over(bytes, type), 0, this, start, count);
    }

    /** Goes through an array small enough to stay in cache. */
    private static void relay(FlatBuffer source, long from, FlatBuffer target, long to, int count) {
        Object relay = Array.newInstance(source.type.primitive(), Math.min(count, RELAY_CELLS));
        for (int done = 0; done < count; done += RELAY_CELLS) {
            int run = Math.min(RELAY_CELLS, count - done);
            source.get(from + done, relay, 0, run);
            target.put(to + done, relay, 0, run);
        }
    }
}
