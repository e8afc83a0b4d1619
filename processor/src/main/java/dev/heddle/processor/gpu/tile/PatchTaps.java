package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
    private record Row(Array.Parameter array, List<Tap.Subscript> outer) {
        static Row of(Tap tap) {
            return new Row(tap.array(), tap.subscripts().subList(0, tap.array().rank() - 1));
        }
    }

    private record Step(Array.Parameter array, int axis, Tap.Subscript subscript) {}

    private final Builder code;
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Patch patch;
    private final Set<Tap> taps;
    private final CellLayout layout;
    private final Map<Step, Expr> positions = new HashMap<>();
    private final Map<Row, Expr> starts = new HashMap<>();
    private final Map<Tap, Expr> values = new LinkedHashMap<>();

    /** The rows to load as vectors, with the taps that each vector holds. */
    private final Map<Row, List<Tap>> vectors;

    /** Every cell of the vectors that have been loaded. */
    private final Map<Row, List<Expr>> vectorCells = new HashMap<>();

    /** Loads nothing yet. The taps are those of the patch's first element. */
    public PatchTaps(Builder code, KernelCode kernel, Patch patch, Set<Tap> taps, CellLayout layout) {
        this.code = code;
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.patch = patch;
        this.taps = taps;
        this.layout = layout;
        this.vectors = vectors(taps, patch.width());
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
        } else if (patches.stream().anyMatch(taps -> !taps.vectors.isEmpty())) {
            patches.forEach(PatchTaps::declareVectorCells);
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

    /** Loads an aligned patch, and takes the cells beside its vectors from other lanes. The whole block must come here. */
    public void loadWith(LaneHalos lanes) {
        int width = patch.width();
        List<Tap> beside = beside(taps, width);
        loadSingles(true, tap -> !beside.contains(tap));
        values.putAll(loadVectors());
        List<Runnable> exchanges = new ArrayList<>();
        for (boolean left : new boolean[] {true, false}) {
            List<Tap> side =
                    beside.stream().filter(tap -> (column(tap) < 0) == left).toList();
            if (side.isEmpty()) {
                continue;
            }
            List<Var> loaded = lanes.loadAtEnd(code, left, side, tap -> loadSingle(tap, true));
            List<Expr> offered = side.stream()
                    .map(tap ->
                            Objects.requireNonNull(vectorCells.get(Row.of(tap))).get(Math.floorMod(column(tap), width)))
                    .toList();
            exchanges.add(() -> {
                List<Expr> received = lanes.exchange(code, left, offered, loaded);
                IntStream.range(0, side.size()).forEach(i -> values.put(side.get(i), received.get(i)));
            });
        }
        exchanges.forEach(Runnable::run);
        values.replaceAll(this::filled);
    }

    /** The taps that the vectors of the neighbouring patches hold. */
    public static List<Tap> beside(Set<Tap> taps, int width) {
        Set<Row> rows = vectors(taps, width).keySet();
        return taps.stream()
                .filter(tap -> rows.contains(Row.of(tap)) && LaneHalos.reaches(column(tap), width))
                .toList();
    }

    /**
     * How many loads an aligned patch takes. A warp's load of single cells spans as many cache lines as one of vectors,
     * and takes as long; a shuffle, with the load at the warp's end, takes half that.
     */
    public static int loads(Set<Tap> taps, int width, boolean shuffles) {
        Map<Row, List<Tap>> vectors = vectors(taps, width);
        int singles =
                taps.size() - vectors.values().stream().mapToInt(List::size).sum();
        return vectors.size() + singles - (shuffles ? beside(taps, width).size() / 2 : 0);
    }

    private static Map<Row, List<Tap>> vectors(Set<Tap> taps, int width) {
        Map<Row, List<Tap>> vectors = new LinkedHashMap<>();
        for (Tap tap : taps) {
            if (column(tap) >= 0 && column(tap) < width && Vectors.isWorthwhile(tap.type(), width)) {
                vectors.computeIfAbsent(Row.of(tap), row -> new ArrayList<>()).add(tap);
            }
        }
        vectors.values().removeIf(held -> held.size() < 2);
        return vectors;
    }

    /** The distinct cells that the elements of a patch read, as taps of its first element. */
    public static Set<Tap> shifted(List<Tap> taps, List<Integer> size) {
        Set<Tap> shifted = new LinkedHashSet<>();
        Patch.cells(size).forEach(cell -> taps.forEach(tap -> shifted.add(shifted(tap, cell))));
        return shifted;
    }

    /** Takes the stored cell of a further tap from elsewhere, and applies a {@code CONSTANT} edge to it. */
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
        return new Tap(
                tap.array(),
                tap.subscripts().stream()
                        .map(subscript ->
                                new Tap.Subscript(subscript.index(), subscript.offset() + cell.get(subscript.index())))
                        .toList());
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
                .filter(tap -> wanted.test(tap)
                        && !vectors.getOrDefault(Row.of(tap), List.of()).contains(tap))
                .forEach(tap -> values.put(tap, loadSingle(tap, dense)));
    }

    private void declareVectorCells() {
        vectors.values()
                .forEach(held ->
                        held.forEach(tap -> values.put(tap, code.mutable(Offsets.name(tap), Const.zero(tap.type())))));
    }

    private Map<Tap, Expr> loadVectors() {
        Map<Tap, Expr> cells = new LinkedHashMap<>();
        Expr column = patch.origin().get(kernel.rank() - 1);
        vectors.forEach((row, held) -> {
            List<Expr> vector = Vectors.load(
                    code,
                    row.array().type(),
                    parameters.cells(row.array()),
                    plus(start(row), layout.along(row.array(), column, true)),
                    patch.width());
            vectorCells.put(row, vector);
            held.forEach(tap -> cells.put(tap, vector.get(column(tap))));
        });
        return cells;
    }

    private Map<Tap, Expr> loadVectorsByCell() {
        Map<Tap, Expr> cells = new LinkedHashMap<>();
        vectors.values().forEach(held -> held.forEach(tap -> cells.put(tap, loadSingle(tap, false))));
        return cells;
    }

    private Expr loadSingle(Tap tap, boolean dense) {
        return Words.fromCell(tap.type(), loadCell(code, parameters.cells(tap.array()), address(tap, dense)));
    }

    private Expr address(Tap tap, boolean dense) {
        int last = tap.array().rank() - 1;
        Expr start = start(Row.of(tap));
        Expr position = position(new Step(tap.array(), last, tap.subscripts().get(last)));
        return plus(start, layout.along(tap.array(), position, dense));
    }

    private Expr start(Row row) {
        return starts.computeIfAbsent(row, unused -> {
            Expr start = parameters.offset(row.array());
            for (int axis = 0; axis < row.outer().size(); axis++) {
                Expr position = position(new Step(row.array(), axis, row.outer().get(axis)));
                start = plus(start, layout.across(row.array(), axis, position));
            }
            return code.share(row.array().name() + " row", start);
        });
    }

    private Expr position(Step step) {
        return positions.computeIfAbsent(step, unused -> {
            Expr index = index(step.subscript());
            int offset = step.subscript().offset();
            if (offset == 0) {
                return index;
            }
            Edge edge = step.array().edges().get(step.axis());
            Expr extent = parameters.extent(step.array(), step.axis());
            return code.let(
                    step.array().name() + " "
                            + parameters.indexName(step.subscript().index()),
                    Boundaries.beside(edge, patch.origin().get(step.subscript().index()), offset, extent));
        });
    }

    private Expr filled(Tap tap, Expr value) {
        Expr stored = Const.TRUE;
        for (int axis = 0; axis < tap.array().rank(); axis++) {
            Tap.Subscript subscript = tap.subscripts().get(axis);
            if (tap.array().edges().get(axis) == Edge.CONSTANT && subscript.offset() != 0) {
                stored = and(stored, within(index(subscript), parameters.extent(tap.array(), axis)));
            }
        }
        Expr filled = select(stored, value, tap.array().fill());
        return filled instanceof Var ? filled : code.let(Offsets.name(tap), filled);
    }

    private Expr index(Tap.Subscript subscript) {
        return plus(patch.origin().get(subscript.index()), subscript.offset());
    }

    private static int column(Tap tap) {
        return tap.subscripts().get(tap.array().rank() - 1).offset();
    }
}
