package dev.heddle.runtime.format;

/** The axis that {@code @Components} adds to a stencil's output. */
public record ComponentAxis(int count, boolean last) {
    /** Its place in the output of a kernel with so many indices. */
    public int position(int indices) {
        return last ? indices : 0;
    }

    /** How far apart the neighbouring cells of one component lie in a dense output. */
    public int spacing() {
        return last ? count : 1;
    }
}
