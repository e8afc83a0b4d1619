package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Where each index gets its extent, and what is said when it gets none or two. */
class IndexSpaceTest {
    private static final int[][] SQUARES = {{1, 4, 9}, {16, 25, 36}, {49, 64, 81}, {100, 121, 144}};

    @OnEveryDevice
    void bareSubscriptsComeBeforeShiftedOnesAndTheMarginIsZero(Device device) {
        Grid<int[][]> result =
                SamplesKernels.on(device).shifted(device.copyOf(SQUARES), device.copyOf(new int[] {100, 200}));
        Cells.assertHolds(result, new int[][] {{0, 0}, {124, 232}, {148, 256}, {0, 0}});
    }

    @OnEveryDevice
    void anOutputComesBeforeShiftedSubscripts(Device device) {
        Grid<int[][]> out = device.zeros(int[][].class, 6, 1);
        out.fill(7);
        SamplesKernels.on(device).shiftedInto(out, device.copyOf(SQUARES), device.zeros(int[].class, 1));
        Cells.assertHolds(out, new int[][] {{7}, {24}, {48}, {72}, {21}, {7}});
    }

    @OnEveryDevice
    void theInteriorIsCutFromTheArraysAndThenMeetsTheRegion(Device device) {
        Grid<int[][]> result = within(device, 0, 1, 9, 2).shifted(device.copyOf(SQUARES), device.zeros(int[].class, 3));
        Cells.assertHolds(result, new int[][] {{0, 0, 0}, {0, 32, 0}, {0, 56, 0}, {0, 0, 0}});
    }

    @OnEveryDevice
    void withoutArraysANewGridEndsAtTheRegionsUpperCorner(Device device) {
        Cells.assertHolds(
                within(device, 1, 2, 3, 4).numbered(), new long[][] {{0, 0, 0, 0}, {0, 0, 12, 13}, {0, 0, 22, 23}});
        Grid<long[][]> out = device.zeros(long[][].class, 2, 2);
        SamplesKernels.on(device).numberedInto(out);
        Cells.assertHolds(out, new long[][] {{0, 1}, {10, 11}});
    }

    @OnEveryDevice
    void withoutArraysTheInteriorIsCutFromTheOutputOrElseFromZeroToTheRegionsUpperCorner(Device device) {
        SamplesKernels kernels = SamplesKernels.on(device);
        Cells.assertHolds(kernels.within(Region.of(4)).framed(), new int[] {0, 11, 12, 0});
        Cells.assertHolds(
                kernels.within(Region.between(new int[] {2}, new int[] {5})).framed(), new int[] {0, 0, 12, 13, 0});
        Grid<int[]> out = device.zeros(int[].class, 5);
        kernels.within(Region.of(3)).framedInto(out);
        Cells.assertHolds(out, new int[] {0, 11, 12, 0, 0});
        kernels.framedInto(out);
        Cells.assertHolds(out, new int[] {0, 11, 12, 13, 0});
    }

    @OnEveryDevice
    void aRegionLetsGridsDifferAndTheLastOneCounts(Device device) {
        Grid<int[][]> a = device.copyOf(new int[][] {{1, 2, 3}, {4, 5, 6}});
        Grid<int[][]> b = device.copyOf(new int[][] {{10, 20}, {30, 40}, {50, 60}});
        within(device, 0, 0, 1, 1)
                .within(Region.between(new int[] {1, 0}, new int[] {2, 2}))
                .exchangeSteps(3, a, b);
        Cells.assertHolds(a, new int[][] {{1, 2, 3}, {158, 210, 6}});
        Cells.assertHolds(b, new int[][] {{10, 20}, {380, 505}, {50, 60}});
    }

    @OnEveryDevice
    void aReductionsRegionMayLieAnywhereAmongTheInts(Device device) {
        int[] u = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000};
        Grid<int[]> grid = device.copyOf(u);
        for (int from : new int[] {Integer.MIN_VALUE, -300, -5, Integer.MAX_VALUE - 300}) {
            long expected = IntStream.range(from, from + 300)
                    .mapToLong(i -> u[Math.floorMod(i, u.length)])
                    .sum();
            Region region = Region.between(new int[] {from}, new int[] {from + 300});
            assertThat(SamplesKernels.on(device).within(region).sum(grid))
                    .as("%s", region)
                    .isEqualTo(expected);
        }
    }

    @OnEveryDevice
    void extentsThatDisagreeAreBothNamed(Device device) {
        SamplesKernels kernels = SamplesKernels.on(device);
        Grid<int[][]> small = device.zeros(int[][].class, 2, 3);
        Grid<int[][]> large = device.zeros(int[][].class, 2, 4);
        assertRefused(
                () -> kernels.exchange(small, large),
                "Samples.exchange: index x has two extents: 3 from axis 1 of a [2, 3], but 4 from axis 1 of b [2, 4]");
        assertRefused(
                () -> kernels.exchangeSteps(0, small, large),
                "3 from axis 1 of state a [2, 3], but 4 from axis 1 of state b [2, 4]");
        assertRefused(
                () -> kernels.exchangeInto(null, large, small, small),
                "4 from axis 1 of output b [2, 4], but 3 from axis 1 of a [2, 3]");
        assertRefused(
                () -> kernels.shiftedInto(large, small, device.zeros(int[].class, 3)),
                "4 from axis 1 of the output [2, 4], but 3 from axis 0 of bias [3]");
    }

    @OnEveryDevice
    void anIndexWithNoExtentAsksForARegion(Device device) {
        assertRefused(() -> SamplesKernels.on(device).numbered(), "no array gives an extent to index y; call within(");
    }

    @OnEveryDevice
    void aRegionMustFitTheKernelAndItsOutputs(Device device) {
        Grid<long[][]> out = device.zeros(long[][].class, 2, 2);
        Grid<int[][]> a = device.zeros(int[][].class, 2, 2);
        Grid<int[][]> b = device.zeros(int[][].class, 3, 3);
        assertRefused(
                () -> SamplesKernels.on(device).within(Region.of(4)).numbered(),
                "the kernel has 2 indices, but the region has 1");
        assertRefused(
                () -> within(device, 0, 0, 2, 3).numberedInto(out),
                "the region [0, 0] to [2, 3] reaches outside the output of shape [2, 2]");
        assertRefused(() -> within(device, -1, 0, 2, 2).numbered(), "reaches outside the new grid of shape [2, 2]");
        assertRefused(
                () -> within(device, 0, 0, 3, 3).exchangeSteps(1, b, a), "reaches outside state b of shape [2, 2]");
    }

    @OnEveryDevice
    void aNewGridPastTheLimitIsRefusedBeforeItIsAllocated(Device device) {
        int most = Integer.MAX_VALUE;
        assertRefused(() -> within(device, most - 1, most - 1, most, most).numbered(), "the limit is 2^48 cells");
    }

    @OnEveryDevice
    void stepsCannotBeNegativeAndATotalNeedsOneCell(Device device) {
        SamplesKernels kernels = SamplesKernels.on(device);
        Grid<int[][]> a = device.zeros(int[][].class, 1, 1);
        assertRefused(() -> kernels.exchangeSteps(-1, a, device.copyOf(a)), "the number of steps is -1");
        assertRefused(
                () -> kernels.sumInto(device.zeros(long[].class, 2), device.zeros(int[].class, 2)),
                "the output has length 2, but a reduction over all indices writes length 1");
    }

    private static SamplesKernels within(Device device, int top, int left, int bottom, int right) {
        return SamplesKernels.on(device).within(Region.between(new int[] {top, left}, new int[] {bottom, right}));
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }
}
