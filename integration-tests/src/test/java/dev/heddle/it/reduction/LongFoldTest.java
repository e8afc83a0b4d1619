package dev.heddle.it.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Device;
import java.util.Random;
import org.junit.jupiter.api.Tag;

/** A fold of this many computed elements takes them in longer runs. */
@Tag("large")
class LongFoldTest {
    private static final int CELLS = 2_200_003;

    @Reduce(Op.SUM)
    static float squares(float[][] a, @Index int y, @Index int x) {
        return a[y][x] * a[y][x];
    }

    @OnTheCpu
    void longAndShortRowsKeepThePromisedOrder() {
        Random random = new Random(1);
        try (Device device = Device.open("cpu")) {
            for (int width : new int[] {CELLS, 1500, 7}) {
                float[][] a = new float[CELLS / width][width];
                float[] rows = new float[a.length];
                float[] elements = new float[width];
                for (int y = 0; y < a.length; y++) {
                    for (int x = 0; x < width; x++) {
                        a[y][x] = random.nextFloat();
                        elements[x] = squares(a, y, x);
                    }
                    rows[y] = tree(elements, 0, width);
                }
                assertThat(LongFoldTestKernels.on(device).squares(device.copyOf(a)))
                        .isEqualTo(tree(rows, 0, rows.length));
            }
        }
    }

    private static float tree(float[] values, int from, int count) {
        int first = Integer.highestOneBit(count - 1);
        return count == 1 ? values[from] : tree(values, from, first) + tree(values, from + first, count - first);
    }
}
