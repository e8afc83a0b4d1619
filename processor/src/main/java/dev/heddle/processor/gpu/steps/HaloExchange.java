package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.stencil.Field;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Crossing;
import dev.heddle.processor.lowering.Loops;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes some halo columns of a field between threads, through shared memory. A cell or vector of the patch has one place
 * for each thread in a run, so no access meets a bank twice.
 *
 * <p>The boundary rules go into the addresses, which are found once, before the march. At the edge of a window that is
 * not an edge of the array, an address is that of any cell: what is computed from it is never needed.
 */
final class HaloExchange {
    /**
     * What is passed.
     *
     * @param halo the columns that a thread fetches
     * @param published per axis, the steps into the patch at which other threads need its cells
     * @param vector how many cells of a row go together
     */
    record Part(List<List<Integer>> halo, List<List<Integer>> published, int vector) {
        /** Of one thread and level. */
        int cells() {
            return published.stream().mapToInt(List::size).reduce(vector, Math::multiplyExact);
        }
    }

    private final Builder code;
    private final TemporalShape shape;
    private final Field field;
    private final Columns columns;
    private final Part part;
    private final List<List<Integer>> published;
    private final Memory memory;
    private final int sharedLevels;

    /** Per axis, the distance between the slots of neighbouring cells. Levels take the place of the first axis. */
    private final List<Integer> slotStrides;

    /** For each halo column, its address with the steps inside the patch left out. Null stands for those. */
    private final Map<List<@Nullable Integer>, Expr> addresses = new HashMap<>();

    HaloExchange(Builder code, TemporalShape shape, Field field, Columns columns, Part part) {
        this.code = code;
        this.shape = shape;
        this.field = field;
        this.columns = columns;
        this.part = part;
        this.published = part.published();
        this.sharedLevels = shape.sharedLevels();
        this.slotStrides = IntStream.range(0, published.size())
                .mapToObj(axis -> published.stream()
                        .skip(axis + 1L)
                        .mapToInt(List::size)
                        .reduce(shape.threads(), Math::multiplyExact))
                .toList();
        this.memory = Memory.sharedAligned(
                field.array().name() + " halos", field.array().type(), sharedLevels * part.cells() * shape.threads());
        for (List<Integer> column : part.halo()) {
            addresses.computeIfAbsent(outside(column), unused -> code.let("halo", locate(column)));
        }
    }

    /**
     * Where a patch has cells that no other thread needs, its outer rows go as vectors and the ends of its rows as cells.
     * Otherwise that would only pass the corners twice.
     */
    static List<Part> parts(StepBody body, List<Integer> patch, Field field) {
        int last = patch.size() - 1;
        int width = patch.get(last);
        Map<Boolean, List<List<Integer>>> inLine = field.halo().stream()
                .collect(Collectors.partitioningBy(column -> column.get(last) >= 0 && column.get(last) < width));
        List<List<Integer>> rows = Objects.requireNonNull(inLine.get(true));
        List<List<Integer>> all = patch.stream()
                .map(size -> IntStream.range(0, size).boxed().toList())
                .toList();
        List<List<Integer>> ends = Offsets.with(all, last, rim(body, patch, field, last));
        List<List<Integer>> outerRows = Offsets.with(all, 1, rim(body, patch, field, 1));
        List<Part> parts;
        if (rows.isEmpty()) {
            parts = List.of(new Part(field.halo(), ends, 1));
        } else if (ends.equals(all)
                || outerRows.equals(all)
                || field.array().type().bytes() < Integer.BYTES) {
            parts = List.of(new Part(field.halo(), all, 1));
        } else {
            parts = List.of(
                    new Part(rows, Offsets.with(outerRows, last, List.of(0)), width),
                    new Part(Objects.requireNonNull(inLine.get(false)), ends, 1));
        }
        return parts.stream().filter(part -> !part.halo().isEmpty()).toList();
    }

    /** The steps into a patch that are within reach of its ends. A mirror shows one cell more. */
    private static List<Integer> rim(StepBody body, List<Integer> patch, Field field, int axis) {
        int size = patch.get(axis);
        int depth = body.reach(field.array(), axis)
                + (field.array().edges().get(axis).include(Edge.MIRROR) ? 1 : 0);
        return IntStream.range(0, size)
                .filter(step -> step < depth || step >= size - depth)
                .boxed()
                .toList();
    }

    void publish(int level, PlaneQueue queue) {
        for (List<Integer> column : field.own()) {
            if (isPublished(column)) {
                List<Expr> cells = new ArrayList<>();
                for (int step = 0; step < part.vector(); step++) {
                    cells.add(queue.at(along(column, step), field.haloPlane()));
                }
                Vectors.store(code, memory, place(THREAD, level, column), cells);
            }
        }
    }

    private boolean isPublished(List<Integer> column) {
        for (int axis = 1; axis < column.size(); axis++) {
            if (!published.get(axis).contains(column.get(axis))) {
                return false;
            }
        }
        return true;
    }

    void fetch(int level, PlaneQueue queue) {
        Array.Parameter array = field.array();
        Map<List<Integer>, List<Expr>> vectors = new HashMap<>();
        for (List<Integer> column : part.halo()) {
            int step = Math.floorMod(column.get(column.size() - 1), part.vector());
            Expr value = vectors.computeIfAbsent(along(column, -step), first -> load(level, first))
                    .get(step);
            Crossing crossing = Crossing.NONE;
            for (int axis = 1; axis < column.size(); axis++) {
                if (!isInside(axis, column)) {
                    crossing = crossing.and(Crossing.beside(
                            array.edges().get(axis),
                            column.get(axis),
                            plus(columns.position(axis).index(), column.get(axis)),
                            columns.extent(axis)));
                }
            }
            code.assign(queue.at(column, field.haloPlane()), crossing.apply(code, array, value));
        }
    }

    private List<Expr> load(int level, List<Integer> column) {
        Type type = field.array().type();
        Expr place = place(Objects.requireNonNull(addresses.get(outside(column))), level, column);
        return part.vector() == 1
                ? List.of(Words.fromCell(type, loadCell(code, memory, place)))
                : Vectors.load(code, type, memory, place, part.vector());
    }

    private Expr place(Expr thread, int level, List<Integer> column) {
        return new LoopExpr.Displaced(
                times(thread, part.vector()), Const.of(constantPart(level, column) * part.vector()));
    }

    private static List<Integer> along(List<Integer> column, int steps) {
        return Offsets.with(column, column.size() - 1, column.get(column.size() - 1) + steps);
    }

    private Expr locate(List<Integer> column) {
        return axes().mapToObj(axis -> isInside(axis, column)
                        ? times(columns.position(axis).lane(), laneStride(axis))
                        : locate(axis, column.get(axis)))
                .reduce(ZERO, Loops::plus);
    }

    /** The part of an address that comes from an axis on which the cell is another thread's. */
    private Expr locate(int axis, int step) {
        Columns.Position position = columns.position(axis);
        Sides sides = field.array().edges().get(axis);
        int size = shape.patch().get(axis);
        Expr distance = sides.areBoth(Edge.WRAP)
                ? Const.of(step)
                : minus(Boundaries.beside(sides, position.index(), step, columns.extent(axis)), position.index());
        Expr offset = code.let(
                "offset",
                min(max(plus(times(position.lane(), size), distance), ZERO), Const.of(shape.window(axis) - 1)));
        Expr cell = code.let("cell", lowBits(offset, Const.of(log2(size))));
        int kept = published.get(axis).size();
        Expr slot =
                kept == size ? cell : select(less(cell, Const.of(kept / 2)), cell, max(plus(cell, kept - size), ZERO));
        return plus(
                times(shiftedDown(offset, Const.of(log2(size))), laneStride(axis)), times(slot, slotStrides.get(axis)));
    }

    private int constantPart(int level, List<Integer> column) {
        int slot = level % sharedLevels * slotStrides.get(0);
        for (int axis = 1; axis < column.size(); axis++) {
            if (isInside(axis, column)) {
                slot += published.get(axis).indexOf(column.get(axis)) * slotStrides.get(axis);
            }
        }
        return slot;
    }

    private List<@Nullable Integer> outside(List<Integer> column) {
        List<@Nullable Integer> steps = new ArrayList<>();
        for (int axis = 1; axis < column.size(); axis++) {
            steps.add(isInside(axis, column) ? null : column.get(axis));
        }
        return steps;
    }

    private boolean isInside(int axis, List<Integer> column) {
        return column.get(axis) >= 0 && column.get(axis) < shape.patch().get(axis);
    }

    private int laneStride(int axis) {
        return shape.lanes().stream().skip(axis + 1L).reduce(1, Math::multiplyExact);
    }

    private IntStream axes() {
        return IntStream.range(1, shape.patch().size());
    }
}
