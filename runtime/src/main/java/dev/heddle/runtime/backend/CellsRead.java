package dev.heddle.runtime.backend;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.format.Footprint.Read;
import dev.heddle.runtime.format.Footprint.Term;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.format.Split;
import java.util.List;
import java.util.OptionalInt;

/**
 * Which cells of its arrays a launch can read: its kernel's {@link Footprint}, evaluated for its index space and arguments.
 * An answer may have more cells than are read, and has all of an axis where nothing is known.
 */
public final class CellsRead {
    private final KernelDescriptor kernel;
    private final List<View> arrays;
    private final long[] scalars;
    private final Box space;
    private final List<Term> terms;
    private final int steps;
    private final Span[] values;

    /** Takes how many steps the launch makes, or 1. */
    public CellsRead(Launch launch, int steps) {
        this(launch.descriptor(), launch.arrays(), launch.scalars(), launch.space(), steps);
    }

    /** For any box of elements that is not empty. */
    public CellsRead(KernelDescriptor kernel, List<View> arrays, long[] scalars, Box space, int steps) {
        this.kernel = kernel;
        this.arrays = arrays;
        this.scalars = scalars;
        this.space = space;
        this.steps = steps;
        terms = kernel.footprint().terms();
        values = new Span[terms.size()];
        for (int position = 0; position < values.length; position++) {
            Term term = terms.get(position);
            values[position] = switch (term.op()) {
                case ANY -> Span.INTS;
                case CONSTANT -> Span.of(term.left());
                case REAL_CONSTANT ->
                    RealArithmetic.of(
                            Double.longBitsToDouble((long) term.left() << 32 | Integer.toUnsignedLong(term.right())));
                case INDEX -> index(term.left());
                case SCALAR -> scalar(term.left());
                case LENGTH -> length(term.left(), term.right());
                default -> SpanArithmetic.values(term.op(), values[term.left()], values[term.right()]);
            };
        }
    }

    /** Of all reads of an array along one axis, before its boundary applies. In a window they count from its origin. */
    public Span subscripts(int array, int axis) {
        long origin = 0;
        for (Split.Cut cut : kernel.split().cuts()) {
            for (Split.Band band : cut.bands()) {
                if (band.array() == array && band.axis() == axis) {
                    origin = hidden(band.isNear() ? cut.origin() : band.origin());
                }
            }
        }
        return union(values, array, axis).minus(Span.of(origin));
    }

    /** The same minus an index of the element that reads. */
    public Span offsets(int array, int axis, int index) {
        return union(offsetsOfTerms(index), array, axis);
    }

    /** The same for one read. */
    public Span offsets(Read read, int axis, int index) {
        return offsetsOfTerms(index)[read.subscripts().get(axis)];
    }

    /**
     * Whether the offsets of an array's reads hold for every lane of a vector, also for those that a condition has masked
     * out. They do not if a condition on an index has ruled a read out, or has bounded another value.
     */
    public boolean isTight(int array) {
        boolean[] varies = new boolean[terms.size()];
        for (int position = 0; position < varies.length; position++) {
            Term term = terms.get(position);
            if ((term.op() == Footprint.Op.AT_MOST || term.op() == Footprint.Op.AT_LEAST) && varies[term.right()]) {
                return false;
            }
            varies[position] = term.op().isLeaf()
                    ? term.op() == Footprint.Op.INDEX
                    : varies[term.left()] || (term.op() != Footprint.Op.WHEN && varies[term.right()]);
        }
        return kernel.footprint().reads().stream()
                .filter(read -> read.array() == array)
                .flatMap(read -> read.subscripts().stream())
                .noneMatch(term -> values[term].isEmpty());
    }

    private Span[] offsetsOfTerms(int index) {
        Span indices = index(index);
        Span[] offsets = new Span[values.length];
        for (int position = 0; position < offsets.length; position++) {
            Term term = terms.get(position);
            Span implied = values[position].minus(indices);
            if (term.op().isLeaf()) {
                offsets[position] = term.op() == Footprint.Op.INDEX && term.left() == index ? Span.of(0) : implied;
            } else {
                int left = term.left();
                int right = term.right();
                offsets[position] = SpanArithmetic.offsets(
                                term.op(), values[left], offsets[left], values[right], offsets[right], implied)
                        .within(implied);
            }
        }
        return offsets;
    }

    /** Whether one of the footprint's reads can come to any of some cells. */
    public boolean meets(Read read, View cells) {
        View array = arrays.get(read.array());
        return !liesBeside(read, array, cells) && meets(read, array, 0, cells);
    }

    /** Settles without a new view what most calls ask: a read within its array, of cells all before or after the others. */
    private boolean liesBeside(Read read, View array, View cells) {
        long first = array.offset();
        long last = first;
        for (int axis = 0; axis < array.rank(); axis++) {
            Span subscripts = values[read.subscripts().get(axis)];
            if (!subscripts.isWithin(0, array.extent(axis) - 1)) {
                return false;
            }
            first += subscripts.min() * array.stride(axis);
            last += subscripts.max() * array.stride(axis);
        }
        return last < cells.offset() || first > cells.lastCell();
    }

    /** Takes the array cut down to what is read on the axes before this one. */
    private boolean meets(Read read, View array, int axis, View cells) {
        if (!Overlap.isPossible(array, cells)) {
            return false;
        } else if (axis == array.rank()) {
            return Overlap.between(array, cells);
        }
        Span subscripts = values[read.subscripts().get(axis)];
        int extent = array.extent(axis);
        if (meets(read, array, axis, subscripts.within(0, extent - 1), cells)) {
            return true;
        } else if (subscripts.isWithin(0, extent - 1)) {
            return false;
        }
        Sides sides = kernel.arrays().get(read.array()).edges().get(axis);
        return meets(read, array, axis, folded(sides.lower(), subscripts.within(Integer.MIN_VALUE, -1), extent), cells)
                || meets(
                        read,
                        array,
                        axis,
                        folded(sides.upper(), subscripts.within(extent, Integer.MAX_VALUE), extent),
                        cells);
    }

    private boolean meets(Read read, View array, int axis, Span positions, View cells) {
        return !positions.isEmpty()
                && meets(
                        read,
                        array.slice(axis, (int) positions.min(), (int) positions.max() + 1, (int)
                                Math.max(1, positions.step())),
                        axis + 1,
                        cells);
    }

    /** The positions on an axis that is not empty to which its boundary takes some subscripts, or that they name. */
    public static Span positions(Sides sides, Span subscripts, int extent) {
        return subscripts
                .within(0, extent - 1)
                .union(folded(sides.lower(), subscripts.within(Integer.MIN_VALUE, -1), extent))
                .union(folded(sides.upper(), subscripts.within(extent, Integer.MAX_VALUE), extent));
    }

    /** Takes subscripts that are all beyond one end. */
    private static Span folded(Edge edge, Span beyond, int extent) {
        if (beyond.isEmpty()) {
            return beyond;
        }
        boolean before = beyond.min() < 0;
        Span positions =
                switch (edge) {
                    case THROW, CONSTANT -> Span.EMPTY;
                    case CLAMP -> Span.of(before ? 0 : extent - 1);
                    case WRAP -> beyond.minus(Span.of(Math.floorDiv(beyond.min(), extent) * extent));
                    case REFLECT, REFLECT_ODD ->
                        Span.of(before ? -1 : 2L * extent - 1).minus(beyond);
                    case MIRROR -> Span.of(before ? 0 : 2L * extent - 2).minus(beyond);
                };
        return positions.isWithin(0, extent - 1) ? positions : Span.between(0, extent - 1);
    }

    private Span union(Span[] ofTerms, int array, int axis) {
        Span union = Span.EMPTY;
        for (Read read : kernel.footprint().reads()) {
            if (read.array() == array) {
                union = union.union(ofTerms[read.subscripts().get(axis)]);
            }
        }
        return union;
    }

    /** As the body sees it, also in a launch on {@linkplain Split windows}. */
    private Span index(int index) {
        Span passed = Span.between(space.lower(index), space.upper(index) - 1L);
        Split.Cut cut = kernel.split().along(index).orElse(null);
        if (cut == null || cut.pinned() || cut.origin().isEmpty()) {
            return passed;
        }
        long period = hidden(cut.period());
        return period > 0 ? Span.between(0, period - 1) : passed.plus(Span.of(hidden(cut.origin())));
    }

    private Span scalar(int scalar) {
        long first = scalars[scalar];
        KernelDescriptor.Scalar declared = kernel.scalars().get(scalar);
        return switch (declared.type()) {
            case FLOAT -> RealArithmetic.of(Float.intBitsToFloat((int) first));
            case DOUBLE -> RealArithmetic.of(Double.longBitsToDouble(first));
            default -> declared.step() ? SpanArithmetic.asInts(Span.between(first, first + steps - 1)) : Span.of(first);
        };
    }

    private Span length(int array, int axis) {
        long length = arrays.get(array).extent(axis);
        for (Split.Cut cut : kernel.split().cuts()) {
            for (Split.Band band : cut.bands()) {
                length += band.array() == array && band.axis() == axis ? hidden(band.hiddenRows()) : 0;
            }
        }
        return Span.of(length);
    }

    private long hidden(OptionalInt scalar) {
        return scalar.isPresent() ? scalars[scalar.getAsInt()] : 0;
    }
}
