package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Staging;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerScope;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every driver does alike. */
class DriverContract {
    private final Vendor vendor = Vendor.underTest();
    private final Context context = vendor.driver().open(0);
    private final CommandQueue queue = context.openQueue();

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void describesItsDevices() {
        DeviceProperties device = context.properties();
        assertThat(vendor.driver().devices()).first().isEqualTo(device);
        assertThat(device.name()).isNotBlank();
        assertThat(device.warpWidth())
                .isEqualTo(Map.of(Vendor.CUDA, 32, Vendor.HIP, 64, Vendor.OPENCL, 0)
                        .get(vendor));
        assertThat(device.multiprocessors()).isBetween(1, 1024);
        assertThat(device.limits().threadsPerBlock()).isBetween(256, 8192);
        assertThat(device.limits().threads().z()).isBetween(64, 8192);
        assertThat(device.limits().blocks().y()).isBetween(65_535, 65_536);
        assertThat(device.limits().sharedBytes()).isGreaterThanOrEqualTo(32 << 10);
        assertThat(device.limits().allocationBytes()).isBetween(128L << 20, device.memoryBytes());
        assertThatThrownBy(() -> vendor.driver().open(99))
                .isInstanceOf(DeviceUnavailableException.class)
                .hasMessageContaining("no " + vendor.kind() + ":99; this machine has " + vendor.kind() + ":0");
    }

    @ParameterizedTest
    @CsvSource({"1, 0x7e", "2, 0x7102", "4, 0x71020304", "8, 0x7102030405060708", "8, -1"})
    void fillsOnlyItsRange(int width, long bits) {
        byte[] expected = noise(400);
        Buffer buffer = Transfers.upload(context, queue, expected);
        queue.fill(buffer, 3L * width, 37L * width, width, bits);
        for (int i = 3 * width; i < 40 * width; i++) {
            expected[i] = (byte) (bits >> (i % width * 8));
        }
        assertThat(Transfers.bytes(queue, buffer)).isEqualTo(expected);
    }

    @Test
    void copiesRangesAndRows() {
        byte[] from = noise(307);
        byte[] expected = noise(257);
        Buffer source = Transfers.upload(context, queue, from);
        Buffer target = Transfers.upload(context, queue, expected);
        queue.copy(source, 5, target, 200, 57);
        queue.copyRows(new CommandQueue.Rows(source, 43, 31), new CommandQueue.Rows(target, 12, 13), 11, 9);
        System.arraycopy(from, 5, expected, 200, 57);
        for (int row = 0; row < 9; row++) {
            System.arraycopy(from, 43 + row * 31, expected, 12 + row * 13, 11);
        }
        assertThat(Transfers.bytes(queue, target)).isEqualTo(expected);
    }

    @Test
    void stagingIsSafeToRefillOnceAwaited() {
        byte[] expected = noise(1000);
        Buffer buffer = context.allocate(expected.length);
        List<Staging> areas = List.of(new Staging(queue, 100), new Staging(queue, 100));
        for (int piece = 0; piece < 10; piece++) {
            Staging area = areas.get(piece % 2);
            area.await().put(expected, piece * 100, 100);
            area.upload(buffer, piece * 100L, 100);
        }
        assertThat(Transfers.bytes(queue, buffer)).isEqualTo(expected);
    }

    @Test
    void passesArgumentsOfEveryWidthAndKeepsThemOnceQueued() {
        Buffer out = context.allocate(8 * Long.BYTES);
        Arguments arguments = new Arguments()
                .add(-3, 1)
                .addBuffer(out)
                .add(-300, 2)
                .addLong(Double.doubleToLongBits(-1.25))
                .addInt(Integer.MIN_VALUE)
                .addInt(Float.floatToIntBits(2.75f))
                .addBuffer(null)
                .addLong(Long.MIN_VALUE + 1)
                .addInt(7);
        queue.launch(entryPoint("echo"), Dim3.of(1), Dim3.of(1), arguments);
        arguments.clear().addLong(0).addLong(0);
        long[] echoed = new long[8];
        Transfers.download(queue, out).asLongBuffer().get(echoed);
        assertThat(echoed).containsExactly(-3, -300, -5, Integer.MIN_VALUE, 11, 1, Long.MIN_VALUE + 1, 7);
    }

    @Test
    void launchesInThreeDimensionsFromAnyThread() {
        EntryPoint mirror = elsewhere(() -> entryPoint("mirror"));
        Buffer out = elsewhere(() -> context.allocate(24 * 30 * Integer.BYTES));
        assertThat(elsewhere(() -> mirror.residentBlocks(30))).isPositive();
        assertThat(mirror.maxThreadsPerBlock()).isGreaterThanOrEqualTo(256);
        elsewhere(() -> {
            queue.launch(mirror, new Dim3(2, 3, 4), new Dim3(5, 3, 2), new Arguments().addBuffer(out));
            return null;
        });
        assertThat(elsewhere(() -> Transfers.ints(queue, out)))
                .isEqualTo(IntStream.range(0, 24 * 30)
                        .map(i -> i / 30 * 100 + 29 - i % 30)
                        .toArray());
    }

    @Test
    void queuesShareMemoryAndAnotherThreadWaitsForAnEvent() {
        byte[] expected = noise(64);
        Buffer source = Transfers.upload(context, queue, expected);
        Buffer target = context.allocate(64);
        queue.copy(source, 0, target, 0, 64);
        CommandQueue.Event copied = queue.newEvent();
        copied.record();
        assertThat(elsewhere(() -> {
                    copied.await();
                    return Transfers.bytes(context.openQueue(), target);
                }))
                .isEqualTo(expected);
    }

    @Test
    void outlivesAnotherContextAndTheApplicationsPointerScope() {
        byte[] expected = noise(64);
        Context other;
        try (PointerScope scope = new PointerScope()) {
            other = vendor.driver().open(0);
            scope.deallocate();
        }
        try (other) {
            CommandQueue its = other.openQueue();
            Buffer buffer = Transfers.upload(other, its, expected);
            context.close();
            assertThat(Transfers.bytes(its, buffer)).isEqualTo(expected);
        }
    }

    @Test
    void staysUsableAfterRefusals() {
        Buffer buffer = Transfers.upload(context, queue, noise(16));
        Buffer freed = context.allocate(16);
        context.free(freed);
        EntryPoint echo = entryPoint("echo");
        assertThatThrownBy(() -> context.allocate(1L << 50))
                .isInstanceOfSatisfying(
                        DriverException.class,
                        e -> assertThat(e.isOutOfMemory()).isTrue());
        assertThatThrownBy(() -> queue.copy(freed, 0, buffer, 0, 16)).hasMessageContaining("freed");
        assertThatThrownBy(() -> queue.fill(buffer, 8, 12, 4, 0)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> new Staging(queue, 8).download(buffer, 0, 16))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> entryPoint("absent")).isInstanceOf(DriverException.class);
        assertThatThrownBy(() -> queue.launch(echo, Dim3.of(1), Dim3.of(1), new Arguments().add(1, 1)))
                .isInstanceOf(DriverException.class);
        assertThat(Transfers.bytes(queue, buffer)).isEqualTo(noise(16));
    }

    @Test
    void refusesItsHandlesOnceClosed() {
        EntryPoint mirror = entryPoint("mirror");
        Staging staging = new Staging(queue, 8);
        context.close();
        assertThatThrownBy(staging::await).hasMessageEndingWith("is closed");
        assertThatThrownBy(() -> queue.launch(mirror, Dim3.of(1), Dim3.of(1), new Arguments()))
                .hasMessageEndingWith("is closed");
    }

    private EntryPoint entryPoint(String name) {
        return context.load(HandWritten.kernel(vendor, "contract")).entryPoint(name);
    }

    /** Runs on a thread that has never called the driver. */
    private static <T> T elsewhere(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start())
                .join();
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
