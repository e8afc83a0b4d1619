package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.Sides;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The least and greatest offsets of the taps that subscript one axis of an array with one index. */
record TapReach(int array, int axis, int index, Sides sides, int least, int most) {
    /** Worked out once for a kernel, since every call goes through them. */
    static TapReach[] of(KernelDescriptor kernel) {
        Map<List<Integer>, TapReach> reaches = new LinkedHashMap<>();
        for (KernelDescriptor.Tap tap : kernel.taps()) {
            for (int axis = 0; axis < tap.subscripts().size(); axis++) {
                Subscript subscript = tap.subscripts().get(axis);
                Sides sides = kernel.arrays().get(tap.array()).edges().get(axis);
                reaches.merge(
                        List.of(tap.array(), axis, subscript.index()),
                        new TapReach(
                                tap.array(), axis, subscript.index(), sides, subscript.offset(), subscript.offset()),
                        TapReach::union);
            }
        }
        return reaches.values().toArray(new TapReach[0]);
    }

    private TapReach union(TapReach other) {
        return new TapReach(array, axis, index, sides, Math.min(least, other.least), Math.max(most, other.most));
    }
}
