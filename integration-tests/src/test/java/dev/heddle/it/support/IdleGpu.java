package dev.heddle.it.support;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Pinned;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.gpu.GpuProvider;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;

/** A driver with an H100's limits that only counts launches, so that plans for grids of any size can be looked at. */
public class IdleGpu implements Driver, Context, CommandQueue, CommandQueue.Event, EntryPoint {
    private static final long MEMORY = 80L << 30;
    private static final DeviceProperties.Limits LIMITS = new DeviceProperties.Limits(
            1024, new Dim3(1024, 1024, 64), Dim3.of(Integer.MAX_VALUE), Long.MAX_VALUE, 48 << 10, 4096, MEMORY, MEMORY);

    public int launches;
    public int allocations;

    /** Of the first launch. */
    public int firstBlocks;

    private DeviceProperties properties = describe(true, false);

    private static DeviceProperties describe(boolean gpu, boolean watchdog) {
        EnumSet<DeviceProperties.Capability> all = EnumSet.allOf(DeviceProperties.Capability.class);
        return new DeviceProperties("idle", "sm_90", gpu, 32, 132, MEMORY, 50 << 20, watchdog, LIMITS, all);
    }

    public void poseAsProcessor() {
        properties = describe(false, false);
    }

    public void driveADisplay() {
        properties = describe(true, true);
    }

    public static CompiledKernel kernel(Class<?> owner, String name) throws IOException {
        String stem = owner.getName() + "/" + name + "-0";
        try (InputStream in = owner.getResourceAsStream("/" + Format.resource(stem, Format.DESCRIPTOR_SUFFIX))) {
            String signature = DescriptorReader.read(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .signature();
            return CompiledKernel.load(owner, stem, signature);
        }
    }

    public Backend backend() {
        return new GpuProvider(this).open(0);
    }

    @Override
    public String kind() {
        return "idle";
    }

    @Override
    public List<DeviceProperties> devices() {
        return List.of(properties);
    }

    @Override
    public Context open(int ordinal) {
        return this;
    }

    @Override
    public DeviceProperties properties() {
        return properties;
    }

    @Override
    public Buffer allocate(long bytes) {
        return new Buffer(++allocations, bytes);
    }

    @Override
    public void free(Buffer buffer) {}

    @Override
    public void fill(Buffer target, long offset, long bytes, int width, long bits) {}

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {}

    @Override
    public void copyRows(Rows source, Rows target, long rowBytes, long rows) {}

    @Override
    public CommandQueue openQueue() {
        return this;
    }

    @Override
    public Pinned pin(int bytes) {
        return new Pinned(ByteBuffer.allocate(bytes), 0, new Buffer(0, bytes));
    }

    @Override
    public void upload(Pinned source, Buffer target, long offset, int bytes) {}

    @Override
    public void download(Buffer source, long offset, Pinned target, int bytes) {}

    @Override
    public Event newEvent() {
        return this;
    }

    @Override
    public void record() {}

    @Override
    public void await() {}

    @Override
    public Program load(CompiledKernel kernel) {
        return function -> this;
    }

    @Override
    public int maxThreadsPerBlock() {
        return 1024;
    }

    /** As with 128 registers a thread. */
    @Override
    public int residentBlocks(int threadsPerBlock) {
        return 512 / threadsPerBlock;
    }

    @Override
    public void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
        firstBlocks = launches++ == 0 ? blocks.x() : firstBlocks;
    }

    @Override
    public void synchronize() {}

    @Override
    public void close() {}
}
