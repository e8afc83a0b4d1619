package dev.heddle.processor.gpu;

import static dev.heddle.processor.gpu.Threads.plus;
import static dev.heddle.processor.gpu.Threads.storeCell;
import static dev.heddle.processor.gpu.Threads.times;
import static dev.heddle.processor.ir.Exprs.and;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Writes a patch to the outputs: by vectors if it is whole and they are aligned, and else cell by cell. */
final class PatchStores {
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
    static void store(
            Builder code, CellLayout layout, Patch patch, Map<List<Integer>, List<Expr>> results, Expr aligned) {
        Parameters parameters = layout.parameters;
        for (int output = 0; output < parameters.outputTypes().size(); output++) {
            PatchStores stores =
                    new PatchStores(code, layout, patch, output, cell -> Objects.requireNonNull(results.get(cell)));
            code.when(parameters.isKept(output), () -> stores.store(aligned));
        }
    }

    private void store(Expr aligned) {
        int last = parameters.rank() - 1;
        Expr columnStride = aligned.equals(Const.TRUE) ? Const.of(1L) : layout.outputStride(output, last);
        Expr origin = code.let("cell", layout.outputCell(output, patch.origin(), aligned.equals(Const.TRUE)));
        if (patch.width() == 1) {
            storeCells(origin, columnStride);
        } else {
            code.when(and(aligned, patch.isWhole()), () -> storeRows(origin), () -> storeCells(origin, columnStride));
        }
    }

    private void storeRows(Expr origin) {
        List<List<Integer>> cells = patch.cells();
        for (int first = 0; first < cells.size(); first += patch.width()) {
            List<Expr> row = cells.subList(first, first + patch.width()).stream()
                    .map(this::value)
                    .toList();
            Vectors.store(code, parameters.output(output), address(origin, cells.get(first), Const.of(1L)), row);
        }
    }

    private void storeCells(Expr origin, Expr columnStride) {
        for (List<Integer> cell : patch.cells()) {
            code.when(
                    patch.contains(cell),
                    () -> storeCell(
                            code,
                            parameters.output(output),
                            address(origin, cell, columnStride),
                            Words.toCell(value(cell))));
        }
    }

    private Expr address(Expr origin, List<Integer> cell, Expr columnStride) {
        Expr address = origin;
        for (int axis = 0; axis < cell.size(); axis++) {
            address = plus(
                    address,
                    times(axis == cell.size() - 1 ? columnStride : layout.outputStride(output, axis), cell.get(axis)));
        }
        return address;
    }

    private Expr value(List<Integer> cell) {
        return results.apply(cell).get(output);
    }
}
