package dev.heddle.runtime.gpu.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Pinned;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.format.CompiledKernel;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A device whose memory is heap arrays. It runs no kernels, and counts what it is asked to do. */
final class HeapContext implements Context, CommandQueue {
    private final Map<Buffer, byte[]> contents = new HashMap<>();
    private final long claimedBytes;
    private final long realBytes;
    int allocations;
    int operations;

    /** A device that has less room than it claims, as when other programs use it too. */
    HeapContext(long claimedBytes, long realBytes) {
        this.claimedBytes = claimedBytes;
        this.realBytes = realBytes;
    }

    byte[] bytes(Buffer buffer) {
        return contents.get(buffer);
    }

    long heldBytes() {
        return contents.keySet().stream().mapToLong(Buffer::bytes).sum();
    }

    @Override
    public DeviceProperties properties() {
        DeviceProperties.Limits limits =
                new DeviceProperties.Limits(256, Dim3.of(256), Dim3.of(1), 256, 0, 0, 0, claimedBytes);
        return new DeviceProperties("heap", "heap", false, 0, 1, claimedBytes, 0, false, limits, Set.of());
    }

    @Override
    public Buffer allocate(long bytes) {
        if (heldBytes() + bytes > realBytes) {
            throw new DriverException("allocate", 2, "out of memory", true);
        }
        Buffer buffer = new Buffer(++allocations, bytes);
        contents.put(buffer, new byte[(int) bytes]);
        return buffer;
    }

    @Override
    public void free(Buffer buffer) {
        assertThat(contents.remove(buffer)).isNotNull();
    }

    @Override
    public void fill(Buffer target, long offset, long bytes, int width, long bits) {
        operations++;
        for (int i = 0; i < bytes; i++) {
            bytes(target)[(int) offset + i] = (byte) (bits >> (i % width * Byte.SIZE));
        }
    }

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        operations++;
        System.arraycopy(bytes(source), (int) sourceOffset, bytes(target), (int) targetOffset, (int) bytes);
    }

    @Override
    public void copyRows(Rows source, Rows target, long rowBytes, long rows) {
        operations++;
        assertThat(source.buffer()).isNotEqualTo(target.buffer());
        assertThat(rowBytes).isLessThanOrEqualTo(Math.min(source.pitch(), target.pitch()));
        for (long row = 0; row < rows; row++) {
            System.arraycopy(
                    bytes(source.buffer()),
                    (int) (source.offset() + row * source.pitch()),
                    bytes(target.buffer()),
                    (int) (target.offset() + row * target.pitch()),
                    (int) rowBytes);
        }
    }

    @Override
    public CommandQueue openQueue() {
        return this;
    }

    @Override
    public Pinned pin(int bytes) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void upload(Pinned source, Buffer target, long offset, int bytes) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void download(Buffer source, long offset, Pinned target, int bytes) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Event newEvent() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Program load(CompiledKernel kernel) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void synchronize() {}

    @Override
    public void close() {}
}
