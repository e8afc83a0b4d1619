package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.selectAll;

import dev.heddle.processor.gpu.stencil.PatchStencil;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.CellLayout;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.PatchStores;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The schedule {@code bricks}, after BrickLib (Zhao et al., 2019): between the steps of a call, the states are kept as
 * bricks of 8 cells a side. Their rows are aligned whatever the grid's shape and strides, and a cell's neighbours lie in
 * few cache lines.
 *
 * <p>The host folds each warp onto a brick's planes: 4 × 8 threads of one cell, or 8 × 8 at width 64. Where registers
 * allow, a thread takes a vector in place of a cell. Its patch runs along the first axis.
 *
 * <p>A launch covers the whole of the states, and copies their cells outside the index space.
 */
public final class BrickStencil {
    /** Few, since addresses take many registers. */
    private static final int THREADS = 128;

    private static final int TAP_REGISTERS_OF_THREE_BLOCKS = 48;

    private final KernelCode kernel;
    private final Parameters parameters;
    private final List<Array.Parameter> states;
    private final List<Integer> size;
    private final Builder code = new Builder();

    private BrickStencil(KernelCode kernel, List<Array.Parameter> states, List<Integer> size) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.states = states;
        this.size = size;
    }

    public static Offer build(KernelCode kernel, StepBody body) {
        KernelForms forms = kernel.forms();
        int rank = kernel.rank();
        List<Array.Parameter> states = body.states();
        boolean gathersState = Walk.any(
                forms.interior().statements(),
                statement -> statement instanceof Stmt.Read read && states.contains(read.array()));
        if (rank < 2 || rank > 3) {
            return Offer.WRONG_RANK;
        } else if (gathersState) {
            return new Offer.Declined(StepBody.IRREGULAR);
        } else if (body.fusion(states).reach().equals(Offsets.none(rank))) {
            return new Offer.Declined("No state is read beyond the element's own cell.");
        } else if (!PatchBudget.allowsTaps(forms.taps())) {
            return new Offer.Declined(PatchBudget.TOO_MANY_TAPS);
        }
        List<Type> outputs = kernel.parameters().outputTypes();
        List<Integer> cell = Collections.nCopies(rank, 1);
        int vector = Math.min(GpuModule.BRICK_SIDE, PatchStencil.vectorLength(kernel));
        Optional<List<Integer>> fitting = Stream.of(
                        List.of(2, vector), List.of(1, vector), List.of(4, 1), List.of(2, 1), List.of(1, 1))
                .map(patch -> Offsets.with(Offsets.with(cell, 0, patch.get(0)), rank - 1, patch.get(1)))
                .filter(size -> PatchBudget.allowsCode(forms, Patch.cells(size).size(), outputs.size())
                        && (size.equals(cell) || PatchBudget.allowsValues(forms, size, 1, outputs)))
                .findFirst();
        return Offer.orDeclined(
                fitting.map(size -> new BrickStencil(kernel, states, size).build()), PatchBudget.BODY_TOO_LARGE);
    }

    private Scheduled build() {
        List<Expr> offsets = new Tile(code, parameters, parameters.block(), List.of()).offsets(code, THREAD, size);
        code.when(
                parameters.allBelow(offsets, Kind.EXTENT),
                () -> compute(Patch.at(code, parameters, offsets, offsets, size, ZERO)));
        // Without a number of blocks to aim at, ptxas spills a word or two to fit one more.
        int blocks =
                PatchBudget.registers(PatchTaps.shifted(kernel.forms().taps(), size)) > TAP_REGISTERS_OF_THREE_BLOCKS
                        ? 2
                        : 3;
        Map<Size, Integer> sizes =
                Map.of(Size.THREADS, THREADS, Size.RESIDENT_BLOCKS, blocks, Size.VECTOR, size.get(size.size() - 1));
        return new Scheduled(Schedule.BRICKS, sizes, size, code.statements());
    }

    private void compute(Patch patch) {
        int rank = size.size();
        CellLayout layout = new BrickLayout(parameters, states, Collections.nCopies(rank, GpuModule.BRICK_SIDE));
        List<Tap> taps = Stream.concat(
                        kernel.forms().taps().stream(),
                        states.stream().map(state -> Offsets.tap(state, Offsets.none(rank))))
                .toList();
        PatchTaps loaded = new PatchTaps(code, kernel, patch, PatchTaps.shifted(taps, size), layout);
        Expr end = plus(patch.origin().get(rank - 1), patch.width());
        PatchTaps.load(List.of(loaded), atMost(end, parameters.get(Kind.VECTOR_END)));
        Map<List<Integer>, List<Expr>> results = new HashMap<>();
        for (List<Integer> cell : patch.cells()) {
            List<Expr> indices = patch.indices(cell);
            Expr stepped = code.let(
                    "stepped",
                    all(IntStream.range(0, rank)
                            .mapToObj(axis -> parameters.isInSpace(axis, indices.get(axis)))
                            .toList()));
            List<Expr> old = states.stream()
                    .map(state -> loaded.value(Offsets.tap(state, cell)))
                    .toList();
            results.put(cell, selectAll(code, stepped, loaded.element(cell, stepped), old));
        }
        PatchStores.store(code, layout, patch, results, notEqual(parameters.get(Kind.VECTOR_STORES), ZERO));
    }
}
