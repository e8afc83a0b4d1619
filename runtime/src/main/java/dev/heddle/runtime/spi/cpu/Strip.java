package dev.heddle.runtime.spi.cpu;

/** Runs of cells that are walked in step, each in its own primitive array from its own position on. */
public final class Strip {
    public final Object[] arrays;
    public final int[] at;

    public Strip(int components) {
        arrays = new Object[components];
        at = new int[components];
    }

    public void set(int component, Object array, int position) {
        // Storing a reference costs a barrier, and the array seldom changes.
        if (arrays[component] != array) {
            arrays[component] = array;
        }
        at[component] = position;
    }
}
