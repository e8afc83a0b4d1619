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
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.stencil.Field;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Loops;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes one plane of each time level of a field between threads, through shared memory. A cell of the patch has one word
 * for each thread in a run, so no access meets a bank twice.
 *
 * <p>The boundary rules go into the addresses, which are found once, before the march. At the edge of a window that is
 * not an edge of the array, an address is that of any cell: what is computed from it is never needed.
 */
final class HaloExchange {
    private final Builder code;
    private final TemporalShape shape;
    private final Field field;
    private final Columns columns;
    private final Memory memory;

    /** Per axis, the steps into the patch at which other threads need its cells. */
    private final List<List<Integer>> published;

    /** For each halo column, its address with the steps inside the patch left out. Null stands for those. */
    private final Map<List<@Nullable Integer>, Expr> addresses = new HashMap<>();

    HaloExchange(Builder code, TemporalShape shape, Field field, Columns columns) {
        this.code = code;
        this.shape = shape;
        this.field = field;
        this.columns = columns;
        this.published = published(shape, field);
        this.memory =
                Memory.shared(field.array().name() + " halos", field.array().type(), cells(shape, field));
        for (List<Integer> column : field.halo()) {
            addresses.computeIfAbsent(outside(column), unused -> code.let("halo", locate(column)));
        }
    }

    /** The cells of shared memory that a field takes. */
    static int cells(TemporalShape shape, Field field) {
        int perThread = published(shape, field).stream().mapToInt(List::size).reduce(1, Math::multiplyExact);
        return field.halo().isEmpty() ? 0 : shape.levels() * perThread * shape.threads();
    }

    /** If the halo lies along the rows alone, only their ends are needed. A mirror shows one cell more. */
    private static List<List<Integer>> published(TemporalShape shape, Field field) {
        int last = shape.patch().size() - 1;
        int width = shape.patch().get(last);
        boolean alongRows = last == 1 || shape.body().reach(field.array(), 1) == 0;
        int ends =
                shape.body().reach(field.array(), last) + (field.array().edges().get(last) == Edge.MIRROR ? 1 : 0);
        return IntStream.rangeClosed(0, last)
                .mapToObj(axis -> IntStream.range(0, shape.patch().get(axis))
                        .filter(step -> axis < last || !alongRows || step < ends || step >= width - ends)
                        .boxed()
                        .toList())
                .toList();
    }

    void publish(int level, PlaneQueue queue) {
        for (List<Integer> column : field.halo().isEmpty() ? List.<List<Integer>>of() : field.own()) {
            if (axes().allMatch(axis -> published.get(axis).contains(column.get(axis)))) {
                Expr value = Words.toCell(queue.at(column, field.haloPlane()));
                storeCell(code, memory, plus(THREAD, constantPart(level, column)), value);
            }
        }
    }

    void fetch(int level, PlaneQueue queue) {
        Array.Parameter array = field.array();
        for (List<Integer> column : field.halo()) {
            Expr address = plus(Objects.requireNonNull(addresses.get(outside(column))), constantPart(level, column));
            Expr stored = all(axes().filter(
                            axis -> !isInside(axis, column) && array.edges().get(axis) == Edge.CONSTANT)
                    .mapToObj(axis ->
                            within(plus(columns.position(axis).index(), column.get(axis)), columns.extent(axis)))
                    .toList());
            Expr value = Words.fromCell(array.type(), loadCell(code, memory, address));
            code.assign(queue.at(column, field.haloPlane()), select(stored, value, array.fill()));
        }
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
        Edge edge = field.array().edges().get(axis);
        int size = shape.patch().get(axis);
        Expr distance = edge == Edge.WRAP
                ? Const.of(step)
                : minus(Boundaries.beside(edge, position.index(), step, columns.extent(axis)), position.index());
        Expr offset = code.let(
                "offset",
                min(max(plus(times(position.lane(), size), distance), ZERO), Const.of(shape.window(axis) - 1)));
        Expr cell = code.let("cell", lowBits(offset, Const.of(log2(size))));
        int kept = published.get(axis).size();
        Expr slot =
                kept == size ? cell : select(less(cell, Const.of(kept / 2)), cell, max(plus(cell, kept - size), ZERO));
        return plus(times(shiftedDown(offset, Const.of(log2(size))), laneStride(axis)), times(slot, slotStride(axis)));
    }

    private int constantPart(int level, List<Integer> column) {
        return level * slotStride(0)
                + axes().filter(axis -> isInside(axis, column))
                        .map(axis -> published.get(axis).indexOf(column.get(axis)) * slotStride(axis))
                        .sum();
    }

    private List<@Nullable Integer> outside(List<Integer> column) {
        List<@Nullable Integer> steps = new ArrayList<>();
        axes().forEach(axis -> steps.add(isInside(axis, column) ? null : column.get(axis)));
        return steps;
    }

    private boolean isInside(int axis, List<Integer> column) {
        return column.get(axis) >= 0 && column.get(axis) < shape.patch().get(axis);
    }

    private int laneStride(int axis) {
        return shape.lanes().stream().skip(axis + 1L).reduce(1, Math::multiplyExact);
    }

    private int slotStride(int axis) {
        return published.stream().skip(axis + 1L).mapToInt(List::size).reduce(shape.threads(), Math::multiplyExact);
    }

    private IntStream axes() {
        return IntStream.range(1, shape.patch().size());
    }
}
