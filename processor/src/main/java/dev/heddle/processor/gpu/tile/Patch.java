package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.plus;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The small box of elements that one thread computes together. It may reach out of the index space, but its origin is
 * always a place where its taps can be loaded.
 *
 * @param inside per axis, whether each of its steps along that axis is in the index space
 */
public record Patch(List<Expr> origin, List<Integer> size, List<List<Expr>> inside) {
    /**
     * Places a patch.
     *
     * @param offsets of its first element from the lower corner
     * @param fallback the offsets to use on an axis where those are out of range; the same list if they never are
     * @param skipped the first elements of each row, which are not in the index space either
     */
    public static Patch at(
            Builder code,
            Parameters parameters,
            List<Expr> offsets,
            List<Expr> fallback,
            List<Integer> size,
            Expr skipped) {
        List<Expr> origin = new ArrayList<>();
        List<List<Expr>> inside = new ArrayList<>();
        for (int axis = 0; axis < size.size(); axis++) {
            String name = parameters.indexName(axis);
            Expr offset = offsets.get(axis);
            Expr extent = parameters.get(Kind.EXTENT, axis);
            origin.add(code.let(
                    name, parameters.index(axis, select(less(offset, extent), offset, fallback.get(axis)))));
            List<Expr> flags = new ArrayList<>();
            for (int step = 0; step < size.get(axis); step++) {
                Expr flag = step == 0 && offsets.equals(fallback) ? Const.TRUE : less(plus(offset, step), extent);
                if (axis == size.size() - 1 && !skipped.equals(ZERO)) {
                    flag = and(flag, atLeast(plus(offset, step), skipped));
                }
                flags.add(code.share(name + " inside", flag));
            }
            inside.add(flags);
        }
        return new Patch(origin, size, inside);
    }

    /** The steps from the origin to each element of a patch of this size, in row-major order. */
    public static List<List<Integer>> cells(List<Integer> size) {
        List<List<Integer>> cells = List.of(List.of());
        for (int extent : size) {
            List<List<Integer>> longer = new ArrayList<>();
            for (List<Integer> outer : cells) {
                for (int step = 0; step < extent; step++) {
                    List<Integer> cell = new ArrayList<>(outer);
                    cell.add(step);
                    longer.add(cell);
                }
            }
            cells = longer;
        }
        return cells;
    }

    public List<List<Integer>> cells() {
        return cells(size);
    }

    /**
     * The cell of each element of a patch, in the order of {@link #cells}. Each is a stride from an earlier one, since
     * compilers keep every multiple of a stride in registers.
     */
    public static List<Expr> addresses(Builder code, List<Integer> size, Expr origin, IntFunction<Expr> strides) {
        List<Expr> addresses = List.of(origin);
        for (int axis = 0; axis < size.size(); axis++) {
            Expr stride = code.share("stride", strides.apply(axis));
            List<Expr> longer = new ArrayList<>();
            for (Expr first : addresses) {
                longer.add(first);
                for (int step = 1; step < size.get(axis); step++) {
                    longer.add(code.let("cell", plus(longer.get(longer.size() - 1), stride)));
                }
            }
            addresses = longer;
        }
        return addresses;
    }

    List<List<List<Integer>>> rows() {
        List<List<Integer>> cells = cells();
        return IntStream.range(0, cells.size() / width())
                .mapToObj(row -> cells.subList(row * width(), (row + 1) * width()))
                .toList();
    }

    /** The same patch at another index of the first axis. */
    public Patch inPlane(Expr plane) {
        return new Patch(Offsets.with(origin, 0, plane), size, inside);
    }

    /** The length of its rows. */
    public int width() {
        return size.get(size.size() - 1);
    }

    public List<Expr> indices(List<Integer> cell) {
        return IntStream.range(0, size.size())
                .mapToObj(axis -> plus(origin.get(axis), cell.get(axis)))
                .toList();
    }

    /** Given the steps along all axes, or along the first ones. */
    public Expr contains(List<Integer> cell) {
        Expr contained = Const.TRUE;
        for (int axis = 0; axis < cell.size(); axis++) {
            contained = and(contained, inside.get(axis).get(cell.get(axis)));
        }
        return contained;
    }

    /** The same patch where it is known to be whole. */
    public Patch whole() {
        return new Patch(
                origin,
                size,
                size.stream()
                        .map(cells -> Collections.<Expr>nCopies(cells, Const.TRUE))
                        .toList());
    }

    Expr isWhole() {
        return all(inside.stream()
                .flatMap(flags ->
                        Stream.of(flags.get(0), flags.get(flags.size() - 1)).distinct())
                .toList());
    }
}
