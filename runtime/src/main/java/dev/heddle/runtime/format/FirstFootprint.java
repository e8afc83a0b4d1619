package dev.heddle.runtime.format;

import dev.heddle.runtime.format.Footprint.Op;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.format.KernelDescriptor.Array;
import dev.heddle.runtime.format.KernelDescriptor.Dimension;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.KernelDescriptor.Tap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Makes the footprint of a kernel of format 1, whose descriptor has taps, and a fixed reach for each band. */
final class FirstFootprint {
    /** Its bands hold for a first index from 0 to below this. */
    private static final int INDEX_LIMIT = Integer.MAX_VALUE - 4096;

    private final Footprint.Builder footprint = new Footprint.Builder();

    /** The bands hold only while the first index is within these too, since the body clamps it to them. */
    private final List<Dimension> inside;

    private FirstFootprint(List<Dimension> inside) {
        this.inside = inside;
    }

    static Footprint of(List<Array> arrays, List<Tap> taps, List<Line> bands, List<Dimension> inside) {
        FirstFootprint first = new FirstFootprint(inside);
        taps.forEach(tap -> first.footprint.add(tap, Optional.empty()));
        for (int position = 0; position < arrays.size(); position++) {
            int array = position;
            first.addOtherReads(
                    array,
                    arrays.get(array),
                    taps.stream().filter(tap -> tap.array() == array).findFirst(),
                    bands.stream()
                            .filter(band -> band.integer("array") == array)
                            .findFirst());
        }
        return first.footprint.build();
    }

    /** The band of an array with nothing but taps may be wider than they are, for reads whose values are not used. */
    private void addOtherReads(int position, Array array, Optional<Tap> tap, Optional<Line> band) {
        boolean anywhere = array.access() == Access.ANYWHERE;
        List<Integer> subscripts = new ArrayList<>(
                anywhere || tap.isEmpty()
                        ? Collections.nCopies(array.rank(), footprint.any())
                        : tap.get().subscripts().stream()
                                .map(footprint::subscript)
                                .toList());
        band.ifPresent(line -> {
            int near = footprint.term(
                    Op.AT_MOST,
                    footprint.term(Op.AT_LEAST, footprint.any(), shifted(-line.integer("before"))),
                    shifted(line.integer("after")));
            subscripts.set(line.integer("axis"), anywhere ? whileBandsHold(near) : near);
        });
        if (anywhere || band.isPresent()) {
            footprint.add(new Footprint.Read(position, List.copyOf(subscripts), Optional.empty()));
        }
    }

    private int whileBandsHold(int near) {
        int end = footprint.constant(INDEX_LIMIT);
        for (Dimension clamped : inside) {
            end = footprint.term(Op.MIN, end, footprint.term(Op.LENGTH, clamped.array(), clamped.axis()));
        }
        int outside = footprint.term(
                Op.EITHER,
                footprint.term(Op.AT_MOST, shifted(0), footprint.constant(-1)),
                footprint.term(Op.AT_LEAST, shifted(0), end));
        return footprint.term(Op.EITHER, near, footprint.term(Op.WHEN, footprint.any(), outside));
    }

    private int shifted(int offset) {
        return footprint.subscript(new Subscript(0, offset));
    }
}
