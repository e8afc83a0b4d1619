package dev.heddle.processor.passes.split;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.range.Facts;
import dev.heddle.processor.passes.range.Interval;
import dev.heddle.processor.passes.range.Range;
import dev.heddle.processor.passes.transform.ClampedReads;
import dev.heddle.processor.passes.transform.Proofs;
import dev.heddle.runtime.format.Split;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the arrays that a kernel reads only near its first index, so that a process needs only some of their rows. It
 * sees further than the taps do: through loops that stay loops, and through clamps written by hand.
 *
 * @param inside the lengths that the first index was taken to be below
 */
record Bands(Map<Array.Parameter, Reach> reaches, List<Expr.Length> inside) {
    /** Stands for the first index. {@link Facts} follow how far a value is from a length, so it is made to be one. */
    private static final Expr.Length ROW =
            new Expr.Length(new Array.Parameter(-1, "row", Type.INT, List.of(Edge.THROW), Const.of(0)), 0);

    private static final Interval NEAR = new Interval(-Split.MAX_REACH, Split.MAX_REACH);

    /** The subscripts on one axis, minus the first index. The offsets include 0. */
    record Reach(int axis, Interval offsets) {}

    static Bands of(KernelForms forms) {
        List<Expr.Length> inside = clampedLengths(forms);
        Map<Var, List<Interval>> offsetsByTarget = new HashMap<>();
        Facts facts = assuming(forms.general().indices().get(0), inside);
        Proofs.observe(
                forms.simplified(),
                facts,
                read -> offsetsByTarget.put(
                        read.target(),
                        read.subscripts().stream()
                                .map(subscript -> facts.range(subscript).beyond(ROW))
                                .toList()));
        List<Stmt.Read> reads = Walk.all(Stmt.Read.class, forms.simplified().statements());
        Map<Array.Parameter, Reach> reaches = new LinkedHashMap<>();
        for (Array.Parameter array : forms.general().arrays()) {
            List<List<Interval>> offsets = reads.stream()
                    .filter(read -> read.array().equals(array))
                    .map(read -> offsetsByTarget.get(read.target()))
                    .toList();
            IntStream.range(0, offsets.isEmpty() ? 0 : array.rank())
                    .mapToObj(axis -> reach(array, axis, offsets, forms.taps()))
                    .flatMap(Optional::stream)
                    .findFirst()
                    .ifPresent(reach -> reaches.put(array, reach));
        }
        return new Bands(reaches, inside);
    }

    private static Optional<Reach> reach(
            Array.Parameter array, int axis, List<List<Interval>> readOffsets, List<Tap> taps) {
        Interval offsets = readOffsets.stream().map(read -> read.get(axis)).reduce(Interval.of(0), Interval::union);
        for (Tap tap : taps) {
            for (int other = 0; tap.array().equals(array) && other < array.rank(); other++) {
                Tap.Subscript subscript = tap.subscripts().get(other);
                // A schedule fetches a tap by the index as it is passed, which suits the window's axis alone.
                if ((subscript.index() == 0) != (other == axis)) {
                    return Optional.empty();
                } else if (other == axis) {
                    offsets = offsets.union(Interval.of(subscript.offset()));
                }
            }
        }
        return NEAR.contains(offsets) ? Optional.of(new Reach(axis, offsets)) : Optional.empty();
    }

    /** A clamp such as {@code Math.min(y + 1, u.length - 1)} is near the index only while that is in the array. */
    private static List<Expr.Length> clampedLengths(KernelForms forms) {
        Set<Expr> used = Relocation.expressionsOf(forms.guarded());
        return ClampedReads.hopedTaps(forms.guarded(), forms.general().indices()).stream()
                .filter(tap -> tap.subscripts().get(0).index() == 0)
                .map(tap -> new Expr.Length(tap.array(), 0))
                .filter(used::contains)
                .distinct()
                .toList();
    }

    private static Facts assuming(Var index, List<Expr.Length> inside) {
        Facts facts = new Facts();
        facts.restrict(index, new Range(new Interval(0, Split.INDEX_LIMIT - 1), Map.of(ROW, Interval.of(0))));
        inside.forEach(length -> facts.assumeInside(index, 0, length));
        return facts;
    }
}
