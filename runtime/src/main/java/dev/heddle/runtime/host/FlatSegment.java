package dev.heddle.runtime.host;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/** A memory segment of any size, as cells to read in the machine's byte order. Booleans are bytes, true unless zero. */
final class FlatSegment implements HostCells {
    private static final int RELAY_CELLS = 8192;

    private final Object segment;
    private final ElementType type;
    private final Object layout;

    FlatSegment(Object segment, ElementType type) {
        this.segment = segment;
        this.type = type;
        this.layout = Segments.layout(type);
    }

    @Override
    public boolean isConfined() {
        return Segments.isConfined(segment);
    }

    @Override
    public void get(long start, Object array, int at, int count) {
        if (type == ElementType.BOOLEAN) {
            byte[] bytes = new byte[count];
            Segments.copy(segment, layout, start, bytes, 0, count);
            FlatBuffer.over(ByteBuffer.wrap(bytes), type).get(0, array, at, count);
        } else {
            Segments.copy(segment, layout, start * type.bytes(), array, at, count);
        }
    }

    @Override
    public void get(long start, ByteBuffer bytes, int count) {
        FlatBuffer target = FlatBuffer.over(bytes, type);
        Object relay = Array.newInstance(type.primitive(), Math.min(count, RELAY_CELLS));
        for (int done = 0; done < count; done += RELAY_CELLS) {
            int run = Math.min(RELAY_CELLS, count - done);
            get(start + done, relay, 0, run);
            target.put(done, relay, 0, run);
        }
    }

    @Override
    public void put(long start, Object array, int at, int count) {
        throw new UnsupportedOperationException("A segment is only read");
    }

    @Override
    public void put(long start, ByteBuffer bytes, int count) {
        throw new UnsupportedOperationException("A segment is only read");
    }
}
