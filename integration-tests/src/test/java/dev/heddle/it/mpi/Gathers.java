package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import dev.heddle.runtime.mpi.link.World;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Arrays that every process needs whole, on a device that allows one mebibyte. */
@Tag(Jobs.TAG)
class Gathers {
    private static final int TOO_MANY = (1 << 18) + 1;

    private final Device device = Jobs.open(1, 0);
    private final SpreadKernels kernels = SpreadKernels.on(device);

    @AfterEach
    void closeDevice() {
        device.close();
    }

    static boolean areSeveral() {
        return World.join().size() > 1;
    }

    @Test
    void aTableIsGatheredOnceAndAgainWhenItChanges() {
        int[][] keys = Jobs.ints(30, 4);
        int[] table = Jobs.ints(1, 256)[0];
        Grid<int[][]> keyGrid = device.copyOf(keys);
        Grid<int[]> tableGrid = device.copyOf(table);
        Grid<int[][]> out = device.zeros(int[][].class, 30, 4);
        Runnable lookUp = () -> kernels.lookUpInto(out, keyGrid, tableGrid);

        assertThat(Jobs.sentDuring(lookUp).messages()).isEqualTo(device.processes() - 1);
        assertThat(Jobs.sentDuring(lookUp).messages()).isZero();

        int changed = keys[0][0] & 255;
        table[changed] = 77;
        tableGrid.slice(0, changed, changed + 1).fill(77);
        assertThat(Jobs.sentDuring(lookUp).messages()).isEqualTo(device.processes() - 1);
        Cells.assertHolds(
                out, Cells.filled(Primitive.INT, out.shape(), at -> Spread.lookUp(keys, table, at[0], at[1])));
    }

    @Test
    void aMatrixTooLargeToGatherMeetsAVectorThatChangesWithEachStep() {
        int[][] matrix = Jobs.ints(520, 520);
        int[] expected = Jobs.ints(1, 520)[0];
        Grid<int[]> vector = device.copyOf(expected);
        kernels.relaxSteps(3, device.copyOf(matrix), vector);
        for (int step = 0; step < 3; step++) {
            int[] before = expected;
            expected = IntStream.range(0, 520)
                    .map(i -> Spread.relax(matrix, before, i))
                    .toArray();
        }
        Cells.assertHolds(vector, expected);
    }

    @Test
    @EnabledIf("areSeveral")
    void whatIsTooLargeIsRefusedWithTheReasonAndChangesNothing() {
        Grid<int[][]> keys = device.zeros(int[][].class, 6, 1);
        Grid<int[]> large = device.zeros(int[].class, TOO_MANY);
        keys.fill(3);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.lookUpInto(keys, keys, large))
                .withMessageContainingAll(
                        "Spread.lookUp: cannot be split",
                        "table [262145]",
                        "first index, y",
                        "heddle.mpi.gather allows 1 MiB");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.storeInto(large, keys))
                .withMessageContainingAll("Spread.store: cannot be split", "the output of length 262145");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.count(TOO_MANY, keys))
                .withMessageContainingAll("Spread.count: cannot be split", "the 262145 bins");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.within(Region.between(new int[] {-1, 0}, new int[] {1, 1}))
                        .slopes(device.zeros(float[][].class, TOO_MANY, 1)))
                .withMessageContaining("the region takes y outside 0 to");
        Grid<int[][]> column = large.reshape(int[][].class, TOO_MANY, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.windowSteps(1, column, 200_000))
                .withMessageContaining("in this call a subscript of u may be 200000 from the first index, y");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.within(Region.of(5 * TOO_MANY, 1)).restricted(column))
                .withMessageContainingAll("fine [262145, 1]", "one process may read all of its rows");
        assertThat(kernels.count(4, keys).toArray()).containsExactly(0, 0, 0, 6);
    }
}
