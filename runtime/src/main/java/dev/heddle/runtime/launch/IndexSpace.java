package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ComponentAxis;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Dimension;
import dev.heddle.runtime.format.KernelDescriptor.Index;
import dev.heddle.runtime.format.Slicing;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which elements a call computes, and what shape a new grid for them has. */
final class IndexSpace {
    private static final int UNKNOWN = -1;

    private final Request request;
    private final KernelDescriptor kernel;
    private final Outputs outputs;

    /** The index that each axis of the output follows. */
    private final int[] kept;

    /** The axis that an output has besides those, if any. */
    private final @Nullable ComponentAxis components;

    private final int[] extents;
    private final Box box;

    IndexSpace(Request request, Outputs outputs) {
        this.request = request;
        this.kernel = request.descriptor();
        this.outputs = outputs;
        int rank = kernel.indices().size();
        Box region = request.region();
        if (region != null && region.rank() != rank) {
            throw request.refusal("the kernel has " + rank + " indices, but the region has " + region.rank());
        }
        kept = kernel.keptIndices();
        components = kernel.slicing().map(Slicing::axis).orElse(null);
        kernel.slicing().ifPresent(slicing -> Slices.requireCounts(request, slicing, outputs));
        extents = new int[rank];
        int[] lower = new int[rank];
        int[] upper = new int[rank];
        for (int index = 0; index < rank; index++) {
            int margin = kernel.indices().get(index).margin();
            extents[index] = region == null ? agreedExtent(index) : extentBeside(region, index);
            lower[index] = margin;
            upper[index] = extents[index] - margin;
            if (region != null) {
                lower[index] = margin == 0 ? region.lower(index) : Math.max(margin, region.lower(index));
                upper[index] = margin == 0 ? region.upper(index) : Math.min(upper[index], region.upper(index));
            }
        }
        box = new Box(lower, upper);
        requireCountable();
        for (int result = 0; result < outputs.views().size(); result++) {
            View output = outputs.views().get(result);
            if (output != null && region != null && !fits(output.shape())) {
                throw outside(outputs.name(kernel, result), output.shape());
            }
        }
    }

    Box box() {
        return box;
    }

    /** Whether the output has a cell per value of some indices, as opposed to bins, positions or one total. */
    boolean isIndexed() {
        return kept.length > 0;
    }

    /** The cells of an indexed output that the call writes. */
    Box outputBox() {
        if (kept.length == box.rank() && components == null) {
            return box;
        }
        int[] upper = componentsOnly();
        int[] lower = new int[upper.length];
        for (int axis = 0; axis < kept.length; axis++) {
            lower[inOutput(axis)] = box.lower(kept[axis]);
            upper[inOutput(axis)] = box.upper(kept[axis]);
        }
        return new Box(lower, upper);
    }

    int[] newShape() {
        int[] shape = componentsOnly();
        for (int axis = 0; axis < kept.length; axis++) {
            shape[inOutput(axis)] = extents[kept[axis]];
        }
        if (!fits(shape)) {
            throw outside("the new grid", shape);
        }
        return shape;
    }

    /** The shape of an output, with 0 for each index. */
    private int[] componentsOnly() {
        int[] shape = new int[kept.length + (components == null ? 0 : 1)];
        if (components != null) {
            shape[components.position(kept.length)] = components.count();
        }
        return shape;
    }

    /** The axis of an output that follows one of the kept indices. */
    private int inOutput(int axis) {
        return components == null || components.last() ? axis : axis + 1;
    }

    private int agreedExtent(int position) {
        Index index = kernel.indices().get(position);
        int axis = Arrays.binarySearch(kept, position);
        int extent = axis < 0 ? UNKNOWN : outputExtent(axis);
        if (extent == UNKNOWN) {
            extent = arrayExtent(index);
        }
        if (extent == UNKNOWN) {
            throw request.refusal("no array gives an extent to index " + index.name()
                    + "; call within(Region.of(...)) on the launcher");
        }
        for (int result = 0; axis >= 0 && result < outputs.views().size(); result++) {
            View output = outputs.views().get(result);
            if (output != null && output.extent(inOutput(axis)) != extent) {
                throw disagreement(position, describe(outputs.name(kernel, result), output, inOutput(axis)));
            }
        }
        for (Dimension dimension : index.bare()) {
            if (extent(dimension) != extent) {
                throw disagreement(position, describe(dimension));
            }
        }
        return extent;
    }

    /** The extent that {@code @Interior} is cut from and that a new grid takes, where a region sets the indices. */
    private int extentBeside(Box region, int position) {
        int axis = Arrays.binarySearch(kept, position);
        int ofOutput = axis < 0 ? UNKNOWN : outputExtent(axis);
        int ofArrays = arrayExtent(kernel.indices().get(position));
        if (ofOutput != UNKNOWN && (outputs.states() || ofArrays == UNKNOWN)) {
            return ofOutput;
        }
        return ofArrays != UNKNOWN ? ofArrays : Math.max(0, region.upper(position));
    }

    private int firstOutput() {
        for (int result = 0; result < outputs.views().size(); result++) {
            if (outputs.views().get(result) != null) {
                return result;
            }
        }
        return UNKNOWN;
    }

    private View output(int result) {
        return Objects.requireNonNull(outputs.views().get(result));
    }

    private int outputExtent(int axis) {
        int first = firstOutput();
        return first == UNKNOWN ? UNKNOWN : output(first).extent(inOutput(axis));
    }

    private int arrayExtent(Index index) {
        if (!index.bare().isEmpty()) {
            return extent(index.bare().get(0));
        }
        return index.offset().isPresent() ? extent(index.offset().get()) : UNKNOWN;
    }

    private int extent(Dimension dimension) {
        return request.arrays().get(dimension.array()).extent(dimension.axis());
    }

    private boolean fits(int[] shape) {
        boolean inside = true;
        for (int axis = 0; axis < kept.length; axis++) {
            if (box.extent(kept[axis]) == 0) {
                return true;
            }
            inside &= box.lower(kept[axis]) >= 0 && box.upper(kept[axis]) <= shape[inOutput(axis)];
        }
        return inside;
    }

    private void requireCountable() {
        double elements = 1;
        for (int index = 0; index < box.rank(); index++) {
            elements *= box.extent(index);
        }
        if (elements >= 0x1p62) {
            throw request.refusal("the index space " + box + " is too large; the limit is 2^62 elements");
        }
    }

    private IllegalArgumentException outside(String name, int[] shape) {
        return request.refusal(
                "the region " + request.region() + " reaches outside " + name + " of shape " + Arrays.toString(shape));
    }

    private IllegalArgumentException disagreement(int position, String second) {
        Index index = kernel.indices().get(position);
        int axis = Arrays.binarySearch(kept, position);
        int output = firstOutput();
        String first = axis >= 0 && output != UNKNOWN
                ? describe(outputs.name(kernel, output), output(output), inOutput(axis))
                : describe(index.bare().get(0));
        return request.refusal("index " + index.name() + " has two extents: " + first + ", but " + second
                + ". Pass grids that agree, or choose the indices with within(region)");
    }

    private String describe(Dimension dimension) {
        return describe(
                kernel.arrays().get(dimension.array()).name(),
                request.arrays().get(dimension.array()),
                dimension.axis());
    }

    private static String describe(String name, View view, int axis) {
        return view.extent(axis) + " from axis " + axis + " of " + name + " " + Arrays.toString(view.shape());
    }
}
