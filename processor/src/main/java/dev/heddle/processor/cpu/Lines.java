package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Crossing;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Sides;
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
     * @param crossing of the outer axes
     */
    record Line(Array.Parameter array, Expr start, Crossing crossing) {}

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

    /** Whether no edge changes the values of any line. */
    Expr allUnchanged() {
        return all(parts.values().stream()
                .map(part -> part.crossing().changesNothing())
                .toList());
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
        Crossing crossing = Crossing.NONE;
        for (int axis = 0; axis < key.outer().size(); axis++) {
            Line part = parts.computeIfAbsent(
                    new Axis(key.array(), axis, key.outer().get(axis)), this::along);
            start = plus(start, part.start());
            crossing = crossing.and(part.crossing());
        }
        return new Line(key.array(), code.share(key.array().name() + " row", start), crossing.shared(code));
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
        Sides sides = place.array().edges().get(place.axis());
        Expr extent = parameters.extent(place.array(), place.axis());
        boolean below = sides.lower() != Edge.THROW && Math.min(subscript.offset(), furthest) < 0;
        boolean above = sides.upper() != Edge.THROW && subscript.offset() > 0;
        Expr position = code.share("at", below ? Boundaries.fromBelow(sides.lower(), index, extent) : index);
        position = above ? Boundaries.fromAbove(sides.upper(), position, extent) : position;
        return new Line(
                place.array(),
                code.share("skipped", times(cast(Type.LONG, position), parameters.stride(place.array(), place.axis()))),
                below || above ? Crossing.near(sides, index, extent) : Crossing.NONE);
    }
}
