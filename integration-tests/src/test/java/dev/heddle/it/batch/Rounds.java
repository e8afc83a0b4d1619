package dev.heddle.it.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Calls on a few short grids, each made on plain arrays as well. Any that is lost, repeated or out of order shows. */
@SuppressWarnings("try") // A batch need only be open.
final class Rounds {
    static final int GRIDS = 4;
    private static final int LENGTH = 8;

    private final RoundsKernels kernels;
    private final List<int[]> arrays = new ArrayList<>();
    private final List<Grid<int[]>> grids = new ArrayList<>();

    Rounds(Device device) {
        this.kernels = RoundsKernels.on(device);
        for (int grid = 0; grid < GRIDS; grid++) {
            arrays.add(new Random(grid).ints(LENGTH).toArray());
            grids.add(device.copyOf(arrays.get(grid)));
        }
    }

    /** For the profiler. */
    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            Rounds rounds = new Rounds(device);
            try (Batch batch = device.batch()) {
                IntStream.range(0, 1000).forEach(rounds::step);
            }
            rounds.assertSame("profiled");
        }
    }

    @Stencil
    static int stir(int[] own, int[] other, int divisor, @Index int i) {
        return 3 * own[i] + other[i] / divisor + 1;
    }

    @Stencil
    static int turn(@State int[] own, @Step int salt, @Index int i) {
        return Integer.rotateLeft(own[i], 7) ^ salt;
    }

    @Stencil
    static int countDown(int[] left, @Index int i) {
        return left[i] - 1 + 1 / left[i] * left[i] / 2;
    }

    @Reduce(Op.SUM)
    static int total(int[] v, @Index int i) {
        return v[i];
    }

    Grid<int[]> grid(int grid) {
        return grids.get(grid);
    }

    /** Four launches, of which one changes with the time. */
    void step(int time) {
        mix(0, 1, 2);
        mix(1, 2, 3);
        salt(2, time);
        mix(2, 0, 5);
    }

    void mix(int target, int source, int divisor) {
        kernels.stirInto(grid(target), grid(target), grid(source), divisor);
        Arrays.setAll(arrays.get(target), i -> stir(arrays.get(target), arrays.get(source), divisor, i));
    }

    void salt(int target, int salt) {
        kernels.turnInto(grid(target), grid(target), salt);
        Arrays.setAll(arrays.get(target), i -> turn(arrays.get(target), salt, i));
    }

    void saltInSteps(int target, int steps) {
        kernels.turnSteps(steps, grid(target), 0);
        IntStream.range(0, steps)
                .forEach(step -> Arrays.setAll(arrays.get(target), i -> turn(arrays.get(target), step, i)));
    }

    /** Puts a new grid in the place of one, which it closes. */
    void renew(int target) {
        try (Grid<int[]> old = grid(target)) {
            grids.set(target, kernels.turn(old, 1));
        }
        Arrays.setAll(arrays.get(target), i -> turn(arrays.get(target), 1, i));
    }

    void swap(int one, int other) {
        Collections.swap(grids, one, other);
        Collections.swap(arrays, one, other);
    }

    void fillFirstCell(int target, int value) {
        grid(target).slice(0, 0, 1).fill(value);
        arrays.get(target)[0] = value;
    }

    void copyFirstCell(int target, int source) {
        grid(target).slice(0, 1, 2).copyFrom(grid(source).slice(0, 0, 1));
        arrays.get(target)[1] = arrays.get(source)[0];
    }

    void assertTotal(int source) {
        assertThat(kernels.total(grid(source)))
                .isEqualTo(IntStream.of(arrays.get(source)).sum());
    }

    void assertSame(String what) {
        for (int grid = 0; grid < GRIDS; grid++) {
            assertThat(grid(grid).toArray()).as(what).isEqualTo(arrays.get(grid));
        }
    }
}
