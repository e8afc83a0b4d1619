package dev.heddle.runtime.tuning;

import dev.heddle.runtime.format.GpuModule;
import java.util.Locale;

/** A size that a schedule leaves open until the launch. Those fixed at compile time are {@link GpuModule.Size}s. */
public enum Knob {
    /** The steps of one pass over memory. */
    DEPTH(4096, false),
    /** Of a time tile, along the middle axis of three. */
    ROWS(4096, false),
    /** Of a time tile, along the last axis. */
    COLUMNS(1 << 16, false),
    /** Of a tile that is streamed along the first axis. */
    PLANES(Integer.MAX_VALUE, false),
    /** The CPU's threads. */
    THREADS(1024, false),
    /** The threads of a block that lie along the last axis. */
    BLOCK_WIDTH(1024, true),
    /** The same along the axis before it, where there are three or more. */
    BLOCK_HEIGHT(1024, true),
    /** Of a tile that stays in shared memory. */
    TILE_CELLS(1 << 20, true),
    /** The part of a row that a tile of a reduction or scan takes. Shorter rows share a block. */
    SEGMENT(1 << 20, true),
    /** That share all tiles among them. */
    BLOCKS(1 << 20, false),
    /** Of a histogram's bins. */
    COPIES(32, true);

    final int most;
    final boolean powerOfTwo;
    final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    Knob(int most, boolean powerOfTwo) {
        this.most = most;
        this.powerOfTwo = powerOfTwo;
    }
}
