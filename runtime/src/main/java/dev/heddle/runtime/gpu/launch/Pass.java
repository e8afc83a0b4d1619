package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.host.ArrayType;
import java.util.function.IntUnaryOperator;

/** One run of an entry over a number of blocks, with the arguments that do not come from the call itself. */
public final class Pass {

    private static final int KINDS = Kind.values().length;

    private final LoadedKernel.Callable callable;
    private final Launch launch;
    private final long[] values = new long[KINDS * ArrayType.MAX_RANK];
    private int tiles;
    private int blocks;
    private Dim3 grid = Dim3.of(0);

    public Pass(LoadedKernel.Callable callable, Launch launch) {
        this.callable = callable;
        this.launch = launch;
    }

    LoadedKernel.Callable callable() {
        return callable;
    }

    Launch launch() {
        return launch;
    }

    int tiles() {
        return tiles;
    }

    int steps() {
        return (int) Math.max(1, values[place(Kind.STEPS, 0)]);
    }

    public int blocks() {
        return blocks;
    }

    /** A row of this many blocks. It is kept, since a pass may be launched many times. */
    Dim3 grid(int length) {
        if (grid.x() != length) {
            grid = Dim3.of(length);
        }
        return grid;
    }

    /** Gives the index space to an entry whose tiles cover more than that. */
    public Pass setSpace(Box space) {
        for (int axis = 0; axis < space.rank(); axis++) {
            set(Kind.SPACE_LOWER, axis, space.lower(axis)).set(Kind.SPACE_EXTENT, axis, space.extent(axis));
        }
        return this;
    }

    /** Covers a box with tiles of so many slots along each axis, with one block a tile. */
    public Pass cover(Box box, IntUnaryOperator slots, IntUnaryOperator spans) {
        IntUnaryOperator tiles = axis -> (slots.applyAsInt(axis) - 1) / spans.applyAsInt(axis) + 1;
        for (int axis = 0; axis < box.rank(); axis++) {
            set(Kind.LOWER, axis, box.lower(axis))
                    .set(Kind.EXTENT, axis, box.extent(axis))
                    .set(Kind.SPAN, axis, spans.applyAsInt(axis))
                    .set(Kind.TILES, axis, tiles.applyAsInt(axis));
        }
        int count = Tiling.count(launch, box.rank(), tiles);
        return spread(count, count);
    }

    /** Shares the first {@code tiles} tiles out among this many blocks. */
    public Pass spread(int tiles, int blocks) {
        this.tiles = tiles;
        this.blocks = blocks;
        return set(Kind.TILE_COUNT, tiles).set(Kind.TILE_STEP, blocks);
    }

    public Pass set(Source source) {
        return set(Kind.SOURCE, source.code());
    }

    public Pass set(Mode mode) {
        return set(Kind.MODE, mode.code());
    }

    boolean has(Mode mode) {
        return values[place(Kind.MODE, 0)] == mode.code();
    }

    public Pass set(Kind kind, long value) {
        return set(kind, 0, value);
    }

    public Pass set(Kind kind, int axis, long value) {
        values[place(kind, axis)] = value;
        return this;
    }

    long get(Argument argument) {
        return values[place(argument.kind(), argument.axis())];
    }

    @SuppressWarnings("EnumOrdinal") // A flat table, since every launch looks up every argument.
    private static int place(Kind kind, int axis) {
        return kind.ordinal() * ArrayType.MAX_RANK + axis;
    }
}
