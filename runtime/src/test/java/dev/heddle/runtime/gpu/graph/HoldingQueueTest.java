package dev.heddle.runtime.gpu.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps that are longer than a graph, whose arguments are as arbitrary as addresses. */
class HoldingQueueTest {
    private static final int STEPS = 8;
    private static final EntryPoint POINT = new Point();

    private final List<Long> ran = new ArrayList<>();
    private int singles;

    private record Point() implements EntryPoint {
        @Override
        public int maxThreadsPerBlock() {
            return 1;
        }

        @Override
        public int residentBlocks(int threadsPerBlock) {
            return 1;
        }
    }

    private final class Graph implements GraphQueue.Graph {
        private final List<KernelLaunch> nodes = new ArrayList<>();

        Graph(List<?> launches) {
            launches.forEach(launch -> nodes.add((KernelLaunch) launch));
        }

        @Override
        public void update(int node, KernelLaunch launch) {
            nodes.set(node, launch);
        }

        @Override
        public void launch() {
            nodes.forEach(node -> ran.add(node.arguments().bits(0)));
        }

        @Override
        public void destroy() {
            nodes.clear();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {129, 132, 150, 192, 193, 255, 256, 300, 777, 1800})
    void aLongStepIsReplayedFromItsSecondRound(int length) {
        for (int seed = 0; seed < 24; seed++) {
            Random random = new Random(seed);
            List<Long> launches = new ArrayList<>(
                    random.longs(1 + random.nextInt(100)).boxed().toList());
            long[] step = random.longs(length).toArray();
            int changingApart = List.of(2, 3, length).get(seed % 3);
            for (int launch = 0; launch < STEPS * length; launch++) {
                int place = launch % length;
                launches.add(place % changingApart == 0 ? random.nextLong() : step[place]);
            }

            run(launches);

            assertThat(ran).isEqualTo(launches);
            // Beside one round: the sequence that begins before the steps, and the last two, which their end cuts
            // short.
            assertThat(singles).as("seed %d", seed).isLessThan(length + 3 * HoldingQueue.MOST_NODES);
        }
    }

    private void run(List<Long> launches) {
        ran.clear();
        singles = 0;
        HoldingQueue queue = new HoldingQueue(driver(), new ReplayTally());
        queue.begin(1, true);
        launches.forEach(argument -> queue.launch(POINT, Dim3.of(1), Dim3.of(1), new Arguments().addLong(argument)));
        queue.issue();
    }

    private GraphQueue driver() {
        return (GraphQueue) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {GraphQueue.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "instantiate" -> new Graph((List<?>) arguments[0]);
                    case "launch" -> {
                        singles++;
                        ran.add(((Arguments) arguments[3]).bits(0));
                        yield null;
                    }
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }
}
