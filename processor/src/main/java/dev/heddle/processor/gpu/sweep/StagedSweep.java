package dev.heddle.processor.gpu.sweep;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Ends;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.SweptAxis;
import dev.heddle.processor.lowering.Words;
import dev.heddle.processor.passes.transform.Taps;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Takes a warp of lines through shared memory, a stretch at a time. The whole block loads the taps of the stretch along
 * the rows of the arrays, one warp then runs its lines, and the block stores the results along the rows.
 *
 * <p>Along the last index that transposes the tile, so that accesses are coalesced. Along another it has a whole stretch
 * in flight, where too few lines would each wait for memory at every element.
 */
public final class StagedSweep {
    private static final int THREADS = 128;
    private static final int LINES = LoopStmt.SHUFFLE_WIDTH;

    /** Of a tile in shared memory. It is odd, so that the cells of one line lie in different banks too. */
    private static final int PITCH = LINES + 1;

    /** What any OpenCL device has. */
    private static final int SHARED_BYTES = 32 << 10;

    private static final int MOST_STRETCH_BYTES = 128;
    private static final List<Integer> LENGTHS = List.of(32, 16, 8);

    /** A cell of a tile that this thread moves. */
    private record Slot(Expr inTile, List<Expr> indices, Expr present) {}

    private final Builder code = new Builder();
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Gathering.Sweep sweep;
    private final List<Tap> taps;
    private final int length;
    private final int across;
    private final List<Memory> operands;
    private final List<Memory> results;

    /** Of the block's first line, with 0 along it. */
    private final List<Expr> corner = new ArrayList<>();

    private final Expr lines;

    private StagedSweep(KernelCode kernel, Gathering.Sweep sweep, List<Tap> taps, int length) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.sweep = sweep;
        this.taps = taps;
        this.length = length;
        across = SweptAxis.across(sweep, kernel.rank());
        operands = taps.stream()
                .map(tap -> Memory.shared(Offsets.name(tap), tap.type(), length * PITCH))
                .toList();
        results = parameters.outputTypes().stream()
                .map(type -> Memory.shared("results", type, length * PITCH))
                .toList();
        Tile tile = new Tile(code, parameters, parameters.block(), List.of());
        for (int axis = 0; axis < kernel.rank(); axis++) {
            corner.add(axis == sweep.along() ? ZERO : times(tile.position(axis), axis == across ? LINES : 1));
        }
        lines = code.let("lines", min(minus(parameters.get(Kind.EXTENT, across), corner.get(across)), Const.of(LINES)));
    }

    public static Offer build(KernelCode kernel, Gathering.Sweep sweep) {
        if (kernel.rank() == 1) {
            return new Offer.Declined(SweptAxis.ONE_LINE);
        }
        List<Tap> taps = Taps.of(kernel.forms().guarded());
        IntSummaryStatistics bytes = joined(taps, sweep.carried()).stream()
                .mapToInt(cell -> cell.type().bytes())
                .summaryStatistics();
        return Offer.orDeclined(
                LENGTHS.stream()
                        .filter(length -> length * bytes.getMax() <= MOST_STRETCH_BYTES
                                && length * PITCH * bytes.getSum() <= SHARED_BYTES)
                        .findFirst()
                        .map(length -> new StagedSweep(kernel, sweep, taps, length).build()),
                "The tiles of its taps and results do not fit in shared memory. Move what does not depend on the carry into a stencil.");
    }

    private Scheduled build() {
        LoopFunction element = Line.element(kernel, kernel.forms().guarded(), taps);
        List<LoopFunction> readers = taps.stream().map(this::reader).toList();
        Expr hasLine = code.let("has line", less(THREAD, lines));
        Line line = new Line(code, kernel, sweep, offsets(THREAD, ZERO), hasLine);
        SweptAxis swept = new SweptAxis(code, parameters, sweep);
        swept.eachStretch(length, stretch -> {
            List<Slot> slots = slots(stretch);
            load(slots, readers);
            barrier(code);
            code.when(
                    hasLine,
                    () -> swept.each(stretch.from(), stretch.to(), step -> {
                        Expr cell = code.let("cell", inTile(THREAD, step));
                        List<Var> values = line.advance(
                                element,
                                parameters.indices(offsets(THREAD, plus(stretch.start(), step))),
                                cells(operands, taps, cell));
                        for (int i = 0; i < values.size(); i++) {
                            storeCell(code, results.get(i), cell, Words.toCell(values.get(i)));
                        }
                    }));
            barrier(code);
            for (Slot slot : slots) {
                code.when(
                        slot.present(),
                        () -> parameters.storeOutputs(
                                code, slot.indices(), cells(results, sweep.carried(), slot.inTile())));
            }
        });
        List<Integer> tile = IntStream.range(0, kernel.rank())
                .mapToObj(axis -> axis == across ? LINES : axis == sweep.along() ? length : 1)
                .toList();
        return new Scheduled(
                Schedule.STAGED, Map.of(Size.THREADS, THREADS, Size.RESIDENT_BLOCKS, 1), tile, code.statements());
    }

    /** Neighbouring threads get neighbours along the last index. */
    private List<Slot> slots(SweptAxis.Stretch stretch) {
        boolean alongRows = sweep.along() == kernel.rank() - 1;
        Expr rowBits = Const.of(log2(alongRows ? length : LINES));
        List<Slot> slots = new ArrayList<>();
        for (int first = 0; first < length * LINES; first += THREADS) {
            Expr column = lowBits(THREAD, rowBits);
            Expr row = shiftedDown(plus(THREAD, first), rowBits);
            Expr line = code.let("line", alongRows ? row : column);
            Expr step = code.let("step", alongRows ? column : row);
            Expr offset = code.let("offset", plus(stretch.start(), step));
            slots.add(new Slot(
                    inTile(line, step),
                    parameters.indices(offsets(line, offset)),
                    code.let(
                            "present",
                            and(less(line, lines), within(offset, parameters.get(Kind.EXTENT, sweep.along()))))));
        }
        return slots;
    }

    /** All loads come before the first store, which has to wait for its own. */
    private void load(List<Slot> slots, List<LoopFunction> readers) {
        List<Runnable> stores = new ArrayList<>();
        for (Slot slot : slots) {
            List<Var> values = mutables(
                    code,
                    "tap",
                    taps.stream().map(tap -> Const.zero(tap.type())).toList());
            code.when(
                    slot.present(),
                    () -> assignAll(
                            code,
                            values,
                            readers.stream()
                                    .map(reader -> invoke(code, "tap", reader, slot.indices())
                                            .get(0))
                                    .toList()));
            IntStream.range(0, values.size())
                    .forEach(i -> stores.add(
                            () -> storeCell(code, operands.get(i), slot.inTile(), Words.toCell(values.get(i)))));
        }
        stores.forEach(Runnable::run);
    }

    /** Gives a tap of an array that is not empty. Beyond an edge that throws, the element either fails or gets the fill. */
    private LoopFunction reader(Tap tap) {
        List<Var> indices = kernel.forms().general().indices();
        List<Expr> subscripts = Offsets.subscripts(tap, indices);
        Expr readable = all(IntStream.range(0, subscripts.size())
                .mapToObj(axis -> new Ends(
                                tap.array().edges().get(axis),
                                subscripts.get(axis),
                                parameters.extent(tap.array(), axis))
                        .avoids(Edge.THROW))
                .toList());
        Builder read = new Builder();
        Var value = read.mutable("value", tap.array().fill());
        read.when(readable, () -> read.assign(value, read.read("cell", tap.array(), subscripts, null)));
        return new LoopFunction(
                Offsets.name(tap),
                indices,
                kernel.lowering().lower(new Body(read.statements(), List.of(value)), List.of()));
    }

    private List<Expr> cells(List<Memory> tiles, List<? extends Expr> typed, Expr cell) {
        return IntStream.range(0, tiles.size())
                .mapToObj(i -> Words.fromCell(typed.get(i).type(), loadCell(code, tiles.get(i), cell)))
                .toList();
    }

    private List<Expr> offsets(Expr line, Expr along) {
        return Offsets.with(Offsets.with(corner, across, plus(corner.get(across), line)), sweep.along(), along);
    }

    private static Expr inTile(Expr line, Expr step) {
        return plus(times(step, PITCH), line);
    }
}
