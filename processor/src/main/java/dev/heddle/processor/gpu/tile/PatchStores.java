package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Writes a patch to the outputs: by vectors if it is whole and they are aligned, and else cell by cell. */
public final class PatchStores {
    /** A march that kept a flag for each cell of a wider row would take more scalar registers than an AMD GPU has. */
    private static final int MAX_FLAGS = 8;

    private final Builder code;
    private final CellLayout layout;
    private final Parameters parameters;
    private final Patch patch;
    private final int output;
    private final Function<List<Integer>, List<Expr>> results;

    private PatchStores(
            Builder code, CellLayout layout, Patch patch, int output, Function<List<Integer>, List<Expr>> results) {
        this.code = code;
        this.layout = layout;
        this.parameters = layout.parameters;
        this.patch = patch;
        this.output = output;
        this.results = results;
    }

    /** Stores the results that have been computed for each cell. */
    public static void store(
            Builder code, CellLayout layout, Patch patch, Map<List<Integer>, List<Expr>> results, Expr aligned) {
        store(code, layout, patch, results, aligned, false);
    }

    /** The same in each turn of a march over aligned rows. */
    public static void storeInTurn(
            Builder code, CellLayout layout, Patch patch, Map<List<Integer>, List<Expr>> results) {
        store(code, layout, patch, results, Const.TRUE, patch.width() > MAX_FLAGS);
    }

    private static void store(
            Builder code,
            CellLayout layout,
            Patch patch,
            Map<List<Integer>, List<Expr>> results,
            Expr aligned,
            boolean packsFlags) {
        Parameters parameters = layout.parameters;
        for (int output = 0; output < parameters.outputTypes().size(); output++) {
            PatchStores stores =
                    new PatchStores(code, layout, patch, output, cell -> Objects.requireNonNull(results.get(cell)));
            code.when(parameters.isKept(output), () -> stores.store(aligned, packsFlags));
        }
    }

    private void store(Expr aligned, boolean packsFlags) {
        int last = parameters.rank() - 1;
        Expr columnStride = aligned.equals(Const.TRUE) ? Const.of(1L) : layout.outputStride(output, last);
        Expr origin = code.let("cell", layout.outputCell(output, patch.origin(), aligned.equals(Const.TRUE)));
        Expr byRows = and(aligned, patch.isWhole());
        if (patch.width() == 1 || aligned.equals(Const.FALSE)) {
            storeCells(origin, columnStride);
        } else if (byRows.equals(Const.TRUE)) {
            storeRows(origin);
        } else {
            Runnable ragged =
                    packsFlags ? () -> storeInLoops(origin, columnStride) : () -> storeCells(origin, columnStride);
            code.when(byRows, () -> storeRows(origin), ragged);
        }
    }

    private void storeRows(Expr origin) {
        List<Expr> addresses = addresses(origin, Const.of(1L));
        for (int row = 0; row < patch.rows().size(); row++) {
            List<Expr> values = patch.rows().get(row).stream().map(this::value).toList();
            Vectors.store(code, parameters.output(output), addresses.get(row * patch.width()), values);
        }
    }

    /** Keeps a row's flags as the bits of one word. */
    private void storeInLoops(Expr origin, Expr columnStride) {
        int last = parameters.rank() - 1;
        Expr bits = ZERO;
        for (int step = 0; step < patch.width(); step++) {
            bits = or(bits, select(patch.inside().get(last).get(step), Const.of(1 << step), ZERO));
        }
        Expr columns = code.let("columns", bits);
        List<Expr> addresses = addresses(origin, columnStride);
        for (List<List<Integer>> row : patch.rows()) {
            Expr inside = code.let("inside", select(patch.contains(row.get(0).subList(0, last)), columns, ZERO));
            Expr first = addresses.get(patch.cells().indexOf(row.get(0)));
            forRange(code, "step", ZERO, Const.of(row.size()), ONE, step -> {
                Expr value = value(row.get(0));
                for (int other = 1; other < row.size(); other++) {
                    value = select(equal(step, Const.of(other)), value(row.get(other)), value);
                }
                Expr cell = Words.toCell(value);
                code.when(
                        equal(and(shiftedDown(inside, step), ONE), ONE),
                        () -> storeCell(
                                code, parameters.output(output), plus(first, times(columnStride, wide(step))), cell));
            });
        }
    }

    private void storeCells(Expr origin, Expr columnStride) {
        Iterator<Expr> addresses = addresses(origin, columnStride).iterator();
        for (List<Integer> cell : patch.cells()) {
            Expr address = addresses.next();
            code.when(
                    patch.contains(cell),
                    () -> storeCell(code, parameters.output(output), address, Words.toCell(value(cell))));
        }
    }

    private List<Expr> addresses(Expr origin, Expr columnStride) {
        int last = parameters.rank() - 1;
        return Patch.addresses(
                code, patch.size(), origin, axis -> axis == last ? columnStride : layout.outputStride(output, axis));
    }

    private Expr value(List<Integer> cell) {
        return results.apply(cell).get(output);
    }
}
