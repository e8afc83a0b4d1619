package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.gpu.tile.RowVectors.column;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.gpu.tile.RowVectors.Row;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Crossing;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Loads the taps of a patch, each distinct cell once and all before the first use.
 *
 * <p>Boundaries are applied to the subscripts, once per row and column of the patch, so a thread at the rim runs the same
 * instructions as any other. The host sees to it that a patch's origin is inside every tapped array, that no tap is
 * further out than one fold brings back, and that none crosses an edge that throws.
 */
public final class PatchTaps {
    /** Where a row starts: a part that changes in a march, and one that does not. */
    private record Start(Expr plane, Expr row) {}

    private record Step(Array.Parameter array, int axis, Tap.Subscript subscript) {}

    private final Builder code;
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Patch patch;
    private final Set<Tap> taps;
    private final CellLayout layout;
    private final Map<Step, Expr> positions = new HashMap<>();
    private final Map<Row, Start> starts = new HashMap<>();
    private final Map<Tap, Expr> values = new LinkedHashMap<>();

    private final RowVectors vectors;

    /** The patch's own vectors, as they have been loaded. */
    private final Map<Row, List<? extends Expr>> words = new LinkedHashMap<>();

    /** Loads nothing yet. The taps are those of the patch's first element. */
    public PatchTaps(Builder code, KernelCode kernel, Patch patch, Set<Tap> taps, CellLayout layout, Halo halo) {
        this.code = code;
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.patch = patch;
        this.taps = taps;
        this.layout = layout;
        this.vectors = RowVectors.of(taps, patch.width(), halo);
    }

    public PatchTaps(Builder code, KernelCode kernel, Patch patch, Set<Tap> taps, CellLayout layout) {
        this(code, kernel, patch, taps, layout, Halo.CELLS);
    }

    /** For all the kernel's taps of every element. */
    public PatchTaps(Builder code, KernelCode kernel, Patch patch) {
        this(code, kernel, patch, shifted(kernel.forms().taps(), patch.size()), new CellLayout(kernel.parameters()));
    }

    /**
     * Loads the taps of several patches.
     *
     * @param aligned whether rows are dense, and each patch's rows are aligned vectors inside the arrays
     */
    public static List<PatchTaps> load(List<PatchTaps> patches, Expr aligned) {
        patches.forEach(taps -> taps.loadSingles(aligned.equals(Const.TRUE), tap -> true));
        if (aligned.equals(Const.TRUE)) {
            patches.forEach(taps -> taps.values.putAll(taps.loadVectors()));
        } else if (patches.stream().anyMatch(taps -> !taps.vectors.own().isEmpty())) {
            patches.forEach(taps -> taps.declare(taps.vectors.own().values()));
            patches.get(0)
                    .code
                    .when(
                            aligned,
                            () -> assignLoaded(patches, PatchTaps::loadVectors),
                            () -> assignLoaded(patches, PatchTaps::loadVectorsByCell));
        }
        patches.forEach(taps -> taps.values.replaceAll(taps::filled));
        return patches;
    }

    /**
     * Starts to load a patch whose rows are dense and aligned, and may end inside its vectors. Those are loaded whole,
     * since an aligned vector never crosses the end of a buffer. {@link #finish} must follow.
     */
    public void request() {
        loadSingles(true, tap -> true);
        loadWords();
        if (!vectors.beside().isEmpty()) {
            loadBeside();
        }
    }

    /** Takes all the cells that the thread reads, of which this patch may load a part. */
    public void finish(Set<Tap> read) {
        mendRowEnds(read);
        values.replaceAll(this::filled);
    }

    /** Does both, and takes the cells beside the vectors from other lanes. The whole block must come here. */
    public void loadWith(LaneHalos lanes) {
        int width = patch.width();
        List<Tap> beside = beside(taps, width);
        loadSingles(true, tap -> !beside.contains(tap));
        loadWords();
        List<Runnable> exchanges = new ArrayList<>();
        for (boolean left : new boolean[] {true, false}) {
            List<Tap> side =
                    beside.stream().filter(tap -> (column(tap) < 0) == left).toList();
            if (side.isEmpty()) {
                continue;
            }
            List<Var> loaded = lanes.loadAtEnd(code, left, side, tap -> loadSingle(tap, true));
            exchanges.add(() -> {
                List<Expr> offered = side.stream()
                        .map(tap -> cells(Row.of(tap)).get(Math.floorMod(column(tap), width)))
                        .toList();
                List<Expr> received = lanes.exchange(code, left, offered, loaded);
                IntStream.range(0, side.size()).forEach(i -> values.put(side.get(i), received.get(i)));
            });
        }
        mendRowEnds(taps);
        exchanges.forEach(Runnable::run);
        values.replaceAll(this::filled);
    }

    /** The taps that the vectors of the neighbouring patches hold. */
    public static List<Tap> beside(Set<Tap> taps, int width) {
        Set<Row> rows = RowVectors.of(taps, width, Halo.LANES).own().keySet();
        return taps.stream()
                .filter(tap -> rows.contains(Row.of(tap)) && LaneHalos.reaches(column(tap), width))
                .toList();
    }

    /**
     * How many loads an aligned patch takes. A warp's load of single cells spans as many cache lines as one of vectors,
     * and takes as long; a shuffle, with the load at the warp's end, takes half that.
     */
    public static int loads(Set<Tap> taps, int width, Halo halo) {
        int saved = RowVectors.of(taps, width, halo)
                .all()
                .mapToInt(held -> held.size() - 1)
                .sum();
        return taps.size() - saved - (halo == Halo.LANES ? beside(taps, width).size() / 2 : 0);
    }

    /** The distinct cells that the elements of a patch read, as taps of its first element. */
    public static Set<Tap> shifted(List<Tap> taps, List<Integer> size) {
        Set<Tap> shifted = new LinkedHashSet<>();
        for (List<Integer> cell : Patch.cells(size)) {
            for (Tap tap : taps) {
                shifted.add(shifted(tap, cell));
            }
        }
        return shifted;
    }

    /** Takes the stored cell of a further tap from elsewhere, and applies the edges to its value. */
    public void provide(Tap tap, Expr cell) {
        values.put(tap, filled(tap, cell));
    }

    public Expr value(Tap tap) {
        return Objects.requireNonNull(values.get(tap));
    }

    /** Computes one element of the patch. */
    public List<Expr> element(List<Integer> cell) {
        return element(cell, patch.contains(cell));
    }

    /** Its results are unspecified unless it is {@code present}. */
    public List<Expr> element(List<Integer> cell, Expr present) {
        List<Expr> inputs = kernel.forms().taps().stream()
                .map(tap -> value(shifted(tap, cell)))
                .toList();
        return kernel.interior(code, patch.indices(cell), inputs, present);
    }

    public static Tap shifted(Tap tap, List<Integer> cell) {
        Tap.Subscript[] moved = new Tap.Subscript[tap.subscripts().size()];
        for (int axis = 0; axis < moved.length; axis++) {
            Tap.Subscript subscript = tap.subscripts().get(axis);
            moved[axis] = new Tap.Subscript(subscript.index(), subscript.offset() + cell.get(subscript.index()));
        }
        return new Tap(tap.array(), List.of(moved));
    }

    private static void assignLoaded(List<PatchTaps> patches, Function<PatchTaps, Map<Tap, Expr>> loader) {
        List<Map<Tap, Expr>> cells = patches.stream().map(loader).toList();
        for (int i = 0; i < patches.size(); i++) {
            PatchTaps taps = patches.get(i);
            cells.get(i)
                    .forEach((tap, value) ->
                            taps.code.assign((Var) Objects.requireNonNull(taps.values.get(tap)), value));
        }
    }

    /** Finds every address, and loads those of the wanted cells that no vector holds. */
    private void loadSingles(boolean dense, Predicate<Tap> wanted) {
        taps.forEach(tap -> address(tap, dense));
        taps.stream()
                .filter(tap -> wanted.test(tap) && !vectors.holds(tap))
                .forEach(tap -> values.put(tap, loadSingle(tap, dense)));
    }

    private void declare(Collection<List<Tap>> held) {
        held.stream()
                .flatMap(List::stream)
                .forEach(tap -> values.put(tap, code.mutable(Offsets.name(tap), Const.zero(tap.type()))));
    }

    private void loadWords() {
        vectors.own().keySet().forEach(row -> words.put(row, loadWords(row, firstColumn())));
    }

    private List<Var> loadWords(Row row, Expr column) {
        Start start = start(row);
        Expr inPlane = plus(start.row(), layout.along(row.array(), column, true));
        Expr cell = vectors.count() > 1 ? new LoopExpr.Displaced(start.plane(), inPlane) : plus(start.plane(), inPlane);
        return Vectors.loadWords(code, row.array().type(), parameters.cells(row.array()), cell, patch.width());
    }

    private Map<Tap, Expr> loadVectors() {
        loadWords();
        return ownCells();
    }

    private Map<Tap, Expr> ownCells() {
        Map<Tap, Expr> cells = new LinkedHashMap<>();
        vectors.own()
                .forEach((row, held) ->
                        held.forEach(tap -> cells.put(tap, cells(row).get(column(tap)))));
        return cells;
    }

    private List<Expr> cells(Row row) {
        return Vectors.cells(row.array().type(), Objects.requireNonNull(words.get(row)));
    }

    private Map<Tap, Expr> loadVectorsByCell() {
        Map<Tap, Expr> cells = new LinkedHashMap<>();
        vectors.own().values().forEach(held -> held.forEach(tap -> cells.put(tap, loadSingle(tap, false))));
        return cells;
    }

    /** Loads the vectors beside the patch, or their cells if any of them does not lie wholly inside its row. */
    private void loadBeside() {
        int width = patch.width();
        List<List<Tap>> beside = vectors.beside();
        Set<Expr> inside = new LinkedHashSet<>();
        for (List<Tap> held : beside) {
            int first = column(held.get(0)) & -width;
            inside.add(
                    first < 0
                            ? atLeast(firstColumn(), Const.of(-first))
                            : atMost(
                                    plus(firstColumn(), first + width),
                                    rowLength(held.get(0).array())));
        }
        declare(beside);
        BiConsumer<Tap, Expr> assign = (tap, cell) -> code.assign((Var) value(tap), cell);
        code.when(
                all(List.copyOf(inside)),
                () -> beside.forEach(held -> {
                    List<Var> cells = loadWords(Row.of(held.get(0)), plus(firstColumn(), column(held.get(0)) & -width));
                    held.forEach(tap -> assign.accept(tap, cells.get(column(tap) & (width - 1))));
                }),
                () -> beside.forEach(held -> held.forEach(tap -> assign.accept(tap, loadSingle(tap, true)))));
    }

    /**
     * Where a row ends inside its vector, puts in the cells that the boundary rule shows beyond that end. Only as many
     * are needed as the row's taps reach, and none at an edge that is filled or throws.
     */
    private void mendRowEnds(Set<Tap> read) {
        int width = patch.width();
        Map<Row, Integer> reaches = new LinkedHashMap<>();
        for (Tap tap : read) {
            Edge edge = tap.array().edges().get(tap.array().rank() - 1).upper();
            if (column(tap) >= width && words.containsKey(Row.of(tap)) && edge != Edge.CONSTANT && edge != Edge.THROW) {
                reaches.merge(Row.of(tap), Math.min(width - 1, column(tap) - width + 1), Math::max);
            }
        }
        for (Array.Parameter array :
                reaches.keySet().stream().map(Row::array).distinct().toList()) {
            Map<Row, List<Var>> mended = new LinkedHashMap<>();
            reaches.keySet().stream()
                    .filter(row -> row.array().equals(array))
                    .forEach(row ->
                            mended.put(row, mutables(code, array.name(), Objects.requireNonNull(words.get(row)))));
            words.putAll(mended);
            Expr present = code.let("present", minus(rowLength(array), firstColumn()));
            int reach = mended.keySet().stream()
                    .mapToInt(row -> Objects.requireNonNull(reaches.get(row)))
                    .max()
                    .orElseThrow();
            // A loop, since compilers turn a short branch into instructions that every thread issues.
            forRange(
                    code,
                    "beyond",
                    ZERO,
                    min(minus(Const.of(width), present), Const.of(reach)),
                    ONE,
                    beyond -> mended.forEach((row, vector) ->
                            Vectors.replace(code, vector, plus(present, beyond), loadBeyondEnd(row, beyond))));
        }
        values.putAll(ownCells());
    }

    private Expr loadBeyondEnd(Row row, Expr beyond) {
        Array.Parameter array = row.array();
        Expr length = rowLength(array);
        Expr position = Boundaries.fromAbove(array.edges().get(array.rank() - 1).upper(), plus(length, beyond), length);
        return Words.fromCell(
                array.type(), loadCell(code, parameters.cells(array), cell(row, layout.along(array, position, true))));
    }

    private Expr rowLength(Array.Parameter array) {
        return parameters.extent(array, array.rank() - 1);
    }

    private Expr firstColumn() {
        return patch.origin().get(kernel.rank() - 1);
    }

    private Expr cell(Row row, Expr along) {
        Start start = start(row);
        return new LoopExpr.Displaced(plus(start.plane(), start.row()), along);
    }

    private Expr loadSingle(Tap tap, boolean dense) {
        return Words.fromCell(tap.type(), loadCell(code, parameters.cells(tap.array()), address(tap, dense)));
    }

    private Expr address(Tap tap, boolean dense) {
        int last = tap.array().rank() - 1;
        Expr position = position(new Step(tap.array(), last, tap.subscripts().get(last)));
        return cell(Row.of(tap), layout.along(tap.array(), position, dense));
    }

    private Start start(Row row) {
        return starts.computeIfAbsent(row, unused -> {
            Expr plane = parameters.offset(row.array());
            Expr within = Const.of(0L);
            for (int axis = 0; axis < row.outer().size(); axis++) {
                Expr position = position(new Step(row.array(), axis, row.outer().get(axis)));
                Expr distance = layout.across(row.array(), axis, position);
                plane = axis == 0 ? plus(plane, distance) : plane;
                within = axis == 0 ? within : plus(within, distance);
            }
            String name = row.array().name();
            return new Start(code.share(name + " plane", plane), code.share(name + " row", within));
        });
    }

    private Expr position(Step step) {
        return positions.computeIfAbsent(step, unused -> {
            Expr index = index(step.subscript());
            int offset = step.subscript().offset();
            if (offset == 0) {
                return index;
            }
            Sides sides = step.array().edges().get(step.axis());
            Expr extent = parameters.extent(step.array(), step.axis());
            return code.let(
                    step.array().name() + " "
                            + parameters.indexName(step.subscript().index()),
                    Boundaries.beside(sides, patch.origin().get(step.subscript().index()), offset, extent));
        });
    }

    private Expr filled(Tap tap, Expr value) {
        Crossing crossing = Crossing.NONE;
        for (int axis = 0; axis < tap.array().rank(); axis++) {
            Tap.Subscript subscript = tap.subscripts().get(axis);
            crossing = crossing.and(Crossing.beside(
                    tap.array().edges().get(axis),
                    subscript.offset(),
                    index(subscript),
                    parameters.extent(tap.array(), axis)));
        }
        Expr filled = crossing.apply(code, tap.array(), value);
        return filled instanceof Var ? filled : code.let(Offsets.name(tap), filled);
    }

    private Expr index(Tap.Subscript subscript) {
        return plus(patch.origin().get(subscript.index()), subscript.offset());
    }
}
