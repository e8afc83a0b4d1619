package dev.heddle.runtime.format;

import dev.heddle.annotations.Edge;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * All that the runtime knows of a kernel besides its code. Parameters, results and taps are named by position.
 *
 * @param name as users know it, such as {@code Heat.diffuse}
 * @param signature a fingerprint that the launcher also holds, so that the two cannot drift apart
 * @param scalars the primitives among its parameters, and then the hidden ones of its {@link Split}
 * @param results the components of the output; a histogram's bin and a scatter's position are not among them
 * @param slicing of a kernel with {@code @Components}
 * @param sites the places that can fail, by the number that a device reports
 */
public record KernelDescriptor(
        String name,
        String signature,
        Kind kind,
        Order order,
        List<Index> indices,
        List<Array> arrays,
        List<Scalar> scalars,
        List<Result> results,
        Optional<Slicing> slicing,
        Placing placing,
        List<Tap> taps,
        Footprint footprint,
        List<FailureSite> sites,
        Split split,
        List<Source> sources,
        List<CpuForm> cpuForms,
        CpuModule cpu,
        GpuModule gpu) {

    /** The indices that the axes of the output follow: none for bins, positions or one total. */
    public int[] keptIndices() {
        int[] kept = new int[indices.size()];
        int count = 0;
        for (int index = 0; index < kept.length; index++) {
            boolean keeps =
                    switch (kind) {
                        case STENCIL, FORWARD_SWEEP, REVERSE_SWEEP, INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> true;
                        case REDUCE -> !indices.get(index).folded();
                        case HISTOGRAM, SCATTER, FILTER -> false;
                    };
            if (keeps) {
                kept[count++] = index;
            }
        }
        return count == kept.length ? kept : Arrays.copyOf(kept, count);
    }

    /** The index that a sweep runs along, or -1 for any other kernel. */
    public int sweptIndex() {
        for (int index = 0; kind.isSweep() && index < indices.size(); index++) {
            if (indices.get(index).folded()) {
                return index;
            }
        }
        return -1;
    }

    /** The axes of an output. */
    public int outputRank() {
        return Math.max(1, Math.max(keptIndices().length, placing.coordinates().size()))
                + (slicing.isPresent() ? 1 : 0);
    }

    /** What an array is, if it is one of the hidden ones. */
    public Optional<Slicing.Slice> slice(int array) {
        return slicing.map(Slicing::slices)
                .filter(slices -> array >= arrays.size() - slices.size())
                .map(slices -> slices.get(array - arrays.size() + slices.size()));
    }

    public boolean isRest(int array) {
        return slice(array).filter(Slicing.Slice::isRest).isPresent();
    }

    /** The state with components, if it is also read other than through its slices, or else -1. */
    public int stateReadWhole() {
        int state = slicing.isEmpty() ? -1 : slicing.get().state().orElse(-1);
        return state >= 0 && arrays.get(state).access() != Access.NONE ? state : -1;
    }

    /** The outputs as the launcher sees them. With {@code @Components} there is one, and its state is the whole array. */
    public List<Result> outputs() {
        return slicing.isEmpty()
                ? results
                : List.of(new Result("out", results.get(0).type(), slicing.get().state(), 0, OptionalInt.empty()));
    }

    /** The result that replaces an array in the next step, or -1 if the array is no state. */
    public int resultFor(int array) {
        for (int result = 0; result < results.size(); result++) {
            if (results.get(result).state().orElse(-1) == array) {
                return result;
            }
        }
        return -1;
    }

    /** Writes the bits that the scalar arguments have after so many steps. */
    public void advance(long[] initial, int steps, long[] advanced) {
        for (int scalar = 0; scalar < initial.length; scalar++) {
            advanced[scalar] = scalars.get(scalar).step() ? (int) (initial[scalar] + steps) : initial[scalar];
        }
    }

    /** What becomes of the kernel's elements. */
    public enum Kind {
        STENCIL,
        FORWARD_SWEEP,
        REVERSE_SWEEP,
        REDUCE,
        INCLUSIVE_SCAN,
        EXCLUSIVE_SCAN,
        HISTOGRAM,
        SCATTER,
        /** Its one result is a byte that says whether the index passed. */
        FILTER;

        /** Whether each element chooses its own cell of the output. */
        public boolean placesElements() {
            return this == HISTOGRAM || this == SCATTER;
        }

        public boolean isSweep() {
            return this == FORWARD_SWEEP || this == REVERSE_SWEEP;
        }

        /** Whether each element is the cell of the output at its indices. */
        public boolean isStencilOrSweep() {
            return this == STENCIL || isSweep();
        }

        public boolean isScan() {
            return this == INCLUSIVE_SCAN || this == EXCLUSIVE_SCAN;
        }
    }

    /** How freely the elements may be combined. */
    public enum Order {
        /** By the promised tree only, or in a scatter one after another. */
        FIXED,
        /** In any order: the operator is exact, or built in and under {@code @FastMath}. */
        ANY
    }

    /** One axis of one array parameter. */
    public record Dimension(int array, int axis) {}

    /**
     * An index, and where its extent comes from.
     *
     * @param margin the cells that {@code @Interior} leaves out at each end
     * @param folded whether a reduction, scan or sweep runs along it
     * @param bare the dimensions whose every subscript is this index alone
     * @param offset the first dimension with a subscript of this index, alone or plus or minus something
     */
    public record Index(String name, int margin, boolean folded, List<Dimension> bare, Optional<Dimension> offset) {}

    /** How a body reads an array. */
    public enum Access {
        /** Not at all, or only for its shape. */
        NONE,
        /** Only at the element's own cell: every subscript is the index of its axis. */
        OWN_CELL,
        /** Only through taps. */
        TAPS,
        /** At computed subscripts too, which its {@link Footprint} may bound. */
        ANYWHERE
    }

    /**
     * An array of primitives, with its boundary on each axis and the way that the body reads it.
     *
     * @param name that of a parameter, or such as {@code q.h} for one primitive of an array of records
     */
    public record Array(String name, ElementType type, List<Sides> edges, long fill, Access access) {
        public int rank() {
            return edges.size();
        }

        /** The name of the parameter that it is, or is a part of. */
        public String parameter() {
            int dot = name.indexOf('.');
            return dot < 0 ? name : name.substring(0, dot);
        }

        public boolean has(Edge edge) {
            return edges.stream().anyMatch(sides -> sides.include(edge));
        }
    }

    /**
     * A primitive argument.
     *
     * @param step whether {@code Steps} adds one to it with each step
     * @param carried whether it is a component of what the first element of each of a sweep's lines gets
     */
    public record Scalar(String name, ElementType type, boolean step, boolean carried) {}

    /**
     * One component of the output.
     *
     * @param state the array that it replaces in the next step
     * @param identity of the operator, or zero where there is none
     * @param tap the tap that the body does nothing but return for it, so that a schedule can use that in its place
     */
    public record Result(String name, ElementType type, OptionalInt state, long identity, OptionalInt tap) {}

    /**
     * What a scatter with an operator or with several coordinates has besides its results. Its code lists the elements,
     * and then merges them into the outputs.
     *
     * @param coordinates one for each axis of the output
     * @param merges whether it has an operator, and so reads the cells that it writes
     */
    public record Placing(List<Result> coordinates, boolean merges) {
        /** Of any other kernel. */
        public static final Placing NONE = new Placing(List.of(), false);

        public boolean isListed() {
            return !coordinates.isEmpty();
        }
    }

    /** A read at constant offsets from the element. Its last subscript, and no other, follows the last index. */
    public record Tap(int array, List<Subscript> subscripts) {}

    /** An index plus a constant. */
    public record Subscript(int index, int offset) {}

    /**
     * A source file that went into the kernel.
     *
     * @param name as {@link Format#stamp} takes it
     * @param hashes those that its stamp must list: one for each member that the kernel uses, or in format 1 the file's
     */
    public record Source(String name, List<String> hashes) {}
}
