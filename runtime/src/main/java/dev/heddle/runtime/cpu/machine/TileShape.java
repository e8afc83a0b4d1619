package dev.heddle.runtime.cpu.machine;

/**
 * The part of the index space that one task takes through several steps.
 *
 * @param depth the number of steps
 * @param planes along the slowest axis, which is streamed
 * @param rows along the middle axis of three
 */
public record TileShape(int depth, int planes, int rows, int columns) {
    public static final int MAX_DEPTH = 64;

    public TileShape withDepth(int steps) {
        return new TileShape(steps, planes, rows, columns);
    }
}
