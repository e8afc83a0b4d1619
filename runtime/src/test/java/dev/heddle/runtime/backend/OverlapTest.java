package dev.heddle.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.format.ElementType;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OverlapTest {
    private record Cells(ElementType type, long size) implements Storage {}

    @Test
    void aViewContainsItsOwnSlicesAndNothingThatHasOtherCells() {
        Random random = new Random(1);
        View grid = View.dense(new Cells(ElementType.INT, 120), 4, 5, 6);
        for (int trial = 0; trial < 20_000; trial++) {
            View outer = partOf(grid, random);
            assertThat(Overlap.contains(outer, partOf(outer, random))).isTrue();
            View other = partOf(random.nextBoolean() ? grid : grid.reshape(6, 4, 5), random);
            if (Overlap.contains(outer, other)) {
                assertThat(cells(outer).containsAll(cells(other))).isTrue();
            }
        }
    }

    private static View partOf(View whole, Random random) {
        View part = whole;
        for (int cuts = random.nextInt(5); cuts > 0; cuts--) {
            int axis = random.nextInt(3);
            int from = random.nextInt(part.extent(axis));
            int to = from + 1 + random.nextInt(part.extent(axis) - from);
            part = part.slice(axis, from, to, 1 + random.nextInt(2)).swapAxes(1, 1 + random.nextInt(2));
        }
        return part;
    }

    private static Set<Long> cells(View view) {
        Set<Long> cells = new HashSet<>();
        for (int z = 0; z < view.extent(0); z++) {
            for (int y = 0; y < view.extent(1); y++) {
                for (int x = 0; x < view.extent(2); x++) {
                    cells.add(view.offset() + z * view.stride(0) + y * view.stride(1) + x * view.stride(2));
                }
            }
        }
        return cells;
    }
}
