package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.spread;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.CpuModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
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
 */
final class VectorRows {
    /** Past this, spilled vectors could outgrow the stack that a native call may count on. */
    private static final int MOST_OPERATIONS = 1500;

    private static final int MOST_BLOCKED_OPERATIONS = 300;

    private final KernelCode kernel;
    private final Parameters parameters;
    private final Scratch scratch;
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
        invariantValues = new LoopFunction(
                "along row",
                kernel.forms().general().indices().subList(0, last),
                kernel.lowering()
                        .lower(
                                new Body(line.invariant(), invariants),
                                invariants.stream()
                                        .map(value -> Const.zero(value.type()))
                                        .toList()));
    }

    static Optional<CpuProgram.Scheduled> build(KernelCode kernel, Scratch scratch) {
        return StraightLine.of(kernel.forms())
                .flatMap(line -> Lanewise.of(line, MOST_OPERATIONS))
                .map(body -> new VectorRows(kernel, scratch, body).build());
    }

    private CpuProgram.Scheduled build() {
        int count = sharedTaps().length > 0 && line.operations().size() <= MOST_BLOCKED_OPERATIONS
                ? Integer.getInteger("U", 2)
                : 1;
        Rows.each(code, parameters, axis, count, this::rows);
        code.when(VectorStores.asked(parameters), () -> code.add(new LoopStmt.Fence(false)));
        return new CpuProgram.Scheduled(CpuModule.Schedule.VECTOR, lanes, count, code.statements());
    }

    private void rows(Rows rows) {
        Lines lines = new Lines(code, rows, taps);
        List<List<Expr>> fixed = IntStream.range(0, rows.count())
                .mapToObj(row -> invoke(code, "fixed", invariantValues, rows.indices(row)))
                .toList();
        VectorStores stores = new VectorStores(code, rows, lanes, scratch);
        VectorTaps loads = new VectorTaps(code, parameters, lines, taps, lanes);
        Expr plainFrom = code.let("plain from", max(stores.from(), loads.firstPlain()));
        Expr plainLast = code.let(
                "plain last", select(lines.allPresent(), loads.lastPlain(stores.lastWhole()), plus(plainFrom, -1)));
        Var x = code.mutable(parameters.indexName(last), stores.firstVector());
        code.loop("row", row -> {
            code.when(
                    atLeast(x, plainFrom),
                    () -> code.loop("plain", plain -> {
                        code.leaveIf(greater(x, plainLast), plain);
                        loads.prefetch(x, rows.count());
                        stores.whole(x, compute(x, fixed, loads.plain(x)));
                        code.assign(x, plus(x, lanes));
                    }));
            code.leaveIf(atLeast(x, stores.to()), row);
            loads.prefetch(x, rows.count());
            stores.clipped(x, compute(x, fixed, loads.rim(x)));
            code.assign(x, plus(x, lanes));
        });
    }

    /** The results of each row. Their operations are interleaved so that a tap is used by all at about one time. */
    private List<List<Expr>> compute(Expr x, List<List<Expr>> fixed, VectorTaps.Source source) {
        Expr column = code.let("column", add(cast(Type.INT, x), Lanewise.ramp(Type.INT, lanes)));
        List<Map<Expr, Expr>> known = new ArrayList<>();
        List<UnaryOperator<Expr>> valueOf = new ArrayList<>();
        for (List<Expr> own : fixed) {
            int row = known.size();
            Map<Expr, Expr> values =
                    new HashMap<>(Map.of(kernel.forms().general().indices().get(last), column));
            IntStream.range(0, own.size()).forEach(i -> values.put(invariants.get(i), own.get(i)));
            known.add(values);
            valueOf.add(atom -> atom instanceof Tap tap ? source.value(tap, row) : values.getOrDefault(atom, atom));
        }
        int[] distances = sharedTaps();
        int lag = distances.length == 0 ? 0 : distances[distances.length / 2];
        int operations = line.operations().size();
        int slack = Math.abs(lag) * fixed.size();
        for (int time = -slack; time < operations + slack; time++) {
            for (int row = 0; row < fixed.size(); row++) {
                int number = time - row * lag;
                if (number >= 0 && number < operations) {
                    Stmt.Let operation = line.operations().get(number);
                    known.get(row).put(operation.target(), body.apply(code, operation, valueOf.get(row)));
                }
            }
        }
        return valueOf.stream()
                .map(value -> line.results().stream()
                        .map(result -> spread(code, Words.toCell(value.apply(result)), lanes))
                        .toList())
                .toList();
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
