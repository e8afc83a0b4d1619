package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.modulo;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.quotient;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.lowering.Loops;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The box of slots that a block works on. Its bits along each axis come from the host, which fits them to the shape. */
public final class Tile {
    public static final int THREADS = 256;

    private final Parameters parameters;
    private final List<Integer> folded;
    private final Expr[] position;

    /**
     * Finds the tile with this number. Tiles are counted along the kept axes first and the folded ones then, each from
     * the last axis to the first, so that a tile comes after those that precede it in a fold.
     */
    public Tile(Builder code, Parameters parameters, Expr number, List<Integer> folded) {
        this.parameters = parameters;
        this.folded = folded;
        this.position = new Expr[parameters.rank()];
        List<Integer> order = IntStream.range(0, position.length)
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(folded::contains)
                        .thenComparing(Comparator.reverseOrder()))
                .toList();
        Expr rest = code.share("tile", number);
        for (int axis : order.subList(0, order.size() - 1)) {
            Expr tiles = parameters.get(Kind.TILES, axis);
            position[axis] = code.let("tile " + parameters.indexName(axis), modulo(rest, tiles));
            rest = code.let("tile", quotient(rest, tiles));
        }
        position[order.get(order.size() - 1)] = rest;
    }

    /** Runs the body on every tile whose number is the block's plus a multiple of the host's step. */
    public static void forEach(Builder code, Parameters parameters, List<Integer> folded, Consumer<Tile> body) {
        forRange(
                code,
                "tile",
                parameters.block(),
                parameters.get(Kind.TILE_COUNT),
                parameters.get(Kind.TILE_STEP),
                number -> body.accept(new Tile(code, parameters, number, folded)));
    }

    /** How many tiles precede this one along an axis. */
    public Expr position(int axis) {
        return position[axis];
    }

    /** How many elements from the lower corner a slot starts along each axis, if slots are single elements. */
    public List<Expr> offsets(Builder code, Expr slot) {
        return offsets(code, slot, Collections.nCopies(position.length, 1));
    }

    public List<Expr> offsets(Builder code, Expr slot, List<Integer> slotSize) {
        return IntStream.range(0, position.length)
                .<Expr>mapToObj(axis -> code.let(
                        parameters.indexName(axis) + " offset",
                        times(coordinate(axis, slot, Kind.LOAD_SHIFT), slotSize.get(axis))))
                .toList();
    }

    /** A slot's number in the order of combining. */
    public Expr rank(Builder code, Expr slot) {
        if (combinesInMemoryOrder()) {
            return slot;
        }
        return code.let(
                "rank",
                IntStream.range(0, position.length)
                        .mapToObj(axis -> shiftedUp(
                                field(parameters, axis, slot, Kind.LOAD_SHIFT), parameters.get(Kind.FOLD_SHIFT, axis)))
                        .reduce(ZERO, Loops::plus));
    }

    /** The coordinates, among all segments of the launch, of the one that holds the slot of this rank. */
    public List<Expr> segment(Builder code, Expr rank) {
        Kind shifts = combinesInMemoryOrder() ? Kind.LOAD_SHIFT : Kind.FOLD_SHIFT;
        List<Expr> coordinates = new ArrayList<>();
        for (int axis = 0; axis < position.length; axis++) {
            Expr bits = folded.contains(axis) ? parameters.get(Kind.FOLDED_BITS, axis) : ZERO;
            coordinates.add(code.let(
                    parameters.indexName(axis) + " segment", shiftedDown(coordinate(axis, rank, shifts), bits)));
        }
        return coordinates;
    }

    private boolean combinesInMemoryOrder() {
        return folded.isEmpty() || folded.get(0) == position.length - folded.size();
    }

    private Expr coordinate(int axis, Expr slot, Kind shifts) {
        return plus(
                shiftedUp(position[axis], parameters.get(Kind.TILE_BITS, axis)), field(parameters, axis, slot, shifts));
    }

    /** An axis's bits of a slot's number. In memory order the last axis has the lowest bits and the first the highest. */
    public static Expr field(Parameters parameters, int axis, Expr slot, Kind shifts) {
        boolean inMemoryOrder = shifts == Kind.LOAD_SHIFT;
        Expr shifted =
                inMemoryOrder && axis == parameters.rank() - 1 ? slot : shiftedDown(slot, parameters.get(shifts, axis));
        return inMemoryOrder && axis == 0 ? shifted : lowBits(shifted, parameters.get(Kind.TILE_BITS, axis));
    }
}
