package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.spread;

import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.processor.lowering.Words;
import dev.heddle.processor.passes.analysis.Accesses;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes a box a vector at a time, where the body is a straight line.
 *
 * <p>Vectors are aligned to the first output. Those that lie wholly in the box, with all taps in their rows, take the
 * plain loop. The few at the ends take the rim, a second copy of the body that applies the boundary to its loads and
 * stores only some lanes. So nothing is copied, and no ghost cells are kept.
 *
 * <p>Several rows are computed together where they share taps. That saves loads, and gives the processor independent
 * chains of additions, whose order within an element is fixed.
 *
 * <p>Interleaved components are loaded and stored as whole vectors too, and shuffled in between.
 *
 * <p>Sums of bytes start each row in byte lanes, and go on in wider ones from the first cell that is too large for that.
 */
final class VectorRows {
    /** Past this, spilled vectors could outgrow the stack that a native call may count on. */
    private static final int MOST_OPERATIONS = 1500;

    private static final int MOST_BLOCKED_OPERATIONS = 300;

    /** How many are computed together. Planes share fewer taps, and more of them would crowd the first-level cache, unless they are joined rows. */
    private static final int ROWS = 3;

    private static final int PLANES = 2;

    /** A processor does not look far enough ahead to overlap two vectors whose operations wait in line for this long. */
    private static final int LONG_CHAIN = 16;

    /** Two vectors of a longer formula spill too much from narrow registers. */
    private static final int MOST_PAIRED_FORMULA = 100;

    /** A row of fewer vectors, such as a thin slab's, prefetches for the one that lies so many further on. */
    private static final int SHORT_ROW_VECTORS = 4;

    private static final int ROWS_AHEAD = 12;

    private final KernelCode kernel;
    private final Parameters parameters;
    private final Scratch scratch;
    private final Spacings spacings;
    private final Lanewise body;
    private final StraightLine line;
    private final List<Tap> taps;
    private final int last;
    private final int lanes;

    /** Rows follow each other along the axis that a band streams along. */
    private final int axis;

    private final Builder code = new Builder();

    /** The operands that are the same along a row, and the function of the outer indices that gives them. */
    private final List<Expr> invariants;

    private final LoopFunction invariantValues;

    private VectorRows(KernelCode kernel, Scratch scratch, Lanewise body) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.scratch = scratch;
        this.spacings = new Spacings(kernel.forms());
        this.body = body;
        line = body.line();
        last = kernel.rank() - 1;
        axis = last == 0 ? -1 : Math.max(0, last - 2);
        List<Expr> operands = Stream.concat(
                        line.operations().stream().flatMap(let -> let.value().operands().stream()),
                        line.results().stream())
                .distinct()
                .toList();
        taps = operands.stream()
                .filter(Tap.class::isInstance)
                .map(Tap.class::cast)
                .toList();
        lanes = body.lanes(Stream.concat(taps.stream(), line.results().stream()));
        invariants = operands.stream()
                .filter(operand -> !line.varies(operand) && !(operand instanceof Const))
                .toList();
        List<Var> row = kernel.forms().general().indices().subList(0, last);
        invariantValues = new LoopFunction(
                "along row",
                row,
                kernel.lowering()
                        .lower(
                                new Body(line.invariant(), invariants),
                                invariants.stream()
                                        .map(value -> Const.zero(value.type()))
                                        .toList(),
                                joined(row, List.of(parameters.get(Argument.Kind.LOWER, last)))));
    }

    static Optional<CpuProgram.Scheduled> build(KernelCode kernel, Scratch scratch) {
        return StraightLine.of(kernel.forms())
                .filter(line ->
                        line.operations().size() <= MOST_OPERATIONS && new Spacings(kernel.forms()).suitVectors())
                .map(line -> new VectorRows(kernel, scratch, Lanewise.of(line)).build());
    }

    private CpuProgram.Scheduled build() {
        int count = spacings.areAllOne()
                        && sharedTaps().length > 0
                        && line.operations().size() <= MOST_BLOCKED_OPERATIONS
                ? (last == 1 || mayJoinRows(kernel.forms()) ? ROWS : PLANES)
                : 1;
        Rows.each(code, parameters, axis, count, this::rows);
        code.when(VectorStores.asked(parameters), () -> code.add(new LoopStmt.Fence(false)));
        int cost = Estimate.vectors(
                count * (line.operations().size() + taps.size() + line.results().size()));
        return new CpuProgram.Scheduled(
                CpuModule.Schedule.VECTOR,
                new CpuModule.Gang(last, lanes, axis, count),
                new CpuModule.Cost(cost, cost),
                code.statements());
    }

    /**
     * Whether the last index only picks a channel, such as a pixel's colour: taps take it as it is, and so the rows may well
     * be short.
     */
    static boolean hasChannels(KernelForms forms) {
        return forms.general().indices().size() > 1 && forms.taps().stream().allMatch(tap -> Lines.column(tap) == 0);
    }

    /** Whether rows that follow each other in memory can be taken as one: only taps tell them apart. */
    static boolean mayJoinRows(KernelForms forms) {
        List<Var> indices = forms.general().indices();
        int outer = indices.size() - 2;
        Set<Expr> used = new HashSet<>();
        Walk.expressions(forms.interior(), used::add);
        return hasChannels(forms)
                && new Spacings(forms).areAllOne()
                && Collections.disjoint(used, indices.subList(outer, indices.size()))
                && forms.taps().stream()
                        .allMatch(tap -> IntStream.range(0, tap.array().rank())
                                .filter(axis -> tap.subscripts().get(axis).index() == outer)
                                .boxed()
                                .toList()
                                .equals(List.of(tap.array().rank() - 2)));
    }

    private void rows(Rows rows) {
        Lines lines = new Lines(code, rows, taps);
        List<List<Expr>> fixed = IntStream.range(0, rows.count())
                .mapToObj(row -> invoke(code, "fixed", invariantValues, rows.indices(row)))
                .toList();
        VectorStores stores = new VectorStores(code, rows, lanes, scratch, spacings);
        VectorTaps loads = new VectorTaps(code, parameters, lines, taps, lanes, spacings);
        Expr plainFrom = code.let("plain from", max(stores.from(), loads.firstPlain()));
        Expr plainLast = code.let(
                "plain last", select(lines.allUnchanged(), loads.lastPlain(stores.lastWhole()), plus(plainFrom, -1)));
        Var x = code.mutable(parameters.indexName(last), stores.firstVector());
        Optional<Lanewise> smallBytes = mayGuess() ? body.onSmallBytes(taps) : Optional.empty();
        int usually = isLongChain() ? 2 : 1;

        code.loop("row", row -> {
            code.when(and(atLeast(x, plainFrom), atMost(x, plainLast)), () -> {
                smallBytes.ifPresent(form -> code.when(
                        not(form.isTooLarge(code, loads.outermost(loads.plain(x), rows.count(), false))),
                        () -> plain(form, usually, x, plainLast, fixed, loads, stores)));
                IntConsumer plain = abreast -> plain(body, abreast, x, plainLast, fixed, loads, stores);
                if (isFormula(rows.count())) {
                    code.when(
                            LoopExpr.Place.WIDE_REGISTERS,
                            () -> plain.accept(4),
                            () -> plain.accept(line.operations().size() <= MOST_PAIRED_FORMULA ? 2 : 1));
                } else {
                    plain.accept(usually);
                }
            });
            code.leaveIf(atLeast(x, stores.to()), row);
            code.when(
                    last == 0
                            ? Const.FALSE
                            : less(parameters.get(Argument.Kind.EXTENT, last), Const.of(SHORT_ROW_VECTORS * lanes)),
                    () -> {
                        if (last > 0) {
                            loads.prefetchBelow(x, rows.count(), ROWS_AHEAD);
                            stores.prefetchBelow(x, ROWS_AHEAD);
                        }
                    },
                    () -> loads.prefetches(x, rows.count()).forEach(code::add));
            stores.clipped(
                    x,
                    compute(body, List.of(x), fixed, List.of(loads.rim(x)), List.of())
                            .get(0));
            code.assign(x, plus(x, lanes));
        });
    }

    /** Goes on for as long as no vector needs the rim. In byte lanes it also stops, after storing in vain, at a large cell. */
    private void plain(
            Lanewise form,
            int abreast,
            Var x,
            Expr plainLast,
            List<List<Expr>> fixed,
            VectorTaps loads,
            VectorStores stores) {
        code.loop("plain", plain -> {
            code.leaveIf(greater(plus(x, (abreast - 1) * lanes), plainLast), plain);
            List<Expr> columns = IntStream.range(0, abreast)
                    .mapToObj(vector -> plus(x, vector * lanes))
                    .toList();
            List<Stmt> prefetches = columns.stream()
                    .flatMap(column -> loads.prefetches(column, fixed.size()).stream())
                    .toList();
            List<VectorTaps.Source> sources = columns.stream().map(loads::plain).toList();
            Expr inVain = form.equals(body)
                    ? Const.FALSE
                    : form.isTooLarge(
                            code,
                            sources.stream()
                                    .flatMap(source -> loads.outermost(source, fixed.size(), true).stream())
                                    .toList());
            stores.whole(columns, compute(form, columns, fixed, sources, prefetches));
            code.leaveIf(inVain, plain);
            code.assign(x, plus(x, abreast * lanes));
        });
    }

    /** Whether a vector can be computed twice, since no array can be an output, and its cells checked as they come. */
    private boolean mayGuess() {
        return !Accesses.of(kernel.forms()).contains(KernelDescriptor.Access.OWN_CELL)
                && taps.stream().allMatch(tap -> 2 * Math.abs(Lines.column(tap)) <= lanes);
    }

    /**
     * The results of each vector in each row. Their operations are interleaved so that all use a tap at about one time. The
     * prefetches are spread among them, since a burst would wait for the few misses that a core can have in flight.
     */
    private List<List<List<Expr>>> compute(
            Lanewise form,
            List<Expr> columns,
            List<List<Expr>> fixed,
            List<VectorTaps.Source> sources,
            List<Stmt> prefetches) {
        List<Copy> copies = new ArrayList<>();
        for (int vector = 0; vector < columns.size(); vector++) {
            Expr column =
                    code.let("column", add(cast(Type.INT, columns.get(vector)), LaneOperations.ramp(Type.INT, lanes)));
            for (int row = 0; row < fixed.size(); row++) {
                Map<Expr, Expr> values =
                        new HashMap<>(Map.of(kernel.forms().general().indices().get(last), column));
                for (int i = 0; i < invariants.size(); i++) {
                    values.put(invariants.get(i), fixed.get(row).get(i));
                }
                copies.add(new Copy(row, sources.get(vector), values));
            }
        }
        int[] distances = sharedTaps();
        int lag = distances.length == 0 ? 0 : distances[distances.length / 2];
        int operations = line.operations().size();
        int slack = Math.abs(lag) * fixed.size();
        Iterator<Stmt> due = prefetches.iterator();
        for (int time = -slack, asked = 0; time < operations + slack; time++) {
            for (; due.hasNext() && asked * operations <= time * prefetches.size(); asked++) {
                code.add(due.next());
            }
            for (Copy copy : copies) {
                int number = time - copy.row * lag;
                if (number >= 0 && number < operations) {
                    Stmt.Let operation = line.operations().get(number);
                    copy.values.put(operation.target(), form.apply(code, operation, copy::valueOf));
                }
            }
        }
        due.forEachRemaining(code::add);
        List<List<Expr>> results = copies.stream()
                .map(copy -> line.results().stream()
                        .map(result -> spread(code, Words.toCell(copy.valueOf(result)), lanes))
                        .toList())
                .toList();
        return IntStream.range(0, columns.size())
                .mapToObj(vector -> results.subList(vector * fixed.size(), (vector + 1) * fixed.size()))
                .toList();
    }

    /** The body for one vector of one row, and the values that it has so far. */
    private record Copy(int row, VectorTaps.Source taps, Map<Expr, Expr> values) {
        Expr valueOf(Expr atom) {
            return atom instanceof Tap tap ? taps.value(tap, row) : values.getOrDefault(atom, atom);
        }
    }

    /** Whether it pays to compute two vectors abreast. */
    private boolean isLongChain() {
        int longest = Estimate.longestChain(line.operations());
        int operations = line.operations().size();
        return longest >= LONG_CHAIN && 3 * longest >= operations && operations <= MOST_BLOCKED_OPERATIONS;
    }

    /** Whether it pays to compute four, given wide registers. */
    private boolean isFormula(int rows) {
        return rows == 1
                && spacings.areAllOne()
                && Estimate.isFormula(line.operations())
                && line.operations().stream()
                        .allMatch(let -> let.target().type().bytes() * lanes <= Lanewise.VECTOR_BYTES);
    }

    /** For each tap that the next row has too, by how many operations that row would use it earlier; ascending. */
    private int[] sharedTaps() {
        Map<Expr, Integer> firstUse = new HashMap<>();
        for (int i = line.operations().size() - 1; i >= 0; i--) {
            for (Expr operand : line.operations().get(i).value().operands()) {
                firstUse.put(operand, i);
            }
        }
        return taps.stream()
                .filter(tap ->
                        axis >= 0 && firstUse.containsKey(tap) && firstUse.containsKey(Lines.shifted(tap, axis, 1)))
                .mapToInt(tap -> firstUse.getOrDefault(Lines.shifted(tap, axis, 1), 0) - firstUse.getOrDefault(tap, 0))
                .sorted()
                .toArray();
    }
}
