package dev.heddle.processor.passes.split;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.format.Footprint.Term;
import dev.heddle.runtime.format.Split;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the arrays whose subscripts on some axis move with an index, so that a process needs only some of their
 * rows. It goes by the form of the subscripts. Which rows those are, and whether they are few, shows only in a call.
 */
final class Bands {
    /**
     * The axis of an array along which it is cut.
     *
     * @param isNear whether its window starts at the common origin, which needs subscripts near the index
     */
    record Band(int axis, boolean isNear) {}

    /**
     * What a term has to do with the index.
     *
     * @param moves whether it rises or falls with it
     * @param above with {@code below}, whether it cannot fall further and further behind the index, or run ahead of it
     */
    private record Relation(boolean moves, boolean above, boolean below) {
        static final Relation NONE = new Relation(false, false, false);
        static final Relation FAR = new Relation(true, false, false);
        static final Relation NEAR = new Relation(true, true, true);
    }

    private final Footprint footprint;
    private final int index;
    private final List<Relation> relations = new ArrayList<>();

    private Bands(Footprint footprint, int index) {
        this.footprint = footprint;
        this.index = index;
        footprint.terms().forEach(term -> relations.add(relation(term)));
    }

    /** Leaves out the axes that the cuts of earlier indices have taken. */
    static Map<Array.Parameter, Band> of(
            KernelForms forms, Footprint footprint, List<Array.Parameter> states, int index, List<Split.Cut> earlier) {
        Bands terms = new Bands(footprint, index);
        Map<Array.Parameter, Band> bands = new LinkedHashMap<>();
        for (Array.Parameter array : forms.general().arrays()) {
            List<Footprint.Read> reads = footprint.reads().stream()
                    .filter(read -> read.array() == array.position())
                    .toList();
            List<Tap> taps = forms.taps().stream()
                    .filter(tap -> tap.array().equals(array))
                    .toList();
            IntStream.range(0, reads.isEmpty() || array.isRest() ? 0 : array.rank())
                    .filter(axis -> earlier.stream()
                            .flatMap(cut -> cut.band(array.position()).stream())
                            .noneMatch(taken -> taken.axis() == axis))
                    .mapToObj(axis -> terms.band(axis, reads, taps, states.contains(array)))
                    .flatMap(Optional::stream)
                    .reduce((first, later) -> later.isNear && !first.isNear ? later : first)
                    .ifPresent(band -> bands.put(array, band));
        }
        return bands;
    }

    private Optional<Band> band(int axis, List<Footprint.Read> reads, List<Tap> taps, boolean isState) {
        for (Tap tap : taps) {
            for (int other = 0; other < tap.subscripts().size(); other++) {
                // A schedule fetches a tap by the index as it is passed, which suits the window's axis alone.
                if ((tap.subscripts().get(other).index() == index) != (other == axis)) {
                    return Optional.empty();
                }
            }
        }
        List<Relation> subscripts = reads.stream()
                .map(read -> relations.get(read.subscripts().get(axis)))
                .toList();
        // A call in which one array is not near after all gathers all that share the origin. So only those
        // share it that are sure to be near, or that must: for their taps, or to be stepped in a deep halo.
        boolean near = (taps.isEmpty() && !isState)
                ? reads.stream()
                        .allMatch(read -> footprint.isIndex(read.subscripts().get(axis), index))
                : subscripts.stream().allMatch(Relation.NEAR::equals);
        return near || (taps.isEmpty() && subscripts.stream().allMatch(Relation::moves))
                ? Optional.of(new Band(axis, near))
                : Optional.empty();
    }

    private Relation relation(Term term) {
        if (term.op().isLeaf()) {
            return term.op() == Footprint.Op.INDEX && term.left() == index ? Relation.NEAR : Relation.NONE;
        }
        Relation left = relations.get(term.left());
        Relation right = relations.get(term.right());
        boolean moves = left.moves || right.moves;
        return switch (term.op()) {
            case ADD -> !right.moves ? left : !left.moves ? right : Relation.FAR;
            case SUBTRACT -> !right.moves ? left : Relation.FAR;
            // A clamp at an array's end is near the index while that is in the array.
            case MIN, MAX -> new Relation(moves, left.above || right.above, left.below || right.below);
            case AT_MOST -> new Relation(left.moves || right.below, left.above, left.below || right.below);
            case AT_LEAST -> new Relation(left.moves || right.above, left.above || right.above, left.below);
            case EITHER -> new Relation(moves, left.above && right.above, left.below && right.below);
            case WHEN -> left.moves ? left : right;
            case INVARIANT -> right;
            case REMAINDER, AND -> Relation.NONE;
            default -> moves ? Relation.FAR : Relation.NONE;
        };
    }
}
