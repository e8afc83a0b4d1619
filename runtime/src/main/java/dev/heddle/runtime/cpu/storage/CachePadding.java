package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.Padding;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.format.ElementType;

/**
 * Starts rows on cache lines, and keeps neighbouring rows, planes and blocks of planes an odd number of lines apart, so that those do not
 * compete for the same sets of the caches.
 */
final class CachePadding {
    /** Padding adds at most this part to a row or plane. */
    private static final int SHARE = 8;

    /**
     * Large planes lie so many lines apart, modulo the period. Alternating bits spread neighbours over the sets, and keep
     * them apart in the hash of page numbers by which AMD's first-level caches predict a way.
     */
    private static final int PLANE_LINES = 0b1010101;

    private static final int PLANE_PERIOD = 128;

    private CachePadding() {}

    static Padding of(ElementType type, int[] shape) {
        int rank = shape.length;
        long rows = rank == 1 ? 0 : shape[rank - 2];
        long row = shape[rank - 1];
        if (rows * row == 0) {
            return Padding.NONE;
        }
        int afterRow = after(row, type);
        int afterPlane = rank > 2 ? afterPlane(rows * (row + afterRow), type) : 0;
        long planes = rank > 3 ? Math.max(1, shape[rank - 3]) : 1;
        int afterBlock = rank > 3 ? afterPlane(planes * (rows * (row + afterRow) + afterPlane), type) : 0;
        Padding padding = new Padding(row, afterRow, rows * row, afterPlane, planes * rows * row, afterBlock);
        return padding.isNone() ? Padding.NONE : padding;
    }

    private static int afterPlane(long cells, ElementType type) {
        int perLine = CacheLines.cells(type);
        int scattering = Math.floorMod((long) PLANE_LINES * perLine - cells, PLANE_PERIOD * perLine);
        return scattering <= cells / SHARE ? scattering : after(cells, type);
    }

    private static int after(long cells, ElementType type) {
        int perLine = CacheLines.cells(type);
        long lines = Runs.divideUp(cells, perLine);
        long toOdd = (lines | 1) * perLine - cells;
        long toWhole = lines * perLine - cells;
        return (int) (toOdd <= cells / SHARE ? toOdd : toWhole <= cells / SHARE ? toWhole : 0);
    }
}
