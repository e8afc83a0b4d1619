package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.gpu.tile.CellLayout;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchStores;
import dev.heddle.processor.gpu.tile.Window;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Where a thread of {@code temporal} stands across the first axis, and its accesses to device memory there.
 *
 * <p>The host places the windows so that an edge of the arrays never runs through a patch whose values matter. Inside a
 * patch, neighbours therefore need no boundary rule.
 */
final class Columns {
    /**
     * The patch along one axis.
     *
     * @param lane the patches before it in the window
     * @param place of its first cell, before a periodic axis is wrapped
     */
    record Position(Expr lane, Expr place, Expr index) {}

    private final Builder code;
    private final Parameters parameters;
    private final TemporalShape shape;
    private final List<Window> windows;
    private final int last;
    private final List<Position> positions = new ArrayList<>();

    Columns(Builder code, KernelCode kernel, TemporalShape shape, List<Window> windows) {
        this.code = code;
        this.parameters = kernel.parameters();
        this.shape = shape;
        this.windows = windows;
        this.last = kernel.rank() - 1;
        int rowBits = log2(shape.lanes().get(last));
        for (int axis = 1; axis <= last; axis++) {
            String name = parameters.indexName(axis);
            int size = shape.patch().get(axis);
            Expr lane = code.let(
                    name + " lane",
                    axis == last ? lowBits(THREAD, Const.of(rowBits)) : shiftedDown(THREAD, Const.of(rowBits)));
            Expr place = code.let(name + " place", plus(windows.get(axis).origin(), times(lane, size)));
            Expr index = place;
            if (shape.fusion().periodic().contains(axis)) {
                Expr wrapped = kernel.boundaries().resolve(code, Edge.WRAP, place, extent(axis));
                Expr straddles = within(plus(place, size - 1), Const.of(size));
                index = code.let(name, select(straddles, place, wrapped));
            }
            positions.add(new Position(lane, place, index));
        }
    }

    Position position(int axis) {
        return positions.get(axis - 1);
    }

    Expr extent(int axis) {
        return parameters.extent(shape.fields().get(0).array(), axis);
    }

    List<Expr> indices(Expr plane, List<Integer> column) {
        return IntStream.rangeClosed(0, last)
                .mapToObj(axis -> axis == 0 ? plane : index(axis, column))
                .toList();
    }

    Expr isInSpace(List<Integer> column) {
        return onEveryAxis(axis -> parameters.isInSpace(axis, index(axis, column)));
    }

    /** Whether the patch has a cell that is in the arrays but not in the index space. */
    Expr holdsRim() {
        List<List<Integer>> own = Patch.cells(shape.patch());
        Expr whole = and(isInSpace(own.get(0)), isInSpace(own.get(own.size() - 1)));
        Expr exists = onEveryAxis(axis -> {
            int further = shape.patch().get(axis) - 1;
            return within(plus(position(axis).index(), further), plus(extent(axis), further));
        });
        return and(exists, not(whole));
    }

    /** Whether a column is near enough to the window's own to matter after so many more steps. */
    Expr matters(List<Integer> column, int remaining) {
        List<Integer> reach = shape.fusion().reach();
        return onEveryAxis(axis -> covers(axis, column.get(axis), remaining * reach.get(axis)));
    }

    /** The cell of an array at the patch's origin in plane 0. It may lie outside the array. */
    Expr start(Array.Parameter array) {
        Expr start = parameters.offset(array);
        for (int axis = 1; axis <= last; axis++) {
            start = plus(start, times(cast(Type.LONG, position(axis).index()), parameters.stride(array, axis)));
        }
        return code.let(array.name() + " start", start);
    }

    /** Loads those cells of a plane of the patch that the array has. */
    void load(Array.Parameter array, Expr start, Expr plane, List<Var> targets) {
        Memory memory = parameters.cells(array);
        Expr origin = code.let("cell", plus(start, times(wide(plane), parameters.stride(array, 0))));
        List<List<Integer>> own = Patch.cells(shape.patch());
        int width = shape.patch().get(last);
        Runnable byCell = () -> IntStream.range(0, own.size())
                .forEach(i -> code.when(exists(own.get(i)), () -> {
                    Expr cell = loadCell(code, memory, address(array, origin, own.get(i)));
                    code.assign(targets.get(i), Words.fromCell(array.type(), cell));
                }));
        if (!Vectors.isWorthwhile(array.type(), width)) {
            byCell.run();
            return;
        }
        Runnable byRow = () -> IntStream.iterate(0, i -> i < own.size(), i -> i + width)
                .forEach(i -> code.when(exists(own.get(i)), () -> {
                    List<Expr> row =
                            Vectors.load(code, array.type(), memory, address(array, origin, own.get(i)), width);
                    assignAll(code, targets.subList(i, i + width), row);
                }));
        code.when(isAligned(), byRow, byCell);
    }

    /** Stores those cells of a plane of the patch that are the window's own. */
    void store(Expr plane, Map<List<Integer>, List<Expr>> results) {
        int width = shape.patch().get(last);
        List<Integer> size = Offsets.with(Collections.nCopies(last + 1, 1), last, width);
        List<List<Expr>> inside = new ArrayList<>(Collections.nCopies(last, List.of(Const.TRUE)));
        inside.add(IntStream.range(0, width)
                .mapToObj(step -> covers(last, step, 0))
                .toList());
        Window across = windows.get(last);
        Expr place = position(last).place();
        Expr meetsWindow = and(less(place, across.to()), greater(plus(place, width), across.from()));
        for (List<Integer> row : Patch.cells(Offsets.with(shape.patch(), last, 1))) {
            Map<List<Integer>, List<Expr>> values = new HashMap<>();
            Patch.cells(size).forEach(cell -> values.put(cell, results.get(Offsets.sum(row, cell))));
            code.when(
                    onEveryAxis(axis -> axis == last ? meetsWindow : covers(axis, row.get(axis), 0)),
                    () -> PatchStores.store(
                            code,
                            new CellLayout(parameters),
                            new Patch(indices(plane, row), size, inside),
                            values,
                            isAligned()));
        }
    }

    private Expr isAligned() {
        return notEqual(parameters.get(Kind.VECTOR_STORES), ZERO);
    }

    private Expr covers(int axis, int step, int margin) {
        return windows.get(axis).covers(plus(position(axis).place(), step), Const.of(margin));
    }

    private Expr exists(List<Integer> column) {
        return onEveryAxis(axis -> within(index(axis, column), extent(axis)));
    }

    private Expr address(Array.Parameter array, Expr origin, List<Integer> column) {
        Expr address = origin;
        for (int axis = 1; axis <= last; axis++) {
            address = plus(address, times(parameters.stride(array, axis), column.get(axis)));
        }
        return address;
    }

    private Expr index(int axis, List<Integer> column) {
        return plus(position(axis).index(), column.get(axis));
    }

    private Expr onEveryAxis(IntFunction<Expr> condition) {
        return all(IntStream.rangeClosed(1, last).mapToObj(condition).toList());
    }
}
