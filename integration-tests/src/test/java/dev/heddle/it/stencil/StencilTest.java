package dev.heddle.it.stencil;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;

/** Each launch against the kernel's own method, called on arrays extended by their boundaries. */
class StencilTest {
    /** Empty, single cells, primes, and narrower than a stencil's reach. */
    private static final int[][] AWKWARD = {
        {0},
        {1},
        {2},
        {3},
        {7},
        {131},
        {0, 0},
        {0, 5},
        {5, 0},
        {1, 1},
        {1, 53},
        {53, 1},
        {2, 2},
        {3, 5},
        {13, 101},
        {3, 0, 4},
        {1, 1, 1},
        {2, 1, 3},
        {1, 7, 2},
        {5, 7, 53},
        {2, 3, 0, 1},
        {1, 1, 1, 1},
        {2, 1, 3, 2},
        {3, 5, 3, 19}
    };

    private static final int[][] ORDINARY = {{150}, {11, 68}, {5, 6, 20}, {3, 4, 3, 18}};

    @OnEveryDevice
    void oneStepEqualsTheMethodOnAwkwardShapes(Device device) {
        Subject.each(AWKWARD, (subject, shape) -> {
            Run run = new Run(subject, shape);
            run.checkNewGrids(device, Layout.WHOLE);
            run.checkSteps(device, Layout.WHOLE, 3);
        });
    }

    @OnEveryDevice
    void stepsEqualThatManyCallsOfTheMethod(Device device) {
        Subject.each(
                ORDINARY, (subject, shape) -> new Run(subject, shape).checkSteps(device, Layout.WHOLE, 0, 1, 2, 4, 7));
    }

    @OnEveryDevice
    void moreStepsThanOnePassFusesKeepCountingTheStep(Device device) {
        new Run(Subject.WAVE, 7, 21).checkSteps(device, Layout.WHOLE, 131);
        new Run(Subject.INTS, 5, 19).checkSteps(device, Layout.WHOLE, 200);
    }

    @OnEveryDevice
    void cellsOutsideARegionAreLeftAloneOrTakenFromTheState(Device device) {
        Subject.each(ORDINARY, (subject, shape) -> {
            for (int variant = 0; variant < 3; variant++) {
                Run run = Run.within(subject, shape, variant);
                run.checkNewGrids(device, Layout.WHOLE);
                run.checkInto(device, Layout.WHOLE, Set.of());
                run.checkSteps(device, Layout.WHOLE, 2 + variant);
            }
        });
    }

    @OnEveryDevice
    void viewsAreReadWrittenAndSteppedWithBoundariesAtTheirOwnEdges(Device device) {
        Subject.each(new int[][] {{70}, {6, 21}, {3, 4, 18}, {2, 3, 2, 5}}, (subject, shape) -> {
            Run run = new Run(subject, shape);
            for (Layout layout : Layout.values()) {
                run.checkNewGrids(device, layout);
                run.checkInto(device, layout, Set.of());
                run.checkSteps(device, layout, 2, 3);
            }
        });
    }

    @OnEveryDevice
    void anOutputMayBeTheInputThatNeighboursAreReadFrom(Device device) {
        Subject.each(ORDINARY, (subject, shape) -> {
            Run run = new Run(subject, shape);
            run.checkIntoItsOwnInputs(device, Layout.WHOLE);
            run.checkIntoItsOwnInputs(device, Layout.TRANSPOSED);
        });
    }

    @OnEveryDevice
    void anyComponentsOfARecordMayBeDiscarded(Device device) {
        Run trio = new Run(Subject.TRIO, 3, 4, 52);
        for (Set<Integer> discarded : List.of(Set.of(0), Set.of(1), Set.of(2), Set.of(0, 2), Set.of(0, 1, 2))) {
            trio.checkInto(device, Layout.TRANSPOSED, discarded);
            trio.checkInto(device, Layout.WHOLE, discarded);
        }
        Run wave = new Run(Subject.WAVE, 5, 60);
        wave.checkInto(device, Layout.WHOLE, Set.of(0));
        wave.checkInto(device, Layout.WHOLE, Set.of(1));
    }

    @OnEveryDevice
    void viewsOfAStateSeeItsNewCellsAfterAnOddNumberOfSteps(Device device) {
        Grid<long[]> state = device.copyOf(new long[] {1, 0, 0, 0});
        Grid<long[]> tail = state.slice(0, 1, 4);
        StencilsKernels.on(device).longsSteps(1, state);
        assertThat(tail.toArray()).containsExactly(-5, 0, 0);
    }

    /** The published count. On this torus the six gliders meet neither each other nor what they leave behind. */
    @OnEveryDevice
    @Tag("large")
    void theRPentominoHas116CellsAtGeneration1103(Device device) {
        byte[][] board = new byte[100][280];
        board[0][1] = board[0][2] = board[1][0] = board[1][1] = board[2][1] = 1;
        Grid<byte[][]> alive = device.copyOf(board);
        StencilsKernels.on(device).lifeSteps(1103, alive);
        int population = 0;
        for (byte[] row : alive.toArray()) {
            for (byte cell : row) {
                population += cell;
            }
        }
        assertThat(population).isEqualTo(116);
    }
}
