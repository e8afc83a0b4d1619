package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Parameters;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds the rows of the arrays that the taps of some {@link Rows} read, after the boundaries of the outer axes. The
 * runtime sees to it that one fold at an edge brings any tap back inside.
 */
final class Lines {
    /**
     * A row of an array.
     *
     * @param start the cell at column 0
     * @param present false beyond a constant edge
     */
    record Line(Array.Parameter array, Expr start, Expr present) {}

    private record Key(Array.Parameter array, List<Tap.Subscript> outer) {}

    private record Axis(Array.Parameter array, int axis, Tap.Subscript subscript) {}

    private final Builder code;
    private final Rows rows;
    private final Parameters parameters;
    private final List<Tap> taps;
    private final Map<Key, Line> lines = new LinkedHashMap<>();
    private final Map<Axis, Line> parts = new LinkedHashMap<>();

    Lines(Builder code, Rows rows, List<Tap> taps) {
        this.code = code;
        this.rows = rows;
        this.parameters = rows.parameters();
        this.taps = taps;
        for (int row = 0; row < rows.count(); row++) {
            for (Tap tap : taps) {
                lines.computeIfAbsent(key(tap, row), this::find);
            }
        }
    }

    Line of(Tap tap, int row) {
        return Objects.requireNonNull(lines.get(key(tap, row)));
    }

    int count() {
        return lines.size();
    }

    Expr allPresent() {
        return all(parts.values().stream().map(Line::present).toList());
    }

    /** The tap's offset along its line. */
    static int column(Tap tap) {
        return tap.subscripts().get(tap.subscripts().size() - 1).offset();
    }

    /** The tap of a later row, as seen from the first. */
    static Tap shifted(Tap tap, int axis, int row) {
        return new Tap(
                tap.array(),
                tap.subscripts().stream()
                        .map(subscript -> subscript.index() == axis
                                ? new Tap.Subscript(axis, subscript.offset() + row)
                                : subscript)
                        .toList());
    }

    private Key key(Tap tap, int row) {
        return new Key(
                tap.array(),
                shifted(tap, rows.axis(), row)
                        .subscripts()
                        .subList(0, tap.array().rank() - 1));
    }

    private Line find(Key key) {
        Expr start = parameters.offset(key.array());
        Expr present = Const.TRUE;
        for (int axis = 0; axis < key.outer().size(); axis++) {
            Line part = parts.computeIfAbsent(
                    new Axis(key.array(), axis, key.outer().get(axis)), this::along);
            start = plus(start, part.start());
            present = and(present, part.present());
        }
        return new Line(key.array(), code.share(key.array().name() + " row", start), code.share("present", present));
    }

    /** What one axis adds to a line. Rows past the box read nothing that the box does not. */
    private Line along(Axis place) {
        Tap.Subscript subscript = place.subscript();
        int furthest = taps.stream()
                .filter(tap -> tap.array().equals(place.array()))
                .map(tap -> tap.subscripts().get(place.axis()))
                .filter(other -> other.index() == subscript.index())
                .mapToInt(Tap.Subscript::offset)
                .max()
                .orElseThrow();
        Expr index = plus(rows.indices(0).get(subscript.index()), subscript.offset());
        if (subscript.offset() > furthest) {
            index = min(index, plus(rows.lastIndex(), furthest));
        }
        index = code.share("at", index);
        Edge edge = place.array().edges().get(place.axis());
        Expr extent = parameters.extent(place.array(), place.axis());
        boolean below = edge != Edge.THROW && Math.min(subscript.offset(), furthest) < 0;
        boolean above = edge != Edge.THROW && subscript.offset() > 0;
        Expr position = code.share("at", below ? Boundaries.fromBelow(edge, index, extent) : index);
        position = above ? Boundaries.fromAbove(edge, position, extent) : position;
        return new Line(
                place.array(),
                code.share("skipped", times(cast(Type.LONG, position), parameters.stride(place.array(), place.axis()))),
                edge == Edge.CONSTANT && (below || above) ? within(index, extent) : Const.TRUE);
    }
}
