package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.PlainPoints;
import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What points send, on a device that gathers no array for a kernel. */
@Tag(Jobs.TAG)
class Receivers {
    private static final int ROWS = 600;
    private static final int COLUMNS = 200;
    private static final int COUNT = 200;

    @Test
    void onlyTheSeriesAndAThinHaloTravel() {
        // They lie all over the field, and near every cut.
        PlainPoints plain = new PlainPoints(
                IntStream.range(0, COUNT)
                        .mapToObj(i -> new double[] {3 * i + 0.3, i * 67 % COLUMNS + 0.6})
                        .toArray(double[][]::new),
                Interpolation.SINC);
        float[][] cells = Jobs.floats(ROWS, COLUMNS);
        float[][] values = Jobs.floats(2, COUNT);
        try (Device device = Jobs.withoutGathering(0);
                Points points = Points.on(device, plain.positions(), Interpolation.SINC)) {
            Grid<float[][]> field = device.copyOf(cells);
            Grid<float[][]> series = device.copyOf(values);
            for (int row = 0; row < 2; row++) {
                int t = row;
                long added =
                        Jobs.sentDuring(() -> points.addInto(field, series, t)).bytes();
                long sampled = Jobs.sentDuring(() -> points.sampleInto(series, t, field))
                        .bytes();
                plain.add(cells, values, t);
                plain.sample(values, t, cells);
                // The first calls share the tables.
                if (t > 0) {
                    assertThat(added).isLessThanOrEqualTo((device.processes() - 1L) * COUNT * Float.BYTES);
                    assertThat(sampled).isLessThanOrEqualTo((7L * COLUMNS + COUNT) * Float.BYTES);
                }
            }
            Cells.assertHolds(field, cells);
            Cells.assertHolds(series, values);
        }
    }
}
