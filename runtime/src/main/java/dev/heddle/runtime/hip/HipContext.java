package dev.heddle.runtime.hip;

import static dev.heddle.runtime.hip.HipConstants.HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static dev.heddle.runtime.hip.HipConstants.HIP_LAUNCH_PARAM_BUFFER_POINTER;
import static dev.heddle.runtime.hip.HipConstants.HIP_LAUNCH_PARAM_BUFFER_SIZE;
import static dev.heddle.runtime.hip.HipConstants.HIP_LAUNCH_PARAM_END;
import static dev.heddle.runtime.hip.HipConstants.hipEventDisableTiming;
import static dev.heddle.runtime.hip.HipConstants.hipHostMallocDefault;
import static dev.heddle.runtime.hip.HipConstants.hipMemcpyDeviceToDevice;
import static dev.heddle.runtime.hip.HipConstants.hipMemcpyDeviceToHost;
import static dev.heddle.runtime.hip.HipConstants.hipMemcpyHostToDevice;
import static dev.heddle.runtime.hip.HipConstants.hipStreamNonBlocking;
import static dev.heddle.runtime.hip.HipFunction.hipEventCreateWithFlags;
import static dev.heddle.runtime.hip.HipFunction.hipEventDestroy;
import static dev.heddle.runtime.hip.HipFunction.hipEventRecord;
import static dev.heddle.runtime.hip.HipFunction.hipEventSynchronize;
import static dev.heddle.runtime.hip.HipFunction.hipFree;
import static dev.heddle.runtime.hip.HipFunction.hipFuncGetAttribute;
import static dev.heddle.runtime.hip.HipFunction.hipHostFree;
import static dev.heddle.runtime.hip.HipFunction.hipHostMalloc;
import static dev.heddle.runtime.hip.HipFunction.hipMalloc;
import static dev.heddle.runtime.hip.HipFunction.hipMemcpy2DAsync;
import static dev.heddle.runtime.hip.HipFunction.hipMemcpyAsync;
import static dev.heddle.runtime.hip.HipFunction.hipMemsetD16Async;
import static dev.heddle.runtime.hip.HipFunction.hipMemsetD32Async;
import static dev.heddle.runtime.hip.HipFunction.hipMemsetD8Async;
import static dev.heddle.runtime.hip.HipFunction.hipModuleGetFunction;
import static dev.heddle.runtime.hip.HipFunction.hipModuleLaunchKernel;
import static dev.heddle.runtime.hip.HipFunction.hipModuleLoadData;
import static dev.heddle.runtime.hip.HipFunction.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor;
import static dev.heddle.runtime.hip.HipFunction.hipModuleUnload;
import static dev.heddle.runtime.hip.HipFunction.hipSetDevice;
import static dev.heddle.runtime.hip.HipFunction.hipStreamCreateWithFlags;
import static dev.heddle.runtime.hip.HipFunction.hipStreamDestroy;
import static dev.heddle.runtime.hip.HipFunction.hipStreamSynchronize;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.support.DriverFailures;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.PackedArguments;
import dev.heddle.runtime.driver.support.StreamContext;
import dev.heddle.runtime.format.CompiledKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A stream of its own on one AMD GPU. */
final class HipContext extends StreamContext {
    /** The arguments of {@code hipSetDevice}, which precedes every call. */
    private final long[] device;

    private final HipCaller hip = new HipCaller();
    private final PackedArguments packed =
            new PackedArguments(HIP_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_SIZE, HIP_LAUNCH_PARAM_END);

    /** The runtime may go on reading a module's image for as long as it is loaded. */
    private final List<NativeBytes> images = new ArrayList<>();

    private long stream;

    HipContext(int ordinal, DeviceProperties properties) {
        super(properties);
        this.device = new long[] {ordinal};
        setUp(() -> {
            makeCurrent();
            stream = own(hip.get(hipStreamCreateWithFlags, hipStreamNonBlocking), hipStreamDestroy);
        });
    }

    @Override
    public Program load(CompiledKernel kernel) {
        NativeBytes image = NativeBytes.terminated(codeObject(kernel));
        enter();
        images.add(image);
        long module = own(hip.get(hipModuleLoadData, image.address()), hipModuleUnload);
        return function -> {
            enter();
            long handle = NativeBytes.of(function).lend(name -> hip.get(hipModuleGetFunction, module, name.address()));
            return new Function(
                    handle, (int) hip.get(hipFuncGetAttribute, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle));
        };
    }

    @Override
    public void requireCode(CompiledKernel kernel) {
        BinaryIndex index = BinaryIndex.ofGpu(kernel);
        if (ownBinary(index).isEmpty()) {
            compiler(kernel, index);
        }
    }

    private byte[] codeObject(CompiledKernel kernel) {
        BinaryIndex index = BinaryIndex.ofGpu(kernel);
        return ownBinary(index)
                .map(index::read)
                .orElseGet(() ->
                        compiler(kernel, index).compile(kernel, properties().architecture()));
    }

    /** A code object runs only on the architecture that it was built for. */
    private Optional<Binary> ownBinary(BinaryIndex index) {
        return index.binaries().stream()
                .filter(binary -> binary.architecture().equals(properties().architecture()))
                .findFirst();
    }

    private Hiprtc compiler(CompiledKernel kernel, BinaryIndex index) {
        List<Binary> built = index.binaries().stream()
                .filter(binary -> binary.kind() == Binary.Kind.HSACO)
                .toList();
        return Hiprtc.find(hip)
                .filter(compiler -> compiler.suits(kernel))
                .orElseThrow(() ->
                        DriverFailures.noBinary(kernel, properties(), built, "hiprtc of ROCm 6.2 or later", null));
    }

    @Override
    protected void makeCurrent() {
        hip.check(hipSetDevice, device);
    }

    @Override
    protected long allocateHandle(long bytes) {
        return hip.get(hipMalloc, bytes);
    }

    @Override
    protected void freeHandle(long handle) {
        hip.check(hipFree, handle);
    }

    @Override
    protected void memset(long address, long count, int width, int bits) {
        HipFunction memset =
                switch (width) {
                    case Byte.BYTES -> hipMemsetD8Async;
                    case Short.BYTES -> hipMemsetD16Async;
                    default -> hipMemsetD32Async;
                };
        hip.check(memset, address, bits, count, stream);
    }

    @Override
    protected void queueCopy(long source, long sourceOffset, long target, long targetOffset, long bytes) {
        hip.check(hipMemcpyAsync, target + targetOffset, source + sourceOffset, bytes, hipMemcpyDeviceToDevice, stream);
    }

    @Override
    protected void queueRows(Rows source, Rows target, long rowBytes, long rows) {
        long from = source.buffer().handle() + source.offset();
        long to = target.buffer().handle() + target.offset();
        hip.check(
                hipMemcpy2DAsync,
                to,
                target.pitch(),
                from,
                source.pitch(),
                rowBytes,
                rows,
                hipMemcpyDeviceToDevice,
                stream);
    }

    @Override
    protected void drain() {
        hip.check(hipStreamSynchronize, stream);
    }

    @Override
    protected long allocatePinned(int bytes) {
        return own(hip.get(hipHostMalloc, bytes, hipHostMallocDefault), hipHostFree);
    }

    @Override
    protected void copyToDevice(long host, long device, int bytes) {
        hip.check(hipMemcpyAsync, device, host, bytes, hipMemcpyHostToDevice, stream);
    }

    @Override
    protected void copyToHost(long device, long host, int bytes) {
        hip.check(hipMemcpyAsync, host, device, bytes, hipMemcpyDeviceToHost, stream);
    }

    @Override
    protected long createEvent() {
        return own(hip.get(hipEventCreateWithFlags, hipEventDisableTiming), hipEventDestroy);
    }

    @Override
    protected void recordEvent(long event) {
        hip.check(hipEventRecord, event, stream);
    }

    @Override
    protected void awaitEvent(long event) {
        hip.check(hipEventSynchronize, event);
    }

    private long own(long handle, HipFunction release) {
        onClose(() -> hip.check(release, handle));
        return handle;
    }

    private final class Function implements EntryPoint {
        private final long handle;
        private final int maxThreads;

        /** Reused, so that a launch allocates nothing. The size of shared memory and the list of pointers stay 0. */
        private final long[] launch =
                new long[hipModuleLaunchKernel.parameters().size()];

        Function(long handle, int maxThreads) {
            this.handle = handle;
            this.maxThreads = maxThreads;
        }

        @Override
        public int maxThreadsPerBlock() {
            return maxThreads;
        }

        @Override
        public int residentBlocks(int threadsPerBlock) {
            enter();
            return (int) hip.get(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, handle, threadsPerBlock, 0);
        }

        @Override
        public void launch(Dim3 blocks, Dim3 threads, Arguments arguments) {
            enter();
            launch[0] = handle;
            launch[1] = blocks.x();
            launch[2] = blocks.y();
            launch[3] = blocks.z();
            launch[4] = threads.x();
            launch[5] = threads.y();
            launch[6] = threads.z();
            launch[8] = stream;
            launch[10] = packed.of(arguments).address();
            hip.check(hipModuleLaunchKernel, launch);
        }
    }
}
