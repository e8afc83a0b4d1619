package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.machine.Runs;

/**
 * Where the columns of a time tile lie in a row of a ring.
 *
 * <p>With several lanes the row is interleaved: it is cut into that many pieces, and a block holds one column of each.
 * A column's neighbour is then a whole block away, so every vector load is aligned and a vector serves several taps. Extra
 * blocks at both ends repeat the ends of the neighbouring pieces. With one lane this is a plain row.
 *
 * @param first the column at position 0
 */
record RowLayout(int first, int lanes, int blocks) {
    /** A piece is no shorter than the reach, so that a tap finds its cell in the next piece at the latest. */
    static int blocks(int columns, int lanes, int reach) {
        return (int) Math.max(reach, Runs.divideUp(columns, lanes));
    }

    int cells() {
        return lanes * blocks;
    }

    /** Whether a column is in one of the pieces, and not beyond the first or last. */
    boolean holds(int column) {
        return column >= first && column < first + cells();
    }

    int position(int column) {
        int lane = lanes == 1 ? 0 : Math.max(0, Math.min(lanes - 1, (column - first) / blocks));
        return (column - first - lane * blocks) * lanes + lane;
    }

    /** How many columns, from one that it holds on, lie in the same piece. */
    int leftInPiece(int column) {
        return blocks - (column - first) % blocks;
    }
}
