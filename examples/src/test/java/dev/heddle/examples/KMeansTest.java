package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.runtime.Device;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class KMeansTest {
    private static final int COUNT = 5;
    private static final int SIZE = 3000;

    /** The clouds lie far apart, and take the points in turn. */
    @Test
    void findsEachCloudAndItsMean() {
        float[][] points = KMeans.clouds(8, SIZE, COUNT);
        float[][] centres = KMeans.farApart(points, COUNT);
        int[] clusters;
        try (Device device = Device.open("cpu")) {
            clusters = KMeans.cluster(device, points, centres);
        }

        assertThat(Arrays.copyOf(clusters, COUNT)).doesNotHaveDuplicates();
        double[][] means = new double[COUNT][points.length];
        for (int point = 0; point < SIZE; point++) {
            assertThat(clusters[point]).isEqualTo(clusters[point % COUNT]);
            for (int axis = 0; axis < points.length; axis++) {
                means[point % COUNT][axis] += (double) points[axis][point] * COUNT / SIZE;
            }
        }
        for (int cloud = 0; cloud < COUNT; cloud++) {
            for (int axis = 0; axis < points.length; axis++) {
                assertThat((double) centres[clusters[cloud]][axis]).isCloseTo(means[cloud][axis], within(1e-6));
            }
        }
    }

    /** By hand: the first centre takes 0, then 0 and 2, then 0, 2 and 3. The last never has a point. */
    @Test
    void takesAsManyRoundsAsItNeeds() {
        float[][] centres = {{0}, {2}, {99}};
        try (Device device = Device.open("cpu")) {
            assertThat(KMeans.cluster(device, new float[][] {{0, 2, 3, 9}}, centres))
                    .containsExactly(0, 0, 0, 1);
        }
        assertThat(centres).isDeepEqualTo(new float[][] {{5 / 3f}, {9}, {99}});
    }
}
