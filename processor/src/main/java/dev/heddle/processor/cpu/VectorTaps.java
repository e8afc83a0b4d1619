package dev.heddle.processor.cpu;

import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.cpu.spmd.RowEdges;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Loads the taps of a vector of elements: plainly, or in the rim by their {@link RowEdges}. */
final class VectorTaps {
    /** The taps of one vector in each of some rows. */
    interface Source {
        Expr value(Tap tap, int row);
    }

    private record Cell(Lines.Line line, int column) {}

    /** Any further, and the lines that arrive push the rows that are in use out of the first-level cache. */
    private static final int PREFETCH_BYTES = 512;

    /** Rows that share taps mostly come from cache, and the hardware prefetches this many lines, unless they are joined. */
    private static final int FOLLOWED_LINES = 16;

    /** For all arrays together, where each has one line. With less, a single stream would wait for memory's latency. */
    private static final int SHARED_PREFETCH_BYTES = 4096;

    private static final int LEAST_PREFETCH_BYTES = 384;

    private final Builder code;
    private final Parameters parameters;
    private final Lines lines;
    private final List<Tap> taps;
    private final int lanes;
    private final Spacings spacings;

    VectorTaps(Builder code, Parameters parameters, Lines lines, List<Tap> taps, int lanes, Spacings spacings) {
        this.code = code;
        this.parameters = parameters;
        this.lines = lines;
        this.taps = taps;
        this.lanes = lanes;
        this.spacings = spacings;
    }

    /** The first column at which no lane needs the boundary. */
    Expr firstPlain() {
        return Const.of(taps.stream()
                .filter(VectorTaps::mayLeave)
                .mapToLong(tap -> -Lines.column(tap))
                .max()
                .orElse(Integer.MIN_VALUE));
    }

    /** The last such column, up to a limit. */
    Expr lastPlain(Expr limit) {
        Map<Array.Parameter, Integer> reach = new LinkedHashMap<>();
        taps.stream()
                .filter(tap -> mayLeave(tap) && Lines.column(tap) > 0)
                .forEach(tap -> reach.merge(tap.array(), Lines.column(tap), Math::max));
        return reach.entrySet().stream()
                .map(array -> plus(width(array.getKey()), -array.getValue() - lanes))
                .reduce(limit, Exprs::min);
    }

    /** Asks ahead in the line of each array that is reached first. The others have been in cache since they were that. */
    List<Stmt> prefetches(Expr x, int rows) {
        if (rows > 1 && lines.count() <= FOLLOWED_LINES && taps.stream().anyMatch(tap -> Lines.column(tap) != 0)) {
            return List.of();
        }
        int arrays = (int) taps.stream().map(Tap::array).distinct().count();
        int share =
                Math.max(LEAST_PREFETCH_BYTES, (SHARED_PREFETCH_BYTES / Math.max(1, arrays)) & -Lanewise.VECTOR_BYTES);
        int bytes = rows > 1 ? PREFETCH_BYTES : share;
        return prefetches(rows, tap -> cell(tap, plus(x, bytes / tap.type().bytes())));
    }

    /**
     * Asks for the same vector of a later row, where rows are too short for the hardware to find the next. Taps along the row
     * load the cache lines beside it too.
     */
    void prefetchBelow(Expr x, int rows, int distance) {
        Function<Tap, Expr> below = tap -> tap.array().rank() == 1
                ? cell(tap, x)
                : plus(
                        cell(tap, x),
                        times(parameters.stride(tap.array(), tap.array().rank() - 2), distance));
        prefetches(rows, below).forEach(code::add);
        Set<Cell> asked = new HashSet<>();
        for (Tap tap : taps) {
            int side = Integer.signum(Lines.column(tap)) * lanes;
            for (int row = 0; side != 0 && row < rows; row++) {
                Lines.Line line = lines.of(tap, row);
                if (asked.size() < FOLLOWED_LINES && asked.add(new Cell(line, side))) {
                    code.add(new LoopStmt.Prefetch(
                            parameters.cells(tap.array()), plus(plus(line.start(), below.apply(tap)), side)));
                }
            }
        }
    }

    private List<Stmt> prefetches(int rows, Function<Tap, Expr> column) {
        List<Stmt> prefetches = new ArrayList<>();
        Map<Array.Parameter, Tap> leading = new LinkedHashMap<>();
        taps.forEach(tap -> leading.merge(
                tap.array(), tap, (one, other) -> Arrays.compare(offsets(one), offsets(other)) >= 0 ? one : other));
        leading.forEach((array, tap) -> IntStream.range(0, rows)
                .mapToObj(row -> lines.of(tap, row))
                .distinct()
                .forEach(line -> prefetches.add(new LoopStmt.Prefetch(
                        parameters.cells(array),
                        plus(plus(line.start(), column.apply(tap)), channel(array) * lanes)))));
        return prefetches;
    }

    /**
     * The first or the last tap of each line. Where taps span no more than a vector, the last taps of each vector so far and the
     * first taps of the first have every cell that was read.
     */
    List<Expr> outermost(Source source, int rows, boolean last) {
        Map<Lines.Line, Expr> vectors = new LinkedHashMap<>();
        Comparator<Tap> order = Comparator.comparingInt(tap -> last ? -Lines.column(tap) : Lines.column(tap));
        for (Tap tap : taps.stream().sorted(order).toList()) {
            for (int row = 0; row < rows; row++) {
                if (!vectors.containsKey(lines.of(tap, row))) {
                    vectors.put(lines.of(tap, row), source.value(tap, row));
                }
            }
        }
        return List.copyOf(vectors.values());
    }

    Source plain(Expr x) {
        return once(cell -> row(cell.line()).load(plus(x, cell.column())));
    }

    Source rim(Expr x) {
        return once(cell -> {
            Lines.Line line = cell.line();
            Expr first = code.let("first", plus(x, cell.column()));
            Expr value = row(line).load(first, cell.column() < 0, cell.column() > 0);
            return line.crossing().apply(code, line.array(), value);
        });
    }

    private Source once(Function<Cell, Expr> loader) {
        Map<Cell, Expr> loaded = new HashMap<>();
        return (tap, row) -> loaded.computeIfAbsent(
                new Cell(lines.of(tap, row), Lines.column(tap)),
                cell -> code.share(Offsets.name(tap), Words.fromCell(tap.type(), loader.apply(cell))));
    }

    private RowEdges row(Lines.Line line) {
        return new RowEdges(code, parameters, line.array(), line.start(), lanes, spacings.of(line.array()));
    }

    private Expr cell(Tap tap, Expr column) {
        return times(column, spacings.of(tap.array()));
    }

    /** A vector of pixels takes as many vectors as they have channels, so each channel prefetches one of those. */
    private int channel(Array.Parameter array) {
        Array.Parameter.Part part = array.part();
        return part == null || spacings.of(array) == 1 ? 0 : part.component();
    }

    private Expr width(Array.Parameter array) {
        return wide(parameters.extent(array, array.rank() - 1));
    }

    private static boolean mayLeave(Tap tap) {
        return tap.array().edges().get(tap.array().rank() - 1).toward(Lines.column(tap)) != Edge.THROW;
    }

    private static int[] offsets(Tap tap) {
        return tap.subscripts().stream().mapToInt(Tap.Subscript::offset).toArray();
    }
}
