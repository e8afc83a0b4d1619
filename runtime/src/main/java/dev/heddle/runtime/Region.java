package dev.heddle.runtime;

import dev.heddle.runtime.host.ArrayType;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A box of indices for a launcher's {@code within}: from a lower corner up to, and not including, an upper one. */
public final class Region {
    private final int[] lower;
    private final int[] upper;

    private Region(int[] lower, int[] upper) {
        this.lower = lower;
        this.upper = upper;
        if (lower.length != upper.length || lower.length < 1 || lower.length > ArrayType.MAX_RANK) {
            throw new IllegalArgumentException(
                    this + " needs corners with the same number of indices, 1 to " + ArrayType.MAX_RANK);
        }
        for (int axis = 0; axis < lower.length; axis++) {
            long extent = (long) upper[axis] - lower[axis];
            if (extent < 0 || extent > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(this + " has extent " + extent + " on axis " + axis
                        + "; an extent is 0 to " + Integer.MAX_VALUE);
            }
        }
    }

    /** The indices from zero up to these extents, slowest axis first. */
    public static Region of(int... extents) {
        return between(new int[Objects.requireNonNull(extents, "extents is null").length], extents);
    }

    /** The indices from {@code lower} up to, and not including, {@code upper}. */
    public static Region between(int[] lower, int[] upper) {
        return new Region(
                Objects.requireNonNull(lower, "lower is null").clone(),
                Objects.requireNonNull(upper, "upper is null").clone());
    }

    /** The first index on each axis. */
    public int[] lower() {
        return lower.clone();
    }

    /** One past the last index on each axis. */
    public int[] upper() {
        return upper.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Region region
                && Arrays.equals(lower, region.lower)
                && Arrays.equals(upper, region.upper);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(lower) + Arrays.hashCode(upper);
    }

    @Override
    public String toString() {
        return "Region " + Arrays.toString(lower) + " to " + Arrays.toString(upper);
    }
}
