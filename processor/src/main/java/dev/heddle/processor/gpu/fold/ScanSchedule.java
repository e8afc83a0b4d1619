package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.selectAll;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.thread.SharedValues;
import dev.heddle.processor.gpu.tile.CellLayout;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.PatchStores;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Scans along any index, in one entry.
 *
 * <p>The promised order makes each running total a left fold of aligned blocks, and a {@link TileTree} leaves just those
 * blocks behind. So a block folds its tile, learns the total before it and the total through it, turns each slot's
 * block into a running total, and finishes the elements that it has kept in registers. The two totals come from a
 * {@link LookBack} in the same launch, or from an earlier pass over the input whose tile totals this entry has scanned.
 */
public final class ScanSchedule {
    /** A block loads nothing while it looks back, so it needs a larger tile than a reduction to keep the bus as busy. */
    private static final int SLOTS = 8;

    private final Builder code = new Builder();
    private final Parameters parameters;
    private final Gathering.Scan scan;
    private final Accumulator accumulator;
    private final TileShape shape;
    private final TileReader reader;
    private final TileTree tree;
    private final SharedValues slots;
    private final SharedValues carries;
    private final Partials partials;
    private final LookBack lookBack;
    private final Expr depth;
    private final Tile tile;

    private ScanSchedule(KernelCode kernel, Gathering.Scan scan) {
        this.parameters = kernel.parameters();
        this.scan = scan;
        this.accumulator = new Accumulator(kernel, scan.operator());
        int cost = 2 * PatchBudget.cost(scan.operator().body())
                + 4 * accumulator.types().size();
        this.shape = TileShape.of(
                kernel,
                scan.along(),
                new TileShape.Demands(accumulator.types(), scan.operator().types(), cost, SLOTS));
        this.reader = new TileReader(code, kernel, shape);
        this.tree = new TileTree(code, kernel, accumulator, shape);
        this.slots = tree.slots();
        // An axis longer than a tile has segments of at least one thread's slots.
        this.carries = new SharedValues(code, "carries", accumulator.types(), shape.threads());
        this.partials = new Partials(code, parameters);
        this.lookBack = new LookBack(code, parameters, accumulator, carries);
        this.depth = parameters.get(Kind.DEPTH);
        this.tile = new Tile(code, parameters, lookBack.tileNumber(), List.of(scan.along()));
    }

    public static Scheduled build(KernelCode kernel, Gathering.Scan scan) {
        return new ScanSchedule(kernel, scan).build();
    }

    private Scheduled build() {
        Map<TileReader.Run, List<List<Var>>> held = new LinkedHashMap<>();
        for (TileReader.Run run : shape.readsPatches() ? reader.runs() : List.<TileReader.Run>of()) {
            held.put(
                    run,
                    run.cells().stream()
                            .skip(1)
                            .map(cell -> mutables(code, "block", accumulator.absent()))
                            .toList());
        }
        reader.bySource(
                () -> reader.readPatches(
                        tile, (run, elements) -> gather(run.number(), elements, Objects.requireNonNull(held.get(run)))),
                () -> reader.forSingles(
                        tile,
                        (slot, offsets) -> gather(
                                slot,
                                List.of(reader.readSingle(offsets, () -> partials.load(partials.ofElement(offsets)))),
                                List.of())));
        tree.fold(tile, this::connect);
        Expr finishes = not(parameters.is(Mode.TOTALS));
        barrier(code);
        code.when(lookBack.isChosen(), this::lookBack);
        accumulateSlots(finishes);
        barrier(code);
        code.when(
                finishes,
                () -> reader.bySource(() -> writePatches(held), () -> reader.forSingles(tile, this::writeSingle)));
        // With no hint, ptxas spills a little to fit one more block.
        return shape.scheduled(Schedule.SCAN, Map.of(Size.RESIDENT_BLOCKS, 1), code.statements());
    }

    private void gather(Expr slot, List<TileReader.Element> elements, List<List<Var>> held) {
        List<List<Expr>> blocks = accumulator.blocks(
                code,
                elements.stream()
                        .map(element -> accumulator.of(code, element.results(), element.present()))
                        .toList());
        for (int i = 0; i < held.size(); i++) {
            assignAll(code, held.get(i), blocks.get(i));
        }
        slots.put(tile.rank(code, slot), blocks.get(held.size()));
    }

    /** Publishes a segment's total, or finds the running totals at its two ends. */
    private void connect(TileTree.Segment segment) {
        Expr position = tile.position(scan.along());
        Function<Expr, Expr> cellAt = cellsAlong(segment.coordinates());
        code.when(
                parameters.is(Mode.TOTALS),
                () -> partials.store(cellAt.apply(position), accumulator.components(segment.total())));
        code.when(parameters.is(Mode.CARRIED), () -> {
            code.when(
                    greater(tilesBefore(), ZERO),
                    () -> carries.put(segment.number(), present(partials.load(cellAt.apply(plus(tilesBefore(), -1))))));
            slots.put(segment.lastSlot(), present(partials.load(cellAt.apply(tilesBefore()))));
        });
    }

    private void lookBack() {
        Expr teamBits = code.let("team bits", plus(depth, -log2(shape.slots())));
        Expr number = code.let("segment", shiftedDown(THREAD, teamBits));
        Expr lastSlot = code.let("last slot", plus(shiftedUp(plus(number, 1), depth), -1));
        List<Expr> coordinates = tile.segment(code, shiftedUp(number, depth));
        LookBack.Team team = new LookBack.Team(
                shiftedUp(ONE, teamBits),
                code.let("lane", lowBits(THREAD, teamBits)),
                code.let("active", parameters.allBelow(coordinates, Kind.SEGMENTS)),
                cellsAlong(coordinates));
        List<Var> total = mutables(code, "total", accumulator.absent());
        code.when(team.leads(), () -> assignAll(code, total, slots.get(lastSlot)));
        LookBack.Ends ends = lookBack.exchange(tile.position(scan.along()), team, List.copyOf(total));
        code.when(team.leads(), () -> {
            carries.put(number, ends.before());
            slots.put(lastSlot, ends.through());
        });
        barrier(code);
    }

    /** The partial result of a segment in the tile at any position. */
    private Function<Expr, Expr> cellsAlong(List<Expr> segment) {
        return position -> {
            List<Expr> coordinates = new ArrayList<>(segment);
            coordinates.set(scan.along(), position);
            return partials.ofSegment(coordinates);
        };
    }

    /** Replaces each slot's block by the running total through that slot. The last of a segment has it already. */
    private void accumulateSlots(Expr finishes) {
        Expr first = code.let("first", times(THREAD, shape.slots()));
        Expr place = code.let("place", lowBits(first, depth));
        Expr active = code.let("active", and(finishes, parameters.allBelow(tile.segment(code, first), Kind.SEGMENTS)));
        List<Var> before = mutables(code, "before", accumulator.absent());
        code.when(active, () -> {
            assignAll(code, before, carry(first));
            LookBack.forBlocksOf(
                    code,
                    place,
                    (end, size) -> assignAll(
                            code, before, accumulator.append(code, before, slots.get(plus(minus(first, place), end)))));
        });
        barrier(code);
        code.when(active, () -> {
            code.when(greater(place, ZERO), () -> slots.put(plus(first, -1), before));
            List<List<Var>> through = new ArrayList<>();
            for (int slot = 0; slot < shape.slots() - 1; slot++) {
                Expr rank = plus(first, slot);
                int start = slot + 1 - Integer.lowestOneBit(slot + 1);
                List<Var> total = mutables(code, "through", slots.get(rank));
                through.add(total);
                code.when(notEqual(lowBits(plus(rank, 1), depth), ZERO), () -> {
                    List<? extends Expr> earlier = start == 0
                            ? before
                            : selectAll(
                                    code, equal(lowBits(Const.of(start), depth), ZERO), before, through.get(start - 1));
                    assignAll(code, total, accumulator.append(code, earlier, total));
                    slots.put(rank, total);
                });
            }
        });
    }

    private void writePatches(Map<TileReader.Run, List<List<Var>>> held) {
        List<Patch> patches = reader.patches(tile);
        List<Map<List<Integer>, List<Expr>>> results = patches.stream()
                .<Map<List<Integer>, List<Expr>>>map(patch -> new HashMap<>())
                .toList();
        held.forEach((run, blocks) -> {
            Expr rank = tile.rank(code, run.number());
            Patch patch = patches.get(run.patch());
            // Entry i is the running total before the run's element i.
            List<List<? extends Expr>> totals = new ArrayList<>();
            totals.add(before(rank, patch.contains(run.cells().get(0))));
            for (int count = 1; count <= blocks.size(); count++) {
                totals.add(accumulator.append(
                        code, totals.get(count - Integer.lowestOneBit(count)), blocks.get(count - 1)));
            }
            if (scan.exclusive()) {
                totals.set(0, identityAtStart(rank, totals.get(0)));
            } else {
                totals.add(slots.get(rank));
            }
            for (int i = 0; i < run.cells().size(); i++) {
                results.get(run.patch())
                        .put(run.cells().get(i), accumulator.components(totals.get(scan.exclusive() ? i : i + 1)));
            }
        });
        for (int i = 0; i < patches.size(); i++) {
            PatchStores.store(
                    code,
                    new CellLayout(parameters),
                    patches.get(i),
                    results.get(i),
                    notEqual(parameters.get(Kind.VECTOR_STORES), ZERO));
        }
    }

    private void writeSingle(Expr slot, List<Expr> offsets) {
        code.when(parameters.allBelow(offsets, Kind.EXTENT), () -> {
            Expr rank = tile.rank(code, slot);
            List<Expr> through = accumulator.components(slots.get(rank));
            code.when(
                    parameters.is(Source.PARTIALS),
                    () -> partials.store(partials.ofElement(offsets), through),
                    () -> parameters.storeOutputs(
                            code,
                            parameters.indices(offsets),
                            scan.exclusive() ? identityAtStart(rank, before(rank, Const.TRUE)) : through));
        });
    }

    /** The running total before a slot, which must be present for that to have been worked out. */
    private List<Var> before(Expr rank, Expr present) {
        List<Var> before = mutables(code, "before", accumulator.absent());
        code.when(
                present,
                () -> code.when(
                        equal(lowBits(rank, depth), ZERO),
                        () -> assignAll(code, before, carry(rank)),
                        () -> assignAll(code, before, slots.get(plus(rank, -1)))));
        return before;
    }

    private List<Var> carry(Expr rank) {
        List<Var> carry = mutables(code, "carry", accumulator.absent());
        code.when(greater(tilesBefore(), ZERO), () -> assignAll(code, carry, carries.get(shiftedDown(rank, depth))));
        return carry;
    }

    private List<Expr> identityAtStart(Expr rank, List<? extends Expr> before) {
        Expr starts = equal(or(tilesBefore(), lowBits(rank, depth)), ZERO);
        return selectAll(code, starts, scan.operator().identity(), accumulator.components(before));
    }

    /** What an earlier launch has scanned counts as one more. */
    private Expr tilesBefore() {
        return plus(tile.position(scan.along()), parameters.get(Kind.CONTINUES));
    }

    private List<Expr> present(List<Expr> components) {
        return accumulator.of(code, components, Const.TRUE);
    }
}
