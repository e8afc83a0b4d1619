package dev.heddle.runtime.driver;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A launch's arguments in order, each as wide as its parameter. Reuse one, and a launch allocates nothing. */
public final class Arguments {
    /** What CUDA and HIP allow for all arguments together. OpenCL promises only 1,024. */
    public static final int MAX_BYTES = 4096;

    private long[] values;
    private byte[] widths;
    private int count;

    public Arguments() {
        this(new long[32], new byte[32], 0);
    }

    private Arguments(long[] values, byte[] widths, int count) {
        this.values = values;
        this.widths = widths;
        this.count = count;
    }

    public Arguments clear() {
        count = 0;
        return this;
    }

    /** Adds a pointer to the start of a buffer, or a null pointer. */
    public Arguments addBuffer(@Nullable Buffer buffer) {
        return add(buffer == null ? 0 : buffer.handle(), Long.BYTES);
    }

    public Arguments addInt(int value) {
        return add(value, Integer.BYTES);
    }

    public Arguments addLong(long value) {
        return add(value, Long.BYTES);
    }

    /** Adds the low 1, 2, 4 or 8 bytes of a value, such as a float's bits. */
    public Arguments add(long bits, int width) {
        if (count == values.length) {
            values = Arrays.copyOf(values, 2 * count);
            widths = Arrays.copyOf(widths, 2 * count);
        }
        values[count] = bits;
        widths[count++] = (byte) width;
        return this;
    }

    /** One that later changes to this do not reach. */
    public Arguments copy() {
        return new Arguments(Arrays.copyOf(values, count + 1), Arrays.copyOf(widths, count + 1), count);
    }

    /** Takes arguments for the same function. */
    public boolean areSameAs(Arguments other) {
        return Arrays.equals(values, 0, count, other.values, 0, other.count);
    }

    public int count() {
        return count;
    }

    public long bits(int index) {
        return values[index];
    }

    public int width(int index) {
        return widths[index];
    }

    /**
     * Lays the arguments out as the fields of a C struct.
     *
     * @param target little-endian, with room for {@link #MAX_BYTES} and one more {@code long}
     * @return where the last one ends
     */
    public int pack(ByteBuffer target) {
        int end = 0;
        for (int i = 0; i < count; i++) {
            int start = (end + widths[i] - 1) & -widths[i];
            end = start + widths[i];
            if (end > MAX_BYTES) {
                throw new IllegalArgumentException("A GPU kernel takes at most " + MAX_BYTES
                        + " bytes of arguments; pass fewer arrays or scalars");
            }
            // The bytes written past a narrow value are padding, or belong to the next one.
            target.putLong(start, values[i]);
        }
        return end;
    }
}
