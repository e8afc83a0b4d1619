package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.Staging;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each thing that a double holds against a kernel, beside the nearest kernel that is right. */
class KernelStrictness {
    private static final int POISON = 0xFFF5A5A5;

    private final FaultKernels kernels = new FaultKernels();
    private final int warp = kernels.context.properties().warpWidth();

    @AfterEach
    void close() {
        kernels.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            read_at       | 2047 | 2048    | a read of 4 bytes at offset 8192 of argument 0, which has 8192
            read_at       | 0    | -1      | a read of 4 bytes at offset -4
            read_at       | 0    | 9999999 | far from any live allocation
            write_at      | 2047 | 2048    | a write of 4 bytes at offset 8192
            add_at        | 2047 | 2048    | a write of 4 bytes at offset 8192
            load_quad_at  | 4    | 2       | a misaligned access of 16 bytes
            store_quad_at | 4    | 1       | a misaligned access of 16 bytes
            shared_at     | 7    | 8       | an index outside a shared, local or constant array
            divide_by     | 1    | 0       | an integer division with no result
            barrier_below | 64   | 63      | a barrier that some threads of the block never reach
            two_barriers  | 64   | 32      | threads of a block wait at different barriers
            shuffle_below | 64   | 5       | a shuffle or vote that some lanes of its mask never reach
            two_shuffles  | 64   | 5       | lanes of a warp wait at different shuffles
            """)
    void faultsAndStaysFaulted(String kernel, int right, int wrong, String reason) {
        kernels.run(kernel, 2, 64, right);
        assertRefused(() -> kernels.run(kernel, 2, 64, wrong), reason);
        assertRefused(() -> kernels.context.allocate(1), kernel);
    }

    @Test
    void refusesLaunchesPastTheLimits() {
        Arguments arguments = new Arguments().addBuffer(kernels.cells).addInt(0);
        Dim3 one = Dim3.of(1);
        assertRefused(() -> kernels.launch("write_at", Dim3.of(0), one, arguments), "an empty grid");
        assertRefused(() -> kernels.launch("write_at", new Dim3(1, 65_537, 1), one, arguments), "too many blocks");
        assertRefused(() -> kernels.launch("write_at", one, new Dim3(1, 1, 1025), arguments), "too many threads");
        assertRefused(() -> kernels.launch("write_at", one, Dim3.of(257), arguments), "the function's bound");
        assertRefused(() -> kernels.launch("too_much_shared", one, one, arguments), "too much shared memory");
        if (Vendor.underTest() == Vendor.HIP) {
            assertRefused(
                    () -> kernels.launch("write_at", Dim3.of(1 << 24), Dim3.of(256), arguments),
                    "along the grid's axis");
        }
        arguments.clear().addBuffer(kernels.cells).addLong(0);
        assertRefused(
                () -> kernels.launch("write_at", one, one, arguments),
                "16 bytes of arguments for a function that takes 12");
    }

    @Test
    void faultsOnFreedMemoryAndOnlyAtASynchronisation() {
        Buffer freed = kernels.context.allocate(4);
        kernels.context.free(freed);
        kernels.context.allocate(4);
        kernels.launch(
                "write_at",
                Dim3.of(1),
                Dim3.of(1),
                new Arguments().addBuffer(freed).addInt(0));
        kernels.context.allocate(4);
        assertRefused(kernels.queue::synchronize, "far from any live allocation");
    }

    @Test
    void faultsOnHostMemory() {
        NativeBytes host = new NativeBytes(4);
        kernels.launch(
                "write_at",
                Dim3.of(1),
                Dim3.of(1),
                new Arguments().addLong(host.address()).addInt(0));
        assertRefused(kernels.queue::synchronize, "far from any live allocation");
        assertThat(host.toArray()).containsOnly(0);
        assertThat(kernels.cells.handle())
                .as("an address that x86-64 cannot map")
                .isGreaterThan(1L << 57);
    }

    @Test
    void completesCopiesOnlyWhenAwaited() {
        Staging staging = new Staging(kernels.queue, 4);
        ByteBuffer memory = staging.await();
        staging.download(kernels.cells, 0, 4);
        assertThat(memory.getInt(0)).isEqualTo(POISON);
        assertThat(staging.await().getInt(0)).isZero();
    }

    @Test
    void poisonsWhatNothingWrote() {
        assertThat(Transfers.ints(kernels.queue, kernels.context.allocate(12))).containsOnly(POISON);
        assertThat(kernels.run("shared_at", 1, 1, 3)[0]).isEqualTo(POISON);
        assertThat(Float.intBitsToFloat(POISON)).isNaN();
    }

    @Test
    void shufflesWithinAWarpAndPoisonsALaneThatTakesNoPart() {
        int[] cells = kernels.run("from_last_lane", 1, 2 * warp, 2 * warp - 1);
        assertThat(Arrays.copyOf(cells, warp)).containsOnly(warp - 1);
        assertThat(Arrays.copyOfRange(cells, warp, 2 * warp - 1)).containsOnly(POISON);
    }

    @Test
    void showsAMissingBarrier() {
        assertThat(kernels.run("no_barrier", 16, 64, 5)).contains(5, POISON);
    }

    @Test
    void runsEveryBlockOnceInNoConvenientOrder() {
        int[] order = Arrays.copyOfRange(kernels.run("note_order", 24, 1, 0), 1, 25);
        assertThat(order).containsExactlyInAnyOrder(IntStream.range(0, 24).toArray());
        assertThat(IntStream.range(1, 24)
                        .filter(i -> Math.abs(order[i] - order[i - 1]) == 1)
                        .count())
                .isLessThan(4);
    }

    @Test
    void overlapsBlocksAndKeepsTheirSharedMemoryApart() {
        int[] cells = kernels.run("chain", 100, 1, 0);
        assertThat(cells[1]).as("some block had to wait").isOne();
        assertThat(Arrays.copyOfRange(cells, 2, 102))
                .isEqualTo(IntStream.rangeClosed(1, 100).toArray());
    }

    @Test
    void timesOutWaitingForABlockThatHasNotStarted() {
        assertRefused(() -> kernels.run("chain", 100, 1, 1), "waiting for a block that is not running");
    }

    /** 128 threads each read and write four bytes. Neighbours share a 32-byte sector unless they are 8 cells apart. */
    @ParameterizedTest
    @CsvSource({"1, 16", "2, 32", "8, 128"})
    void countsTraffic(int stride, int sectors) {
        DriverDouble.traffic();
        kernels.run("gather", 2, 64, stride);
        int requests = 128 / warp;
        assertThat(DriverDouble.traffic())
                .containsExactly(new DriverDouble.Traffic(
                        "gather",
                        2,
                        64,
                        new DriverDouble.Accesses(512, sectors, requests),
                        new DriverDouble.Accesses(512, 16, requests),
                        new DriverDouble.Accesses(0, 0, 0)));
    }

    @Test
    void countsAVectorStoreAsOneRequest() {
        DriverDouble.traffic();
        kernels.run("store_quad_at", 1, 1, 4);
        assertThat(DriverDouble.traffic().get(0).writes()).isEqualTo(new DriverDouble.Accesses(16, 1, 1));
    }

    private static void assertRefused(ThrowingCallable call, String reason) {
        assertThatThrownBy(call).isInstanceOf(DriverException.class);
        assertThat(DriverDouble.reason()).contains(reason);
    }
}
