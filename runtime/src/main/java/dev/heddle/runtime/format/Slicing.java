package dev.heddle.runtime.format;

import java.util.List;
import java.util.OptionalInt;

/**
 * How a call of a kernel with {@code @Components} is taken apart. Its code has a result for each component, and after the
 * arrays that the launcher passes, it has hidden ones that are slices of those. So no back end needs to know of components.
 *
 * @param state the launcher's array that {@code Steps} advances. Its slices are the results' states.
 * @param slices one for each hidden array
 */
public record Slicing(ComponentAxis axis, OptionalInt state, List<Slice> slices) {
    /** How far apart the CPU's vector code takes a slice's neighbouring cells to lie: a pixel, if the slices are its channels. */
    public static int spacing(Slice slice, List<Slice> all) {
        int spacing = 1;
        for (Slice other : all) {
            spacing = slice.axis > 0 && other.array == slice.array ? Math.max(spacing, other.component + 1) : spacing;
        }
        return spacing;
    }

    /** The cells of an array that have one subscript along an axis, without that axis. It is empty if there are none. */
    public record Slice(int array, int axis, int component) {
        /** Stands for the whole array where one of its slices is missing, and is empty otherwise. */
        public static final int REST = -1;

        public boolean isRest() {
            return component == REST;
        }

        /** The axis of the array that one of its own is. */
        public int axisInArray(int own) {
            return isRest() || own < axis ? own : own + 1;
        }
    }
}
