package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.xor;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forBlock;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.gpu.tile.Window;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Crossing;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Fusion;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * The schedule {@code resident}: a block keeps a tile of the states in shared memory, twice, and steps back and forth
 * between the copies. Tiles overlap by the reach of all the launch's steps, and what is computed shrinks with each step.
 *
 * <p>The host picks the tile's shape and the number of steps. An axis that fits in a tile needs no overlap, so a small
 * grid takes thousands of steps in one launch.
 */
public final class ResidentStencil {
    /** The least that OpenCL promises. */
    static final int SHARED_BYTES = 32 * 1024;

    private static final int MAX_CELLS = 4096;

    /** AMD's compiler loads all arguments at once, into about 100 scalar registers. */
    private static final int MOST_ARGUMENT_WORDS = 84;

    /** To place a cell along one axis, and to test whether it is needed. */
    private static final int AXIS_COST = 8;

    /** For a tap's boundary rule, address and load. */
    private static final int TAP_COST = 3;

    /**
     * A cell of the tile.
     *
     * @param offsets from the tile's origin
     * @param places the indices, before a periodic axis is wrapped
     * @param exists whether the arrays have such a cell
     */
    private record Cell(List<Expr> offsets, List<Expr> places, List<Expr> indices, Expr exists) {}

    private final Parameters parameters;
    private final StepBody body;
    private final Fusion fusion;
    private final int rank;
    private final int capacity;
    private final List<Memory> copies;
    private final Builder code = new Builder();
    private final List<Window> windows;

    private ResidentStencil(KernelCode kernel, StepBody body, int capacity) {
        this.parameters = kernel.parameters();
        this.body = body;
        this.fusion = body.fusion(body.states());
        this.rank = kernel.rank();
        this.capacity = capacity;
        this.copies = body.states().stream()
                .map(state -> Memory.shared(state.name() + " tile", state.type(), 2 * capacity))
                .toList();
        this.windows = Window.ofBlock(code, parameters);
    }

    public static Offer build(KernelCode kernel, StepBody body) {
        int bytes =
                body.states().stream().mapToInt(state -> state.type().bytes()).sum();
        int capacity = Math.min(MAX_CELLS, Integer.highestOneBit(SHARED_BYTES / (2 * bytes)));
        if (capacity < Tile.THREADS) {
            return new Offer.Declined("A tile of all the states does not fit in shared memory.");
        } else if (!PatchBudget.allowsLiveValues(body.registers())) {
            return new Offer.Declined("The values that the body keeps at once do not fit in a thread's registers.");
        }
        ResidentStencil stencil = new ResidentStencil(kernel, body, capacity);
        stencil.run();
        if (stencil.overlapOfTwoSteps() > capacity && stencil.argumentWords() > MOST_ARGUMENT_WORDS) {
            return new Offer.Declined("It would serve only grids of one tile, and its arguments would spill on AMD.");
        }
        int instructions = body.cost()
                + AXIS_COST * kernel.rank()
                + TAP_COST * kernel.forms().taps().size();
        Map<Size, Integer> sizes = Map.of(
                Size.THREADS,
                Tile.THREADS,
                Size.RESIDENT_BLOCKS,
                1,
                Size.SHARED_CELLS,
                capacity,
                Size.INSTRUCTIONS,
                instructions);
        return new Scheduled(Schedule.RESIDENT, sizes, List.of(), stencil.fusion, stencil.code.statements());
    }

    /** The cells of the least tile that keeps one. */
    private long overlapOfTwoSteps() {
        return fusion.reach().stream().mapToLong(reach -> 4L * reach + 1).reduce(1, (a, b) -> a * b);
    }

    private int argumentWords() {
        return parameters.usedBy(code.statements()).values().stream()
                .mapToInt(argument -> argument instanceof Memory ? 2 : Words.count(List.of(argument.type())))
                .sum();
    }

    private void run() {
        Expr steps = parameters.get(Kind.STEPS);
        forCells((number, cell) -> code.when(cell.exists(), () -> load(number, cell)));
        barrier(code);
        forRange(code, "step", ZERO, steps, ONE, step -> {
            Expr remaining = code.let("remaining", minus(plus(steps, -1), step));
            Expr read = code.let("read", copyAfter(step));
            forCells((number, cell) ->
                    code.when(and(cell.exists(), isNeeded(cell, remaining)), () -> advance(number, cell, step, read)));
            barrier(code);
        });
        forCells((number, cell) -> code.when(and(cell.exists(), isNeeded(cell, ZERO)), () -> {
            List<Expr> values = IntStream.range(0, copies.size())
                    .mapToObj(state -> read(state, plus(copyAfter(steps), number)))
                    .toList();
            parameters.storeOutputs(code, cell.indices(), values);
        }));
    }

    /** Into both copies, since no step writes the cells outside the index space. */
    private void load(Expr number, Cell cell) {
        for (int state = 0; state < copies.size(); state++) {
            Array.Parameter array = body.states().get(state);
            Expr value = loadCell(code, parameters.cells(array), parameters.cell(array, cell.indices()));
            storeCell(code, copies.get(state), number, value);
            storeCell(code, copies.get(state), plus(number, capacity), value);
        }
    }

    private void advance(Expr number, Cell cell, Expr step, Expr read) {
        Expr own = code.let("own", plus(read, number));
        Map<List<Object>, Expr> distances = new HashMap<>();
        List<Expr> results = body.compute(
                code,
                cell.indices(),
                step,
                tap -> body.states().contains(tap.array())
                        ? readTap(tap, cell, own, distances)
                        : body.fetch(code, tap, cell.indices()),
                Const.TRUE);
        for (int state = 0; state < copies.size(); state++) {
            storeCell(code, copies.get(state), xor(own, Const.of(capacity)), Words.toCell(results.get(state)));
        }
    }

    private Expr readTap(Tap tap, Cell cell, Expr own, Map<List<Object>, Expr> distances) {
        Expr address = own;
        Crossing crossing = Crossing.NONE;
        for (int i = 0; i < rank; i++) {
            int axis = i;
            int offset = Offsets.of(tap).get(axis);
            Sides sides = tap.array().edges().get(axis);
            if (offset != 0) {
                Expr distance = distances.computeIfAbsent(
                        List.of(axis, offset, sides.toward(offset)),
                        unused -> code.let("distance", distance(cell, axis, offset, sides)));
                address = plus(address, distance);
                crossing = crossing.and(
                        Crossing.beside(sides, offset, plus(cell.indices().get(axis), offset), extent(axis)));
            }
        }
        Expr value = read(body.states().indexOf(tap.array()), address);
        return code.share(Offsets.name(tap), crossing.apply(code, tap.array(), value));
    }

    /** In shared memory, to a neighbour along one axis. Only a tile that holds a whole axis ever wraps within itself. */
    private Expr distance(Cell cell, int axis, int offset, Sides sides) {
        Expr from = (sides.areBoth(Edge.WRAP) ? cell.offsets() : cell.indices()).get(axis);
        Expr cells = minus(Boundaries.beside(sides, from, offset, extent(axis)), from);
        return axis == rank - 1 ? cells : times(cells, shiftedUp(ONE, parameters.get(Kind.LOAD_SHIFT, axis)));
    }

    private Expr read(int state, Expr address) {
        return Words.fromCell(body.states().get(state).type(), loadCell(code, copies.get(state), address));
    }

    /** Whether the cell is in the index space, and near enough to the window's own to matter after so many more steps. */
    private Expr isNeeded(Cell cell, Expr remaining) {
        return all(IntStream.range(0, rank)
                .mapToObj(axis -> and(
                        parameters.isInSpace(axis, cell.indices().get(axis)),
                        windows.get(axis)
                                .covers(
                                        cell.places().get(axis),
                                        times(remaining, fusion.reach().get(axis)))))
                .toList());
    }

    private void forCells(BiConsumer<Expr, Cell> action) {
        Expr count = rank == 1
                ? parameters.get(Kind.WINDOW, 0)
                : shiftedUp(parameters.get(Kind.WINDOW, 0), parameters.get(Kind.LOAD_SHIFT, 0));
        forBlock(code, "cell", count, Tile.THREADS, number -> action.accept(number, locate(number)));
    }

    private Cell locate(Expr number) {
        List<Expr> offsets = new ArrayList<>();
        List<Expr> places = new ArrayList<>();
        List<Expr> indices = new ArrayList<>();
        Expr exists = Const.TRUE;
        for (int axis = 0; axis < rank; axis++) {
            String name = parameters.indexName(axis);
            Expr offset = code.let(name + " offset", Tile.field(parameters, axis, number, Kind.LOAD_SHIFT));
            Expr place = code.let(name + " place", plus(windows.get(axis).origin(), offset));
            boolean periodic = fusion.periodic().contains(axis);
            offsets.add(offset);
            places.add(place);
            indices.add(periodic ? code.let(name, Boundaries.wrapped(place, extent(axis))) : place);
            exists = and(
                    exists, periodic ? less(offset, parameters.get(Kind.WINDOW, axis)) : within(place, extent(axis)));
        }
        return new Cell(offsets, places, indices, exists);
    }

    /** Where the copy starts that is current after so many steps. */
    private Expr copyAfter(Expr steps) {
        return times(and(steps, ONE), capacity);
    }

    private Expr extent(int axis) {
        return parameters.extent(body.states().get(0), axis);
    }
}
