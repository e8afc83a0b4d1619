package dev.heddle.runtime.hip;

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
import static dev.heddle.runtime.hip.HipFunction.hipHostFree;
import static dev.heddle.runtime.hip.HipFunction.hipHostMalloc;
import static dev.heddle.runtime.hip.HipFunction.hipMemcpy2DAsync;
import static dev.heddle.runtime.hip.HipFunction.hipMemcpyAsync;
import static dev.heddle.runtime.hip.HipFunction.hipMemsetD16Async;
import static dev.heddle.runtime.hip.HipFunction.hipMemsetD32Async;
import static dev.heddle.runtime.hip.HipFunction.hipMemsetD8Async;
import static dev.heddle.runtime.hip.HipFunction.hipModuleLaunchKernel;
import static dev.heddle.runtime.hip.HipFunction.hipStreamCreateWithFlags;
import static dev.heddle.runtime.hip.HipFunction.hipStreamDestroy;
import static dev.heddle.runtime.hip.HipFunction.hipStreamSynchronize;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.support.OwnedGraph;
import dev.heddle.runtime.driver.support.PackedArguments;
import dev.heddle.runtime.driver.support.StreamQueue;

/** A stream that does not wait for the default one. */
final class HipStream extends StreamQueue {
    private final HipContext context;
    private final long stream;

    /** For the thread that queues work. Waits and events go through the context. */
    private final HipCaller hip = new HipCaller();

    private final PackedArguments packed =
            new PackedArguments(HIP_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_SIZE, HIP_LAUNCH_PARAM_END);

    /** Reused, so that a launch allocates nothing. The size of shared memory and the list of pointers stay 0. */
    private final long[] launch = new long[hipModuleLaunchKernel.parameters().size()];

    HipStream(HipContext context) {
        super(context);
        this.context = context;
        this.stream = context.own(hipStreamDestroy, hipStreamCreateWithFlags, hipStreamNonBlocking);
    }

    @Override
    public void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
        context.enter();
        launch[0] = ((HipContext.Function) point).handle();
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

    @Override
    public void synchronize() {
        context.enter();
        context.call(hipStreamSynchronize, stream);
    }

    @Override
    protected OwnedGraph newGraph() {
        return new HipGraph(context, stream, hip, packed);
    }

    @Override
    public Event newEvent() {
        long event = context.own(hipEventDestroy, hipEventCreateWithFlags, hipEventDisableTiming);
        return new Event() {
            @Override
            public void record() {
                context.enter();
                context.call(hipEventRecord, event, stream);
            }

            @Override
            public void await() {
                context.enter();
                context.call(hipEventSynchronize, event);
            }
        };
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
    protected long allocatePinned(int bytes) {
        return context.own(hipHostFree, hipHostMalloc, bytes, hipHostMallocDefault);
    }

    @Override
    protected void queueUpload(long host, long target, long offset, int bytes) {
        hip.check(hipMemcpyAsync, target + offset, host, bytes, hipMemcpyHostToDevice, stream);
    }

    @Override
    protected void queueDownload(long source, long offset, long host, int bytes) {
        hip.check(hipMemcpyAsync, host, source + offset, bytes, hipMemcpyDeviceToHost, stream);
    }
}
