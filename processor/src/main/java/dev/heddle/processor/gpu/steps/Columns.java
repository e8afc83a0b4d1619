package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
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
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Sides;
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

    /** What may hold of a step into the patch along one axis. A cell has it if each of its steps has. */
    private enum Flag {
        EXISTS(0),
        IN_SPACE(8),
        /** The window writes it. */
        OWNED(16);

        /** Four bits for each of the two axes follow. */
        private final int firstBit;

        Flag(int firstBit) {
            this.firstBit = firstBit;
        }

        int bit(int axis, int step) {
            return 1 << (firstBit + (axis - 1) * TemporalShape.MAX_SIDE + step);
        }
    }

    /** The flag of the whole patch, that its rows are aligned vectors. */
    private static final int ALIGNED = 1 << 24;

    private final Builder code;
    private final Parameters parameters;
    private final TemporalShape shape;
    private final List<Window> windows;
    private final int last;
    private final boolean rare;

    /** A bit for each flag that does not hold. An AMD GPU takes scalar registers for booleans, and to compare with a mask. */
    private final Expr lacking;

    private final List<Position> positions = new ArrayList<>();

    Columns(Builder code, KernelCode kernel, TemporalShape shape, List<Window> windows) {
        this.code = code;
        this.parameters = kernel.parameters();
        this.shape = shape;
        this.windows = windows;
        this.last = kernel.rank() - 1;
        this.rare = false;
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
                Expr wrapped = kernel.boundaries()
                        .resolve(code, Sides.of(Edge.WRAP), place, extent(axis))
                        .position();
                Expr straddles = within(plus(place, size - 1), Const.of(size));
                index = code.let(name, select(straddles, place, wrapped));
            }
            positions.add(new Position(lane, place, index));
        }
        // In rows that end inside a vector, the patches in line with that end are not aligned.
        Expr onBoundary =
                equal(and(position(last).index(), Const.of(shape.patch().get(last) - 1)), ZERO);
        Expr bits = select(and(hasAlignedRows(), onBoundary), Const.of(ALIGNED), ZERO);
        for (int axis = 1; axis <= last; axis++) {
            for (int step = 0; step < shape.patch().get(axis); step++) {
                for (Flag flag : Flag.values()) {
                    bits = code.let(
                            "flags", or(bits, select(test(flag, axis, step), Const.of(flag.bit(axis, step)), ZERO)));
                }
            }
        }
        this.lacking = code.let("lacking", new LoopExpr.Fresh(not(bits)));
    }

    private Columns(Columns original) {
        this.code = original.code;
        this.parameters = original.parameters;
        this.shape = original.shape;
        this.windows = original.windows;
        this.last = original.last;
        this.rare = true;
        this.positions.addAll(original.positions);
        this.lacking = code.let("lacking", new LoopExpr.Fresh(original.lacking));
    }

    /** The same for one use, whose booleans and addresses would otherwise be kept throughout the march. */
    Columns afresh() {
        return new Columns(this);
    }

    Position position(int axis) {
        return positions.get(axis - 1);
    }

    Expr extent(int axis) {
        return parameters.extent(shape.fields().get(0).array(), axis);
    }

    List<Expr> indices(Expr plane, List<Integer> column) {
        List<Expr> indices = new ArrayList<>(List.of(plane));
        for (int axis = 1; axis <= last; axis++) {
            indices.add(index(axis, column));
        }
        return indices;
    }

    Expr isInSpace(List<Integer> column) {
        return has(Flag.IN_SPACE, List.of(column));
    }

    /** Whether the patch has a cell that is in the arrays but not in the index space. */
    Expr holdsRim() {
        return and(
                hasAny(Flag.EXISTS, Offsets.none(last + 1), shape.patch()),
                not(has(Flag.IN_SPACE, Patch.cells(shape.patch()))));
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

    /**
     * Loads those cells of a plane of the patch that the array has.
     *
     * @param dense whether the rows are known to be dense and aligned
     */
    void load(Array.Parameter array, Expr start, Expr plane, List<Var> targets, boolean dense) {
        Memory memory = parameters.cells(array);
        Expr origin = code.let("cell", plus(start, times(wide(plane), parameters.stride(array, 0))));
        List<List<Integer>> own = Patch.cells(shape.patch());
        int width = shape.patch().get(last);

        Runnable byCell = () -> afresh().loadCells(array, origin, targets, dense);
        if (!Vectors.isWorthwhile(array.type(), width)) {
            byCell.run();
            return;
        }
        Runnable byRow = () -> {
            List<Expr> addresses = addresses(array, origin, true);
            for (int i = 0; i < own.size(); i += width) {
                assignAll(
                        code,
                        targets.subList(i, i + width),
                        Vectors.load(code, array.type(), memory, addresses.get(i), width));
            }
        };
        code.when(afresh().takesVectors(Flag.EXISTS, own), byRow, byCell);
    }

    private void loadCells(Array.Parameter array, Expr origin, List<Var> targets, boolean dense) {
        List<List<Integer>> own = Patch.cells(shape.patch());
        List<Expr> addresses = addresses(array, origin, dense);
        for (int i = 0; i < own.size(); i++) {
            Expr address = addresses.get(i);
            Var target = targets.get(i);
            // A value that might be left over would have to stay in its register.
            code.assign(target, Const.zero(array.type()));
            code.when(has(Flag.EXISTS, List.of(own.get(i))), () -> {
                Expr cell = loadCell(code, parameters.cells(array), address);
                code.assign(target, Words.fromCell(array.type(), cell));
            });
        }
    }

    /** Stores those cells of a plane of the patch that are the window's own. */
    void store(Expr plane, Map<List<Integer>, List<Expr>> results, boolean dense) {
        // Windows that meet inside patches would have many of them stored cell by cell, if they were stored whole.
        boolean byRow = last > 1 && shape.halo(1) % shape.patch().get(1) != 0;
        List<Integer> size = byRow ? Offsets.with(shape.patch(), 1, 1) : shape.patch();
        List<Integer> pieces = Offsets.with(
                Collections.nCopies(last + 1, 1), 1, byRow ? shape.patch().get(1) : 1);

        for (List<Integer> first : Patch.cells(pieces)) {
            Map<List<Integer>, List<Expr>> values = new HashMap<>();
            Patch.cells(size).forEach(cell -> values.put(cell, results.get(Offsets.sum(first, cell))));
            List<List<Integer>> cells = Patch.cells(size).stream()
                    .map(cell -> Offsets.sum(first, cell))
                    .toList();
            code.when(
                    afresh().takesVectors(Flag.OWNED, cells),
                    () -> PatchStores.store(
                            code, outputs(true), owned(plane, first, size).whole(), values, Const.TRUE),
                    () -> {
                        Columns here = afresh();
                        code.when(
                                here.hasAny(Flag.OWNED, first, size),
                                () -> PatchStores.store(
                                        code,
                                        here.outputs(dense),
                                        here.owned(plane, first, size),
                                        values,
                                        Const.FALSE));
                    });
        }
    }

    /** A box of the patch, whose cells count as inside if they are the window's own. */
    private Patch owned(Expr plane, List<Integer> first, List<Integer> size) {
        List<List<Expr>> inside = IntStream.rangeClosed(0, last)
                .mapToObj(axis -> IntStream.range(0, size.get(axis))
                        .mapToObj(
                                step -> axis == 0 ? Const.TRUE : hasBits(Flag.OWNED.bit(axis, first.get(axis) + step)))
                        .toList())
                .toList();
        return new Patch(indices(plane, first), size, inside);
    }

    /** Whether the arrays' rows are dense and aligned. It is the same throughout a launch. */
    Expr hasAlignedRows() {
        return notEqual(parameters.get(Kind.VECTOR_STORES), ZERO);
    }

    /** Whether no thread of the block {@linkplain #holdsRim holds any rim}. */
    Expr hasNoRim() {
        return onEveryAxis(axis -> {
            Expr lower = parameters.get(Kind.SPACE_LOWER, axis);
            Expr upper = plus(lower, parameters.get(Kind.SPACE_EXTENT, axis));
            Expr origin = windows.get(axis).origin();
            Expr startsInside = atLeast(origin, lower);
            Expr endsInside = atMost(plus(origin, shape.window(axis)), upper);
            Expr startsAtEdge = equal(lower, ZERO);
            Expr endsAtEdge = equal(upper, extent(axis));
            return shape.fusion().periodic().contains(axis)
                    ? or(and(startsInside, endsInside), and(startsAtEdge, endsAtEdge))
                    : and(or(startsInside, startsAtEdge), or(endsInside, endsAtEdge));
        });
    }

    private Expr takesVectors(Flag flag, List<List<Integer>> columns) {
        return hasBits(ALIGNED | bits(flag, columns));
    }

    private Expr test(Flag flag, int axis, int step) {
        Expr index = plus(position(axis).index(), step);
        return switch (flag) {
            case EXISTS -> within(index, extent(axis));
            case IN_SPACE -> parameters.isInSpace(axis, index);
            case OWNED -> covers(axis, step, 0);
        };
    }

    /** Whether all these columns have a flag. */
    private Expr has(Flag flag, List<List<Integer>> columns) {
        return hasBits(bits(flag, columns));
    }

    private int bits(Flag flag, List<List<Integer>> columns) {
        int bits = 0;
        for (List<Integer> column : columns) {
            for (int axis = 1; axis <= last; axis++) {
                bits |= flag.bit(axis, column.get(axis));
            }
        }
        return bits;
    }

    private Expr hasBits(int bits) {
        return equal(and(lacking, Const.of(bits)), ZERO);
    }

    /** Whether some column of a box has it. */
    private Expr hasAny(Flag flag, List<Integer> first, List<Integer> size) {
        return onEveryAxis(axis -> {
            int bits = flag.bit(axis, first.get(axis)) * ((1 << size.get(axis)) - 1);
            return notEqual(and(lacking, Const.of(bits)), Const.of(bits));
        });
    }

    private Expr covers(int axis, int step, int margin) {
        return windows.get(axis).covers(plus(position(axis).place(), step), Const.of(margin));
    }

    private List<Expr> addresses(Array.Parameter array, Expr origin, boolean dense) {
        return Patch.addresses(
                code, shape.patch(), origin, axis -> stride(parameters.stride(array, axis), axis, dense));
    }

    private CellLayout outputs(boolean dense) {
        return new CellLayout(parameters) {
            @Override
            public Expr outputStride(int output, int axis) {
                return stride(super.outputStride(output, axis), axis, dense);
            }
        };
    }

    private Expr stride(Expr given, int axis, boolean dense) {
        return dense && axis == last ? Const.of(1L) : rare ? new LoopExpr.Fresh(given) : given;
    }

    private Expr index(int axis, List<Integer> column) {
        return plus(position(axis).index(), column.get(axis));
    }

    private Expr onEveryAxis(IntFunction<Expr> condition) {
        return all(IntStream.rangeClosed(1, last).mapToObj(condition).toList());
    }
}
