package dev.heddle.runtime.gpu.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.format.ElementType;
import org.junit.jupiter.api.Test;

class DeviceMemoryTest {
    private final HeapContext context = new HeapContext(80_000, 50_000);
    private final DeviceMemory memory = new DeviceMemory("heap:0", context);

    @Test
    void aLoopOverOneTemporaryAllocatesOnce() {
        for (int i = 0; i < 100; i++) {
            memory.release(memory.allocate(30_000));
        }
        assertThat(context.allocations).isEqualTo(1);
    }

    @Test
    void idleBuffersTakeAnEighthOfTheDeviceAtMost() {
        for (int bytes = 1000; bytes < 3000; bytes += 4) {
            memory.release(memory.allocate(bytes));
            assertThat(context.heldBytes()).isLessThanOrEqualTo(10_000);
        }
    }

    @Test
    void idleBuffersMakeRoomWhenTheDriverHasNone() {
        memory.release(memory.allocate(30_000));
        assertThat(memory.allocate(40_000).bytes()).isEqualTo(40_000);
    }

    @Test
    void aRefusalNamesTheSizesAndSpoilsNothing() {
        memory.allocate(30_000);
        for (long bytes : new long[] {24_000, 60_000, 1L << 40}) {
            assertThatThrownBy(() -> memory.allocate(bytes))
                    .isInstanceOf(DeviceMemoryException.class)
                    .hasMessageContainingAll("heap:0", bytes + " bytes", "80000", "30000");
        }
        assertThatThrownBy(() -> memory.allocate(ElementType.DOUBLE, 1L << 61))
                .isInstanceOf(DeviceMemoryException.class);
        assertThat(memory.allocate(20_000).bytes()).isEqualTo(20_000);
    }
}
