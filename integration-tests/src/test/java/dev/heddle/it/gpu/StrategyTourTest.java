package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.runtime.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Each strategy on the least input that takes it past one block, with ragged edges. It is small enough for Oclgrind,
 * which interprets every thread. The other tests here hold the values against plain loops.
 */
public class StrategyTourTest {
    private final Inputs inputs = new Inputs();
    private final Set<String> visited = new HashSet<>();

    @OnEveryGpu
    void everyStrategyAgreesWithTheReferenceDevice(Device gpu) throws ClassNotFoundException {
        // Oclgrind does not promise exact float division, so it is refused the float stencil.
        byte[][][] volume = inputs.bytes(3, 9, 48);
        visit(gpu, on -> kernels(on).mark(on.copyOf(volume)).sum().toArray(), "general", "strided", "direct");
        double[] cells = inputs.doubles(1027);
        visit(gpu, on -> kernels(on).blend(on.copyOf(cells), on.copyOf(cells)).toArray(), "direct");
        tour(gpu, new StepsCase("swirl", 4, 521).steps(3), "temporal", "resident");
        tour(gpu, new StepsCase("cube", 3, 29, 12).steps(3), "temporal");
        tour(gpu, new StepsCase("cube", 9, 9, 20).steps(3), "shuffle", "stream", "bricks");
        float[][][] whole = new float[11][10][72];
        Arrays.stream(whole).flatMap(Arrays::stream).forEach(row -> row[row.length / 2] = 6);
        // Small whole numbers add up alike in any order.
        visit(
                gpu,
                on -> SteppersKernels.on(on)
                        .star(on.copyOf(whole), on.copyOf(whole), 12)
                        .toArray(),
                "vector-scatter");

        byte[][][] image = inputs.bytes(17, 87, 3);
        visit(gpu, on -> PixelsKernels.on(on).blur(on.copyOf(image)).toArray(), "short-rows");
        float[][] tall = inputs.floats(65, 37);
        float[][] narrow = inputs.floats(37, 3);
        visit(
                gpu,
                on -> ProductsKernels.on(on)
                        .looped(on.copyOf(tall), on.copyOf(narrow))
                        .toArray(),
                "tiled");
        visit(
                gpu,
                on -> ProductsKernels.on(on)
                        .folded(on.copyOf(tall), on.copyOf(narrow))
                        .toArray(),
                "tiled");

        float[][][] line = inputs.floats(1, 1, 4100);
        float[][][] rows = inputs.floats(3, 5, 7);
        visit(gpu, on -> kernels(on).total(on.copyOf(line)), "large-segments");
        visit(gpu, on -> kernels(on).total(on.copyOf(rows)), "small-segments");
        float[][] columns = inputs.floats(131, 36);
        visit(gpu, on -> kernels(on).greatest(on.copyOf(columns)).small().toArray(), "tree", "atomic");

        float[][] longRow = inputs.floats(1, 8196);
        visit(gpu, on -> kernels(on).running(on.copyOf(longRow)).toArray(), "two-pass");
        visit(gpu, on -> kernels(on).running(on.copyOf(rows[0])).toArray(), "small-segments");
        int[][] table = inputs.ints(67, 33);
        visit(gpu, on -> kernels(on).before(on.copyOf(table)).shift().toArray(), "outer-axis");
        visit(gpu, on -> kernels(on).hashed(7, on.copyOf(table)).toArray(), "general", "staged");

        int[] bins = inputs.ints(4101, -1, 40);
        visit(gpu, on -> kernels(on).count(37, on.copyOf(bins)).toArray(), "shared-bins", "global-bins");
        int[] few = inputs.ints(261, -1, 8);
        visit(gpu, on -> kernels(on).ranges(7, on.copyOf(few)).low().toArray(), "shared-bins", "global-bins");
        int[] positions = IntStream.range(0, 1031).map(i -> i * 7 % 1031 - 1).toArray();
        visit(gpu, on -> kernels(on).place(1000, on.copyOf(positions)).serial().toArray(), "general");

        int[] groups = inputs.ints(cells.length, -1, 6);
        visit(
                gpu,
                on -> kernels(on)
                        .deposit(5, on.copyOf(groups), on.copyOf(cells))
                        .toArray(),
                "one-block",
                "buckets",
                "serial");
        visit(gpu, on -> kernels(on).positive(on.copyOf(cells)).toArray(), "general");

        List<String> all = new ArrayList<>();
        for (Object strategy :
                Class.forName("dev.heddle.runtime.gpu.launch.Strategy").getEnumConstants()) {
            all.add(strategy.toString().toLowerCase(Locale.ROOT).replace('_', '-'));
        }
        if (gpu.name().startsWith("opencl")) {
            // OpenCL does not let blocks wait for each other.
            all.remove("look-back");
        } else {
            visit(gpu, on -> kernels(on).running(on.copyOf(longRow)).toArray(), "look-back");
        }
        assertThat(visited).containsExactlyInAnyOrderElementsOf(all);
    }

    private void visit(Device gpu, Function<Device, Object> call, String... strategies) {
        try (Device reference = Device.open("reference")) {
            Object expected = call.apply(reference);
            Forcing.each(List.of(strategies), () -> assertThat(call.apply(gpu)).isEqualTo(expected));
        }
        visited.addAll(List.of(strategies));
    }

    private void tour(Device gpu, StepsCase steps, String... strategies) {
        steps.check(gpu, strategies);
        visited.addAll(List.of(strategies));
    }

    private static ProbesKernels kernels(Device device) {
        return ProbesKernels.on(device);
    }
}
