package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.IdleGpu;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cuda.CudaDriver;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DeviceProperties.Capability;
import dev.heddle.runtime.driver.DeviceProperties.Limits;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.GpuProvider;
import dev.heddle.runtime.hip.HipDriver;
import dev.heddle.runtime.host.NestedArray;
import dev.heddle.runtime.opencl.OpenClDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs kernels on real devices that claim less than they can do. */
class LesserDevicesTest {
    private static final int NVIDIA_CONSTANT_BYTES = 64 << 10;

    @OnEveryGpu
    void aLaunchIsSplitWhereTheDeviceCapsItsBlocks(Device device) throws IOException {
        int length = 20_000;
        try (Backend backend = open(device, EnumSet.allOf(Capability.class), 2 * 256, 4096)) {
            View ones = View.dense(backend.allocate(ElementType.FLOAT, new int[] {length}, false), 1, length);
            View counts = View.dense(backend.allocate(ElementType.FLOAT, new int[] {length}, false), 1, length);
            backend.fill(ones, Float.floatToIntBits(1));
            backend.run(launch("running", List.of(ones), List.of(counts)));

            long[] total = backend.reduce(launch("total", List.of(counts.reshape(1, 1, length)), List.of()));
            float expected = PromisedOrder.fold(0, length, i -> i + 1f, Float::sum);
            assertThat(Float.intBitsToFloat((int) total[0])).isEqualTo(expected);
        }
    }

    @OnEveryGpu
    void aDeviceRefusesWhatItCannotComputeAsJavaDoes(Device device) {
        assertRefused(device, Capability.DOUBLE, "blend", "no doubles");
        assertRefused(device, Capability.FLOAT_DENORMALS, "total", "flushes tiny floats");
        assertRefused(device, Capability.EXACT_FLOAT_DIVIDE_AND_SQRT, "drift", "float division");
        assertRefused(device, Capability.LONG_ATOMICS, "count", "64-bit atomics");
    }

    @OnEveryGpu
    void withoutADeviceWideFenceOneBlockTakesAllLocks(Device device) {
        int length = 9001;
        int bins = 7;
        int[] positions = IntStream.range(0, length).map(i -> i * i % bins).toArray();
        byte[] expected = new byte[bins];
        for (int i = 0; i < length; i++) {
            expected[positions[i]] ^= Probes.ranges(positions, i).range().mask();
        }
        Forcing.each(List.of("shared-bins", "global-bins"), () -> {
            List<Integer> blocks = new ArrayList<>();
            try (Backend backend = open(device, context -> withoutDeviceFence(context, blocks))) {
                View input = View.dense(backend.allocate(ElementType.INT, new int[] {length}, false), length);
                View lows = View.dense(backend.allocate(ElementType.DOUBLE, new int[] {bins}, true), bins);
                View masks = View.dense(backend.allocate(ElementType.BYTE, new int[] {bins}, true), bins);
                backend.upload(NestedArray.of(positions), input);
                backend.run(launch("ranges", List.of(input), List.of(lows, masks)));
                byte[] found = new byte[bins];
                backend.download(masks, NestedArray.of(found));
                assertThat(found).isEqualTo(expected);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            assertThat(blocks).containsExactly(1);
        });
    }

    @OnEveryGpu
    void withoutADeviceWideFenceLaterLaunchesFoldTheTotals(Device device) throws IOException {
        int length = 9001;
        List<Integer> blocks = new ArrayList<>();
        try (Backend backend = open(device, context -> withoutDeviceFence(context, blocks))) {
            View thirds = View.dense(backend.allocate(ElementType.FLOAT, new int[] {length}, false), 1, 1, length);
            backend.fill(thirds, Float.floatToIntBits(1f / 3));
            long[] total = backend.reduce(launch("total", List.of(thirds), List.of()));
            assertThat(Float.intBitsToFloat((int) total[0]))
                    .isEqualTo(PromisedOrder.fold(0, length, i -> 1f / 3, Float::sum));
        }
        assertThat(blocks).hasSize(2).endsWith(1);
    }

    @Test
    void aGpuWithoutDoublesIsNotOpenedForAProgramThatHasThem() {
        Context idle = new IdleGpu();
        Context lesser = claiming(
                idle, EnumSet.complementOf(EnumSet.of(Capability.DOUBLE)), Long.MAX_VALUE, 4096, Long.MAX_VALUE);
        Driver driver = changing(Driver.class, new IdleGpu(), "open", (context, given) -> lesser);
        assertThatThrownBy(() -> new GpuProvider(driver).openForProgram(0))
                .isInstanceOf(DeviceUnavailableException.class)
                .hasMessageContaining("it has no doubles");
    }

    @Test
    void aScanOfIntegersNeedsNothingOptional() throws IOException {
        assertThat(kernel("before").descriptor().gpu().needs()).isEmpty();
    }

    @OnEveryGpu
    void tooManyArgumentsAreRefusedWithTheLimit(Device device) {
        try (Backend backend = open(device, EnumSet.allOf(Capability.class), Long.MAX_VALUE, 64)) {
            assertThatThrownBy(() -> backend.run(new Launch(
                            kernel("drift"), List.of(), new long[0], List.of(), new Box(new int[1], new int[1]))))
                    .hasMessageContainingAll("Probes.drift", "allows 64");
        }
    }

    @OnEveryGpu
    void tablesBeyondConstantMemoryAreRefusedWithTheLimit(Device device) throws IOException {
        CompiledKernel kernel = IdleGpu.kernel(Lookups.class, "both");
        try (Backend backend = open(device, EnumSet.allOf(Capability.class), Long.MAX_VALUE, 4096)) {
            assertThatThrownBy(() -> backend.run(
                            new Launch(kernel, List.of(), new long[0], List.of(), new Box(new int[1], new int[1]))))
                    .hasMessageContainingAll("Lookups.both", "tables take 72000 bytes", "allows 65536", "as an array");
        }
    }

    private static void assertRefused(Device device, Capability lacking, String kernel, String reason) {
        try (Backend backend = open(device, EnumSet.complementOf(EnumSet.of(lacking)), Long.MAX_VALUE, 4096)) {
            assertThatThrownBy(() -> backend.run(new Launch(
                            kernel(kernel), List.of(), new long[0], List.of(), new Box(new int[1], new int[1]))))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll(device.name(), "Probes." + kernel, reason);
        }
    }

    private static Launch launch(String kernel, List<View> arrays, List<View> outputs) throws IOException {
        int[] shape = arrays.get(0).shape();
        CompiledKernel compiled = kernel(kernel);
        long[] zeros = new long[compiled.descriptor().scalars().size()];
        return new Launch(compiled, arrays, zeros, outputs, new Box(new int[shape.length], shape));
    }

    private static CompiledKernel kernel(String name) throws IOException {
        return IdleGpu.kernel(Probes.class, name);
    }

    private static Backend open(Device like, UnaryOperator<Context> lessened) {
        String[] name = like.name().split("[: ]", -1);
        Driver driver = name[0].equals("cuda")
                ? new CudaDriver()
                : name[0].equals("hip") ? new HipDriver() : new OpenClDriver();
        int ordinal = Integer.parseInt(name[1]);
        return new GpuProvider(
                        changing(Driver.class, driver, "open", (context, given) -> lessened.apply((Context) context)))
                .open(ordinal);
    }

    private static Backend open(Device like, Set<Capability> capabilities, long threadsPerLaunch, int argumentBytes) {
        return open(
                like,
                context -> claiming(context, capabilities, threadsPerLaunch, argumentBytes, NVIDIA_CONSTANT_BYTES));
    }

    /** Also notes the blocks of each launch. */
    private static Context withoutDeviceFence(Context context, List<Integer> blocks) {
        Context noting = changing(
                Context.class,
                context,
                "openQueue",
                (queue, none) -> changing(CommandQueue.class, (CommandQueue) queue, "launch", (nothing, given) -> {
                    blocks.add(((Dim3) given[1]).x());
                    return nothing;
                }));
        return changing(Context.class, noting, "load", (program, kernel) -> new Program() {
            @Override
            public EntryPoint entryPoint(String function) {
                return ((Program) program).entryPoint(function);
            }

            @Override
            public boolean fencesDevice() {
                // pocl has one, so the other tests of locks run there in many blocks.
                if (context.properties().name().startsWith("pthread-")) {
                    assertThat(((Program) program).fencesDevice()).isTrue();
                }
                return false;
            }
        });
    }

    private static Context claiming(
            Context context, Set<Capability> capabilities, long threadsPerLaunch, int argumentBytes, long tableBytes) {
        DeviceProperties real = context.properties();
        Limits limits = real.limits();
        DeviceProperties claimed = new DeviceProperties(
                real.name(),
                real.architecture(),
                real.gpu(),
                real.warpWidth(),
                real.multiprocessors(),
                real.memoryBytes(),
                real.cacheBytes(),
                real.watchdog(),
                new Limits(
                        limits.threadsPerBlock(),
                        limits.threads(),
                        limits.blocks(),
                        threadsPerLaunch,
                        limits.sharedBytes(),
                        argumentBytes,
                        tableBytes,
                        limits.allocationBytes()),
                capabilities);
        return changing(Context.class, context, "properties", (answer, given) -> claimed);
    }

    /** The target, but for one method, whose answer is made from the true one and the arguments. */
    private static <T> T changing(
            Class<T> type, T target, String methodName, BiFunction<Object, Object[], Object> change) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Object answer = method.invoke(target, arguments);
                    return method.getName().equals(methodName) ? change.apply(answer, arguments) : answer;
                }));
    }
}
