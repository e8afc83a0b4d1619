package dev.heddle.runtime.cuda;

import static org.bytedeco.cuda.global.cudart.CU_EVENT_DISABLE_TIMING;
import static org.bytedeco.cuda.global.cudart.CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT;
import static org.bytedeco.cuda.global.cudart.CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT;
import static org.bytedeco.cuda.global.cudart.CU_LAUNCH_PARAM_END_AS_INT;
import static org.bytedeco.cuda.global.cudart.CU_MEMORYTYPE_DEVICE;
import static org.bytedeco.cuda.global.cudart.CU_STREAM_NON_BLOCKING;
import static org.bytedeco.cuda.global.cudart.cuEventCreate;
import static org.bytedeco.cuda.global.cudart.cuEventDestroy;
import static org.bytedeco.cuda.global.cudart.cuEventRecord;
import static org.bytedeco.cuda.global.cudart.cuEventSynchronize;
import static org.bytedeco.cuda.global.cudart.cuLaunchKernel;
import static org.bytedeco.cuda.global.cudart.cuMemAllocHost;
import static org.bytedeco.cuda.global.cudart.cuMemFreeHost;
import static org.bytedeco.cuda.global.cudart.cuMemcpy3DAsync;
import static org.bytedeco.cuda.global.cudart.cuMemcpyDtoDAsync;
import static org.bytedeco.cuda.global.cudart.cuMemcpyDtoHAsync;
import static org.bytedeco.cuda.global.cudart.cuMemcpyHtoDAsync;
import static org.bytedeco.cuda.global.cudart.cuMemsetD16Async;
import static org.bytedeco.cuda.global.cudart.cuMemsetD32Async;
import static org.bytedeco.cuda.global.cudart.cuMemsetD8Async;
import static org.bytedeco.cuda.global.cudart.cuStreamCreate;
import static org.bytedeco.cuda.global.cudart.cuStreamDestroy;
import static org.bytedeco.cuda.global.cudart.cuStreamSynchronize;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.OwnedGraph;
import dev.heddle.runtime.driver.support.PackedArguments;
import dev.heddle.runtime.driver.support.StreamQueue;
import org.bytedeco.cuda.cudart.CUDA_MEMCPY3D_v2;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/** A stream that does not wait for the default one. */
final class CudaStream extends StreamQueue {
    private final CudaContext context;
    private final CUstream_st stream = new CUstream_st();
    private final PackedArguments packed = new PackedArguments(
            CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, CU_LAUNCH_PARAM_END_AS_INT);

    CudaStream(CudaContext context) {
        super(context);
        this.context = context;
        CudaErrors.check("cuStreamCreate", cuStreamCreate(stream, CU_STREAM_NON_BLOCKING));
        context.onClose(() -> CudaErrors.check("cuStreamDestroy", cuStreamDestroy(stream)));
    }

    @Override
    public void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
        CUfunc_st function = ((CudaProgram.Function) point).handle();
        PointerPointer<Pointer> extra = packed.of(arguments);
        context.enterUnlessSole();
        int result = launch(function, blocks, threads, extra);
        CudaErrors.check(
                "cuLaunchKernel", context.entersAfter(result) ? launch(function, blocks, threads, extra) : result);
    }

    private int launch(CUfunc_st function, Dim3 blocks, Dim3 threads, PointerPointer<Pointer> extra) {
        return cuLaunchKernel(
                function,
                blocks.x(),
                blocks.y(),
                blocks.z(),
                threads.x(),
                threads.y(),
                threads.z(),
                0,
                stream,
                null,
                extra);
    }

    @Override
    public void synchronize() {
        context.enterUnlessSole();
        int result = cuStreamSynchronize(stream);
        CudaErrors.check("cuStreamSynchronize", context.entersAfter(result) ? cuStreamSynchronize(stream) : result);
    }

    @Override
    protected OwnedGraph newGraph() {
        return new CudaGraph(context, stream, packed);
    }

    @Override
    public Event newEvent() {
        CUevent_st event = new CUevent_st();
        context.enter();
        CudaErrors.check("cuEventCreate", cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
        context.onClose(() -> CudaErrors.check("cuEventDestroy", cuEventDestroy(event)));
        return new Event() {
            @Override
            public void record() {
                context.enterUnlessSole();
                int result = cuEventRecord(event, stream);
                CudaErrors.check("cuEventRecord", context.entersAfter(result) ? cuEventRecord(event, stream) : result);
            }

            @Override
            public void await() {
                context.enter();
                CudaErrors.check("cuEventSynchronize", cuEventSynchronize(event));
            }
        };
    }

    @Override
    protected void memset(long address, long count, int width, int bits) {
        switch (width) {
            case Byte.BYTES ->
                CudaErrors.check("cuMemsetD8Async", cuMemsetD8Async(address, (byte) bits, count, stream));
            case Short.BYTES ->
                CudaErrors.check("cuMemsetD16Async", cuMemsetD16Async(address, (short) bits, count, stream));
            default -> CudaErrors.check("cuMemsetD32Async", cuMemsetD32Async(address, bits, count, stream));
        }
    }

    @Override
    protected void queueCopy(long source, long sourceOffset, long target, long targetOffset, long bytes) {
        CudaErrors.check(
                "cuMemcpyDtoDAsync", cuMemcpyDtoDAsync(target + targetOffset, source + sourceOffset, bytes, stream));
    }

    /** One layer of a 3-D copy: the 2-D one is documented to fail on pitches that the driver did not choose. */
    @Override
    protected void queueRows(Rows source, Rows target, long rowBytes, long rows) {
        try (CUDA_MEMCPY3D_v2 copy = new CUDA_MEMCPY3D_v2()) {
            copy.zero();
            copy.srcMemoryType(CU_MEMORYTYPE_DEVICE).srcDevice(source.buffer().handle() + source.offset());
            copy.dstMemoryType(CU_MEMORYTYPE_DEVICE).dstDevice(target.buffer().handle() + target.offset());
            copy.srcPitch(source.pitch())
                    .srcHeight(rows)
                    .dstPitch(target.pitch())
                    .dstHeight(rows);
            copy.WidthInBytes(rowBytes).Height(rows).Depth(1);
            CudaErrors.check("cuMemcpy3DAsync", cuMemcpy3DAsync(copy, stream));
        }
    }

    @Override
    protected long allocatePinned(int bytes) {
        Pointer memory = new Pointer();
        context.enter();
        CudaErrors.check("cuMemAllocHost", cuMemAllocHost(memory, bytes));
        context.onClose(() -> CudaErrors.check("cuMemFreeHost", cuMemFreeHost(memory)));
        return memory.address();
    }

    @Override
    protected void queueUpload(long host, long target, long offset, int bytes) {
        CudaErrors.check("cuMemcpyHtoDAsync", cuMemcpyHtoDAsync(target + offset, NativeBytes.at(host), bytes, stream));
    }

    @Override
    protected void queueDownload(long source, long offset, long host, int bytes) {
        CudaErrors.check("cuMemcpyDtoHAsync", cuMemcpyDtoHAsync(NativeBytes.at(host), source + offset, bytes, stream));
    }
}
