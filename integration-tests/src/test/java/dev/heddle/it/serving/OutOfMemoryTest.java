package dev.heddle.it.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.serving.Workload.Contents;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.Heap;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;

/** Memory runs out at each allocation of each kind of call in turn, on a new device that has nothing in its caches. */
@Tag("large")
class OutOfMemoryTest {
    /** A way to make one of the allocations that follow fail. */
    private interface Shortage {
        void startAt(int allocation);

        /** Says whether it came to that allocation. */
        boolean end();
    }

    /** Once it is full it stays so. */
    private static final class FullHeap implements Shortage {
        private final AtomicInteger left = new AtomicInteger();

        @Override
        public void startAt(int allocation) {
            left.set(allocation);
            Heap.watch(bytes -> {
                if (left.decrementAndGet() <= 0) {
                    throw new OutOfMemoryError("injected");
                }
            });
        }

        @Override
        public boolean end() {
            Heap.watch(null);
            return left.get() <= 0;
        }
    }

    private static final class FullDouble implements Shortage {
        private static final int OUT_OF_MEMORY = 2;

        private final String function;
        private int failing;

        FullDouble(String function) {
            this.function = function;
        }

        @Override
        public void startAt(int allocation) {
            failing = allocation;
            DriverDouble.calls();
            DriverDouble.set("FAIL", function + ":" + allocation + ":" + OUT_OF_MEMORY);
        }

        @Override
        public boolean end() {
            DriverDouble.set("FAIL", "");
            return DriverDouble.calls().getOrDefault(function, 0) >= failing;
        }
    }

    @OnEveryDevice
    void aCallIsMadeWholeOrNotAtAll(Device device) {
        String name = device.name().substring(0, device.name().indexOf(" ("));
        Contents start = Contents.random(40, 24);
        Set<Workload> refused = sweep(() -> Device.open(name), start, new FullHeap());
        assertThat(refused).contains(Workload.TO_ARRAY);
        if (name.matches(".*(cpu|reference)")) {
            assertThat(refused).contains(Workload.STEPS, Workload.HISTOGRAM, Workload.OVER_BOTH_ITS_ARRAYS);
        } else if (System.getenv("HEDDLE_EMULATE_KERNELS") != null && !name.contains("opencl")) {
            Shortage onDevice = new FullDouble(name.contains("cuda") ? "cuMemAlloc_v2" : "hipMalloc");
            assertThat(sweep(() -> Device.open(name), start, onDevice))
                    .contains(Workload.HISTOGRAM, Workload.OVER_BOTH_ITS_ARRAYS);
        }
    }

    @OnTheCpu
    void soIsOneOnSeveralThreadsOrInTimeTiles() {
        for (String settings : new String[] {"threads=3", "threads=3 code=jvm schedule=temporal tile=3,64,1,256"}) {
            assertThat(sweep(() -> new Cpus(settings).all().get(0), Contents.random(330, 310), new FullHeap()))
                    .contains(Workload.STEPS, Workload.HISTOGRAM);
        }
    }

    /** Gives the workloads that were ever refused. Where there are several processes, the middle one is short. */
    private static Set<Workload> sweep(Supplier<Device> devices, Contents start, Shortage shortage) {
        Set<Workload> refused = EnumSet.noneOf(Workload.class);
        for (Workload workload : Workload.values()) {
            Contents expected = workload.byLoops(start);
            boolean struck = true;
            for (int allocation = 1; struck; allocation++) {
                String when = workload + " at allocation " + allocation;
                try (Device device = devices.get()) {
                    Grid<int[][]> a = device.copyOf(start.a());
                    Grid<int[][]> b = device.copyOf(start.b());
                    boolean isShort = device.process() == device.processes() / 2;
                    Object result = null;
                    try {
                        if (isShort) {
                            shortage.startAt(allocation);
                        }
                        result = workload.call(device, a, b);
                    } catch (IllegalStateException e) {
                        assertThat(e).as(when).hasMessageContaining("o room ");
                        refused.add(workload);
                    } finally {
                        struck = isShort && shortage.end();
                    }
                    struck = onAnyProcess(device, struck);
                    if (result == null) {
                        assertThat(struck).as(when).isTrue();
                        start.assertHeldBy(a, b, when + ", which failed");
                        result = workload.call(device, a, b);
                    }
                    expected.assertHeldBy(a, b, when);
                    expected.assertResult(result, when);
                }
            }
        }
        return refused;
    }

    /** Each process gives its own cell. */
    private static boolean onAnyProcess(Device device, boolean own) {
        int[] cells = new int[device.processes()];
        Arrays.fill(cells, own ? 1 : 0);
        return Arrays.stream(device.copyOf(cells).toArray()).sum() > 0;
    }
}
