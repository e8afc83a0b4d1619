package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forBlock;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.modulo;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.quotient;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Op;
import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.LoopStmt.Atomic.Operation;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Histograms of any size, and scatters that may merge in any order, in one entry, after the multi-pass design that Futhark uses.
 *
 * <p>Where a range of bins fits, a block gathers it in shared memory, in as many copies as there is room for, and merges
 * into the output at its end. Otherwise it updates device memory: the output, or one of several copies that a second
 * launch merges. An update is a native atomic where there is one, else a compare-and-swap, and a lock for a user's
 * operator on a record.
 */
public final class HistogramSchedule {
    private static final int NATIVE_COST = 10;
    private static final int RETRY_COST = 100;

    private final Builder code = new Builder();
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Operator operator;
    private final Accumulator accumulator;
    private final boolean needsLock;

    /** A block counts in 32 bits, for which shared memory has an atomic. The host gives it no more than they hold. */
    private final boolean counts;

    private final int sharedBins;
    private final List<Memory> shared;
    private final Memory sharedLocks;
    private final Expr copyBits;

    private HistogramSchedule(KernelCode kernel, Operator operator) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.operator = operator;
        this.accumulator = new Accumulator(kernel, operator);
        this.needsLock = operator.builtIn() == null && operator.types().size() > 1;
        List<Expr> results = kernel.forms().general().body().results();
        this.counts = operator.builtIn() == Op.SUM
                && results.subList(kernel.forms().general().gathering().coordinates(), results.size())
                        .equals(List.of(Const.of(1L)));
        List<Type> types = counts ? List.of(Type.INT) : operator.types();
        this.sharedBins =
                Math.max(1, TileShape.SHARED_BYTES / Integer.BYTES / (Words.count(types) + (needsLock ? 1 : 0)));
        this.shared = types.stream()
                .map(type -> Memory.shared("bins", Words.type(type), sharedBins))
                .toList();
        this.sharedLocks = Memory.shared("bin locks", Type.INT, sharedBins);
        this.copyBits = parameters.get(Kind.COPY_BITS);
    }

    public static Scheduled build(KernelCode kernel, Operator operator) {
        return new HistogramSchedule(kernel, operator).build();
    }

    private Scheduled build() {
        boolean allNative = operator.types().stream()
                .allMatch(type ->
                        Atomics.nativeOperation(operator.builtIn(), type).isPresent());
        int cost = operator.types().size() * (allNative ? NATIVE_COST : RETRY_COST)
                + 2 * PatchBudget.cost(operator.body());
        TileShape shape = TileShape.of(kernel, kernel.rank() - 1, new TileShape.Demands(List.of(), cost));
        Expr bins = parameters.get(Kind.BINS);
        Expr inShared = parameters.is(Mode.SHARED_BINS);
        code.when(inShared, () -> forBlock(code, "cell", shiftedUp(bins, copyBits), shape.threads(), this::clear));
        barrier(code);
        Partials copies = new Partials(code, parameters);
        Placements.visit(
                code,
                kernel,
                shape,
                Placements.function("tally", kernel, code, this::tally),
                Placements.isListed(kernel)
                        ? null
                        : offsets -> joined(
                                List.of(modulo(offsets.get(offsets.size() - 1), bins)),
                                copies.load(copies.ofElement(offsets))));
        barrier(code);
        code.when(inShared, () -> forBlock(code, "bin", bins, shape.threads(), this::flush));
        return shape.scheduled(Schedule.HISTOGRAM, Map.of(Size.SHARED_BINS, sharedBins), code.statements());
    }

    private void clear(Expr cell) {
        for (int i = 0; i < shared.size(); i++) {
            storeCell(
                    code,
                    shared.get(i),
                    cell,
                    counts ? ZERO : Words.toWord(operator.identity().get(i)));
        }
        if (needsLock) {
            storeCell(code, sharedLocks, cell, ZERO);
        }
    }

    /** A bin's copies are neighbours in shared memory, so that with 32 of them every lane has a bank to itself. */
    private void tally(List<Expr> position, List<Expr> values) {
        Expr bins = parameters.get(Kind.BINS);
        Expr bin = code.let("bin", subtract(parameters.cellNumber(position), parameters.get(Kind.FIRST_BIN)));
        Expr inShared = parameters.is(Mode.SHARED_BINS);
        boolean listed = Placements.isListed(kernel);
        code.when(
                listed ? or(not(inShared), within(bin, bins)) : within(bin, bins),
                () -> code.when(
                        inShared,
                        () -> mergeShared(
                                code.let("cell", plus(shiftedUp(bin, copyBits), lowBits(THREAD, copyBits))), values),
                        () -> mergeOutput(listed ? position : inOwnCopy(position.get(0)), values)));
    }

    private List<Expr> inOwnCopy(Expr bin) {
        return List.of(code.let(
                "copy", plus(bin, times(lowBits(parameters.block(), copyBits), parameters.get(Kind.BINS)))));
    }

    /** Undoes {@link Parameters#cellNumber}. */
    private List<Expr> position(Expr bin) {
        Expr[] position = new Expr[kernel.forms().general().gathering().coordinates()];
        position[0] = code.let("position", plus(bin, parameters.get(Kind.FIRST_BIN)));
        for (int axis = position.length - 1; axis > 0; axis--) {
            position[axis] = code.let("position", modulo(position[0], parameters.outputExtent(axis)));
            position[0] = code.let("position", quotient(position[0], parameters.outputExtent(axis)));
        }
        return List.of(position);
    }

    private void mergeShared(Expr cell, List<Expr> values) {
        if (counts) {
            code.add(new LoopStmt.Atomic(List.of(), Operation.ADD, shared.get(0), cell, List.of(ONE)));
            return;
        }
        List<Atomics.Cell> cells = IntStream.range(0, shared.size())
                .mapToObj(i ->
                        new Atomics.Cell(shared.get(i), cell, operator.types().get(i)))
                .toList();
        merge(cells, values, action -> Atomics.locked(code, sharedLocks, cell, action));
    }

    private void mergeOutput(List<Expr> position, List<Expr> values) {
        merge(
                Placements.outputCells(code, parameters, position),
                values,
                action -> Placements.locked(code, parameters, position, action));
    }

    private void merge(List<Atomics.Cell> cells, List<Expr> values, Consumer<Runnable> locked) {
        if (needsLock) {
            locked.accept(() -> {
                List<Expr> old =
                        cells.stream().map(cell -> Atomics.load(code, cell)).toList();
                Placements.storeAll(code, cells, accumulator.apply(code, old, values));
            });
            return;
        }
        for (int i = 0; i < cells.size(); i++) {
            Atomics.merge(code, accumulator, i, cells.get(i), values.get(i));
        }
    }

    /** Each thread starts at another copy, and so in another bank. */
    private void flush(Expr bin) {
        Function<Expr, List<Expr>> copy = step -> {
            Expr cell = code.let("cell", plus(shiftedUp(bin, copyBits), lowBits(plus(THREAD, step), copyBits)));
            return IntStream.range(0, shared.size())
                    .mapToObj(i -> Words.fromWord(operator.types().get(i), loadCell(code, shared.get(i), cell)))
                    .toList();
        };
        List<Var> total = mutables(code, "total", copy.apply(ZERO));
        forRange(
                code,
                "copy",
                ONE,
                shiftedUp(ONE, copyBits),
                ONE,
                step -> assignAll(code, total, accumulator.apply(code, total, copy.apply(step))));
        Expr untouched = all(IntStream.range(0, total.size())
                .mapToObj(i -> equal(
                        Words.toWord(total.get(i)),
                        Words.toWord(operator.identity().get(i))))
                .toList());
        code.when(not(untouched), () -> mergeOutput(position(bin), List.copyOf(total)));
    }
}
