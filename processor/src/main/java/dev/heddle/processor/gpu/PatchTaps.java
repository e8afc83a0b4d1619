package dev.heddle.processor.gpu;

import static dev.heddle.processor.gpu.Threads.loadCell;
import static dev.heddle.processor.gpu.Threads.plus;
import static dev.heddle.processor.gpu.Threads.times;
import static dev.heddle.processor.gpu.Threads.wide;
import static dev.heddle.processor.gpu.Threads.within;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.select;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Loads the taps of a patch, each distinct cell once and all before the first use.
 *
 * <p>Boundaries are applied to the subscripts, once per row and column of the patch, so a thread at the rim runs the same
 * instructions as any other. The host sees to it that a patch's origin is inside every tapped array, that no tap is
 * further out than one fold brings back, and that none crosses an edge that throws.
 */
final class PatchTaps {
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
    private final Map<Step, Expr> positions = new HashMap<>();
    private final Map<Row, Expr> starts = new HashMap<>();
    private final Map<Tap, Expr> values = new LinkedHashMap<>();

    /** The rows to load as vectors, with the taps that each vector holds. */
    private final Map<Row, List<Tap>> vectors = new LinkedHashMap<>();

    private PatchTaps(Builder code, KernelCode kernel, Patch patch) {
        this.code = code;
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.patch = patch;
    }

    /**
     * Loads the taps of several patches.
     *
     * @param aligned whether rows are dense, and each patch's rows are aligned vectors inside the arrays
     */
    static List<PatchTaps> load(Builder code, KernelCode kernel, List<Patch> patches, Expr aligned) {
        List<PatchTaps> loaded = patches.stream()
                .map(patch -> new PatchTaps(code, kernel, patch))
                .toList();
        loaded.forEach(taps -> taps.loadSingles(aligned.equals(Const.TRUE)));
        if (aligned.equals(Const.TRUE)) {
            loaded.forEach(taps -> taps.values.putAll(taps.loadVectors()));
        } else if (loaded.stream().anyMatch(taps -> !taps.vectors.isEmpty())) {
            loaded.forEach(PatchTaps::declareVectorCells);
            code.when(
                    aligned,
                    () -> assignLoaded(loaded, PatchTaps::loadVectors),
                    () -> assignLoaded(loaded, PatchTaps::loadVectorsByCell));
        }
        loaded.forEach(taps -> taps.values.replaceAll(taps::filled));
        return loaded;
    }

    /** The distinct cells that the elements of a patch read, as taps of its first element. */
    static Set<Tap> shifted(List<Tap> taps, List<Integer> size) {
        Set<Tap> shifted = new LinkedHashSet<>();
        Patch.cells(size).forEach(cell -> taps.forEach(tap -> shifted.add(shifted(tap, cell))));
        return shifted;
    }

    /** Such as {@code u m1 0} for {@code u[y - 1][x]}. */
    static String name(Tap tap) {
        return tap.subscripts().stream()
                .map(subscript -> (subscript.offset() < 0 ? " m" : subscript.offset() > 0 ? " p" : " ")
                        + Math.abs(subscript.offset()))
                .collect(Collectors.joining("", tap.array().name(), ""));
    }

    /** Computes one element of the patch. */
    List<Expr> element(List<Integer> cell) {
        List<Expr> taps = kernel.forms().taps().stream()
                .map(tap -> Objects.requireNonNull(values.get(shifted(tap, cell))))
                .toList();
        return kernel.interior(code, patch.indices(cell), taps, patch.contains(cell));
    }

    private static Tap shifted(Tap tap, List<Integer> cell) {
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

    /** Finds every address, and loads the cells that no vector holds. */
    private void loadSingles(boolean dense) {
        Set<Tap> taps = shifted(kernel.forms().taps(), patch.size());
        for (Tap tap : taps) {
            address(tap, dense);
            if (column(tap) >= 0 && column(tap) < patch.width() && Vectors.isWorthwhile(tap.type(), patch.width())) {
                vectors.computeIfAbsent(Row.of(tap), row -> new ArrayList<>()).add(tap);
            }
        }
        vectors.values().removeIf(held -> held.size() < 2);
        vectors.values().forEach(held -> held.forEach(taps::remove));
        taps.forEach(tap -> values.put(tap, loadSingle(tap, dense)));
    }

    private void declareVectorCells() {
        vectors.values()
                .forEach(held -> held.forEach(tap -> values.put(tap, code.mutable(name(tap), Const.zero(tap.type())))));
    }

    private Map<Tap, Expr> loadVectors() {
        Map<Tap, Expr> cells = new LinkedHashMap<>();
        Expr column = wide(patch.origin().get(kernel.rank() - 1));
        vectors.forEach((row, held) -> {
            List<Expr> vector = Vectors.load(
                    code, row.array().type(), parameters.cells(row.array()), plus(start(row), column), patch.width());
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

    /** The host passes only last strides that fit an {@code int}, which makes this one multiply-add. */
    private Expr address(Tap tap, boolean dense) {
        int last = tap.array().rank() - 1;
        Expr stride = dense ? Const.of(1L) : wide(cast(Type.INT, parameters.stride(tap.array(), last)));
        return plus(
                start(Row.of(tap)),
                times(wide(position(new Step(tap.array(), last, tap.subscripts().get(last)))), stride));
    }

    private Expr start(Row row) {
        return starts.computeIfAbsent(row, unused -> {
            Expr start = parameters.offset(row.array());
            for (int axis = 0; axis < row.outer().size(); axis++) {
                Expr position = position(new Step(row.array(), axis, row.outer().get(axis)));
                start = plus(start, times(wide(position), parameters.stride(row.array(), axis)));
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
                    offset < 0 ? Boundaries.fromBelow(edge, index, extent) : Boundaries.fromAbove(edge, index, extent));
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
        return filled instanceof Var ? filled : code.let(name(tap), filled);
    }

    private Expr index(Tap.Subscript subscript) {
        return plus(patch.origin().get(subscript.index()), subscript.offset());
    }

    private static int column(Tap tap) {
        return tap.subscripts().get(tap.array().rank() - 1).offset();
    }
}
