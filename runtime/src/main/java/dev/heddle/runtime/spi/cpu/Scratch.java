package dev.heddle.runtime.spi.cpu;

import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's temporary arrays, made on first use and kept between launches. */
public final class Scratch {
    /** The most elements in one row. */
    public static final int MAX_RUN = 4096;

    /** A row and the reach of its taps. */
    public static final int CAPACITY = MAX_RUN + 256;

    private final @Nullable Object[][] arrays = new Object[ElementType.values().length][0];

    @SuppressWarnings("EnumOrdinal") // Called for every row.
    public Object get(ElementType type, int slot) {
        if (slot >= arrays[type.ordinal()].length) {
            arrays[type.ordinal()] = Arrays.copyOf(arrays[type.ordinal()], 2 * slot + 1);
        }
        Object array = arrays[type.ordinal()][slot];
        if (array == null) {
            array = Array.newInstance(type.primitive(), CAPACITY);
            arrays[type.ordinal()][slot] = array;
        }
        return array;
    }
}
