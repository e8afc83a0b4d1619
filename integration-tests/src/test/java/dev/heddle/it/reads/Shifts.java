package dev.heddle.it.reads;

import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Inputs;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** The stencils of {@link Offsets} that take a state and two numbers, each with what plain Java makes of it. */
enum Shifts {
    WRAPPED(OffsetsKernels::wrappedInto, OffsetsKernels::wrappedSteps),
    CLAMPED(OffsetsKernels::clampedInto, OffsetsKernels::clampedSteps),
    MIRRORED(OffsetsKernels::mirroredInto, OffsetsKernels::mirroredSteps),
    PADDED(OffsetsKernels::paddedInto, OffsetsKernels::paddedSteps),
    DRIFTING(OffsetsKernels::driftingInto, OffsetsKernels::driftingSteps),
    WINDOW(OffsetsKernels::windowInto, OffsetsKernels::windowSteps);

    private static final List<int[]> NEAR =
            List.of(new int[] {0, 0}, new int[] {1, -1}, new int[] {-3, 2}, new int[] {2, 3});

    /** Beyond the grids, and with sums that overflow for some elements or steps. */
    private static final List<int[]> FAR = List.of(
            new int[] {-70, 45},
            new int[] {1_000_003, -5000},
            new int[] {Integer.MAX_VALUE - 5, 1},
            new int[] {1, Integer.MAX_VALUE - 2},
            new int[] {Integer.MIN_VALUE, Integer.MIN_VALUE + 3});

    @SuppressWarnings("ImmutableEnumChecker") // A method reference.
    private final Into into;

    @SuppressWarnings("ImmutableEnumChecker") // A method reference.
    private final Steps steps;

    private interface Into {
        void run(OffsetsKernels kernels, Grid<int[][]> out, Grid<int[][]> u, int a, int b);
    }

    private interface Steps {
        void run(OffsetsKernels kernels, int steps, Grid<int[][]> u, int a, int b);
    }

    Shifts(Into into, Steps steps) {
        this.into = into;
        this.steps = steps;
    }

    List<int[]> near() {
        return NEAR;
    }

    /** For the window these are radii, and its loops would be too long. */
    List<int[]> far() {
        return this == WINDOW ? List.of(new int[] {-2, 1}, new int[] {40, 0}) : FAR;
    }

    void checkInPlace(Device device, int[] shape, Region region, int[] arguments) {
        int[][] cells = new Inputs().ints(shape[0], shape[1]);
        try (Grid<int[][]> u = device.copyOf(cells)) {
            into.run(OffsetsKernels.on(device).within(region), u, u, arguments[0], arguments[1]);
            Cells.assertHolds(u, next(cells, region, arguments[0], arguments[1]), describe(region, arguments));
        }
    }

    void checkSteps(Device device, int[] shape, Region region, int count, int[] arguments) {
        int[][] expected = new Inputs().ints(shape[0], shape[1]);
        try (Grid<int[][]> u = device.copyOf(expected)) {
            steps.run(OffsetsKernels.on(device).within(region), count, u, arguments[0], arguments[1]);
            for (int step = 0; step < count; step++) {
                expected = next(expected, region, arguments[0], arguments[1] + (this == DRIFTING ? step : 0));
            }
            Cells.assertHolds(u, expected, count + " steps of " + describe(region, arguments));
        }
    }

    /** A copy of an array in which a region has new cells. */
    static int[][] with(int[][] old, Region region, IntBinaryOperator cell) {
        int[][] next = Arrays.stream(old).map(int[]::clone).toArray(int[][]::new);
        Cells.forEach(region.lower(), region.upper(), at -> next[at[0]][at[1]] = cell.applyAsInt(at[0], at[1]));
        return next;
    }

    static int at(int[][] u, String edges, int y, int x) {
        return (int) Boundaries.read(u, edges, 9, y, x);
    }

    private int[][] next(int[][] u, Region region, int a, int b) {
        return with(u, region, (y, x) -> switch (this) {
            case WRAPPED -> 3 * u[y][x] + at(u, "WRAP WRAP", y + a, x + b) + y;
            case CLAMPED -> 3 * at(u, "CLAMP MIRROR", y + a, x + b) + u.length;
            case MIRRORED -> 3 * at(u, "MIRROR REFLECT", y - a, x) + at(u, "MIRROR REFLECT", y + 1, x - b);
            case PADDED -> 3 * at(u, "CONSTANT CONSTANT", y + a, x + b) + u[y][x];
            case DRIFTING -> 3 * at(u, "REFLECT CLAMP", y + b, x + a) + at(u, "REFLECT CLAMP", y, x - b % 3);
            case WINDOW -> Offsets.window(u, a, b, y, x);
        });
    }

    private String describe(Region region, int[] arguments) {
        return this + " " + Arrays.toString(arguments) + " in " + region;
    }
}
