package dev.heddle.runtime.spi.cpu;

import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.KernelDescriptor.Tap;
import java.util.ArrayList;
import java.util.List;

/**
 * A row of an array that taps share, since they differ only in their last subscript.
 *
 * @param outer the subscripts before the last
 * @param least the lowest offset along the row, and at most 0
 * @param most the highest, and at least 0
 */
public record TapLine(int array, List<Subscript> outer, int least, int most) {
    /** The lines of a kernel, numbered in order of first use. */
    public static List<TapLine> of(List<Tap> taps) {
        List<TapLine> lines = new ArrayList<>();
        for (Tap tap : taps) {
            int offset = offset(tap);
            int position = find(lines, tap);
            if (position < 0) {
                position = lines.size();
                lines.add(new TapLine(
                        tap.array(),
                        tap.subscripts().subList(0, tap.subscripts().size() - 1),
                        0,
                        0));
            }
            TapLine line = lines.get(position);
            lines.set(
                    position,
                    new TapLine(line.array, line.outer, Math.min(line.least, offset), Math.max(line.most, offset)));
        }
        return List.copyOf(lines);
    }

    /** The number of the tap's line, or -1. */
    public static int find(List<TapLine> lines, Tap tap) {
        for (int position = 0; position < lines.size(); position++) {
            if (lines.get(position).holds(tap)) {
                return position;
            }
        }
        return -1;
    }

    /** The tap's offset along its line. */
    public static int offset(Tap tap) {
        return tap.subscripts().get(tap.subscripts().size() - 1).offset();
    }

    // A record's own equals would add tens of milliseconds to a program's start.
    private boolean holds(Tap tap) {
        boolean same = tap.array() == array;
        for (int axis = 0; same && axis < outer.size(); axis++) {
            Subscript subscript = tap.subscripts().get(axis);
            same = subscript.index() == outer.get(axis).index()
                    && subscript.offset() == outer.get(axis).offset();
        }
        return same;
    }
}
