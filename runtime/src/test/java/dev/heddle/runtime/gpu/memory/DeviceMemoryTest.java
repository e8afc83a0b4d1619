package dev.heddle.runtime.gpu.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.graph.ReplayTally;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceMemoryTest {
    private final HeapContext context = new HeapContext(80_000, 50_000);
    private final DeviceMemory memory = new DeviceMemory("heap:0", context);
    private final Timeline queue = new Timeline(context, new ReplayTally());

    @Test
    void aLoopOverOneTemporaryAllocatesOnce() {
        for (int i = 0; i < 100; i++) {
            memory.release(memory.allocate(30_000, queue), List.of());
        }
        assertThat(context.allocations).isEqualTo(1);
    }

    @Test
    void aBufferThatQueuedWorkUsesGoesOnlyToThatQueue() {
        Timeline other = new Timeline(context, new ReplayTally());
        queue.begin(0, false);
        Buffer used = memory.allocate(1000, queue);
        queue.end();
        memory.release(used, List.of(queue.current()));
        assertThat(memory.allocate(1000, other)).isNotEqualTo(used);
        assertThat(memory.allocate(1000, queue)).isEqualTo(used);

        memory.release(used, List.of(queue.current()));
        queue.noteDone(queue.current().number());
        assertThat(memory.allocate(1000, other)).isEqualTo(used);
    }

    @Test
    void idleBuffersTakeAnEighthOfTheDeviceAtMost() {
        for (int bytes = 1000; bytes < 3000; bytes += 4) {
            memory.release(memory.allocate(bytes, queue), List.of());
            assertThat(context.heldBytes()).isLessThanOrEqualTo(10_000);
        }
    }

    @Test
    void idleBuffersMakeRoomWhenTheDriverHasNone() {
        memory.release(memory.allocate(30_000, queue), List.of());
        assertThat(memory.allocate(40_000, queue).bytes()).isEqualTo(40_000);
    }

    @Test
    void aRefusalNamesTheSizesAndSpoilsNothing() {
        memory.allocate(30_000, queue);
        for (long bytes : new long[] {24_000, 60_000, 1L << 40}) {
            assertThatThrownBy(() -> memory.allocate(bytes, queue))
                    .isInstanceOf(DeviceMemoryException.class)
                    .hasMessageContainingAll("heap:0", bytes + " bytes", "80000", "30000");
        }
        assertThatThrownBy(() -> memory.allocateGrid(ElementType.DOUBLE, new int[] {1 << 30, 1 << 30, 2}, queue))
                .isInstanceOf(DeviceMemoryException.class);
        assertThat(memory.allocate(20_000, queue).bytes()).isEqualTo(20_000);
    }
}
