package dev.heddle.benchmarks.everyday;

import dev.heddle.benchmarks.workload.Workload;
import java.util.List;

/** The workloads of the everyday set, and their sizes. */
public final class Everyday {
    private Everyday() {}

    public static List<Workload> all(boolean small) {
        int rows = small ? 27 : 1080, columns = small ? 70 : 1920;
        int square = small ? 72 : 2048;
        int matrix = small ? 40 : 768;
        int points = small ? 65 : 2049;
        int cube = small ? 24 : 256;
        int steps = small ? 16 : 256;
        return List.of(
                Blurs.ofPixels(rows, columns),
                Blurs.ofRows(rows, columns),
                Products.folding(matrix),
                Products.looping(matrix),
                Particles.attracting(small ? 100 : 4096),
                Paths.ofEulerSteps(small ? 100 : 65_536, steps),
                Paths.ofExponentials(small ? 100 : 16_384, steps),
                Filters.smoothing(square, 3),
                Filters.shifting(square, 5),
                Multigrid.restricting(points),
                Multigrid.prolonging(points),
                Multigrid.sweeping(points, false),
                Multigrid.sweeping(points, true),
                Multigrid.cycling(points),
                Paths.ofFewOscillators(small ? 20 : 256, small ? 100 : 50_000),
                Parts.slab("slab-first-axis", cube, 0, false),
                Parts.slab("slab-last-axis", cube, 2, false),
                Parts.slab("slab-view", cube, 2, true),
                Parts.rowByRow(small ? 12 : 512, small ? 70 : 4096),
                TopFour.of(small ? 10_000 : 50_000_000),
                Helpers.denoising(small ? 40 : 512),
                Filters.findingEdges(rows, columns),
                Particles.clustering(small ? 1500 : 1_000_000, 8, 16),
                Seismic.shooting(small ? 24 : 176),
                Lattice.flowing(small ? 20 : 256, small ? 70 : 1024));
    }
}
