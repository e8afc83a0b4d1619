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
import java.util.stream.IntStream;

/**
 * Each strategy on the least input that takes it past one block, with ragged edges. It is small enough for Oclgrind,
 * which interprets every thread.
 */
public class StrategyTourTest {
    private final Inputs inputs = new Inputs();
    private final Set<String> visited = new HashSet<>();

    @OnEveryGpu
    void everyStrategyAgreesWithPlainLoops(Device gpu) throws ClassNotFoundException {
        // Oclgrind does not promise exact float division, so it is refused the float stencil.
        visit(gpu, ProbeCase.mark(inputs.bytes(3, 9, 48)), "general", "strided", "direct");
        double[] cells = inputs.doubles(1027);
        visit(gpu, ProbeCase.blend(cells), "direct");
        tour(gpu, new StepsCase("swirl", 4, 521).steps(3), "temporal", "resident");
        tour(gpu, new StepsCase("cube", 3, 29, 12).steps(3), "temporal");
        tour(gpu, new StepsCase("cube", 9, 9, 20).steps(3), "shuffle", "stream", "bricks");
        float[][][] whole = new float[11][10][72];
        Arrays.stream(whole).flatMap(Arrays::stream).forEach(row -> row[row.length / 2] = 6);
        // Small whole numbers add up alike in any order.
        visit(gpu, ProbeCase.star(whole, 12), "vector-scatter");

        visit(gpu, ProbeCase.blur(inputs.bytes(17, 87, 3)), "short-rows");
        float[][] tall = inputs.floats(65, 37);
        float[][] narrow = inputs.floats(37, 3);
        visit(gpu, ProbeCase.looped(tall, narrow), "tiled");
        visit(gpu, ProbeCase.folded(tall, narrow), "tiled");

        float[][][] rows = inputs.floats(3, 5, 7);
        visit(gpu, ProbeCase.total(inputs.floats(1, 1, 4100)), "large-segments");
        visit(gpu, ProbeCase.total(rows), "small-segments");
        visit(gpu, ProbeCase.greatest(inputs.floats(131, 36)), "tree", "atomic");

        ProbeCase longRow = ProbeCase.running(inputs.floats(1, 8196));
        visit(gpu, longRow, "two-pass");
        visit(gpu, ProbeCase.running(rows[0]), "small-segments");
        int[][] table = inputs.ints(67, 33);
        visit(gpu, ProbeCase.before(table), "outer-axis");
        visit(gpu, ProbeCase.hashed(7, table), "general", "staged");

        visit(gpu, ProbeCase.count(37, inputs.ints(4101, -1, 40)), "shared-bins", "global-bins");
        visit(gpu, ProbeCase.ranges(7, inputs.ints(261, -1, 8)), "shared-bins", "global-bins");
        int[] positions = IntStream.range(0, 1031).map(i -> i * 7 % 1031 - 1).toArray();
        visit(gpu, ProbeCase.place(1000, positions), "general");

        visit(gpu, ProbeCase.deposit(5, inputs.ints(cells.length, -1, 6), cells), "one-block", "buckets", "serial");
        visit(gpu, ProbeCase.positive(cells), "general");

        List<String> all = new ArrayList<>();
        for (Object strategy :
                Class.forName("dev.heddle.runtime.gpu.launch.Strategy").getEnumConstants()) {
            all.add(strategy.toString().toLowerCase(Locale.ROOT).replace('_', '-'));
        }
        if (gpu.name().startsWith("opencl")) {
            // OpenCL does not let blocks wait for each other.
            all.remove("look-back");
        } else {
            visit(gpu, longRow, "look-back");
        }
        assertThat(visited).containsExactlyInAnyOrderElementsOf(all);
    }

    private void visit(Device gpu, ProbeCase probe, String... strategies) {
        Forcing.each(List.of(strategies), () -> probe.check(gpu));
        visited.addAll(List.of(strategies));
    }

    private void tour(Device gpu, StepsCase steps, String... strategies) {
        steps.check(gpu, strategies);
        visited.addAll(List.of(strategies));
    }
}
