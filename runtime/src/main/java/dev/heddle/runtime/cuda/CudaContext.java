package dev.heddle.runtime.cuda;

import static org.bytedeco.cuda.global.cudart.CU_EVENT_DISABLE_TIMING;
import static org.bytedeco.cuda.global.cudart.CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT;
import static org.bytedeco.cuda.global.cudart.CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT;
import static org.bytedeco.cuda.global.cudart.CU_LAUNCH_PARAM_END_AS_INT;
import static org.bytedeco.cuda.global.cudart.CU_MEMORYTYPE_DEVICE;
import static org.bytedeco.cuda.global.cudart.CU_STREAM_NON_BLOCKING;
import static org.bytedeco.cuda.global.cudart.cuCtxSetCurrent;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRelease;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRetain;
import static org.bytedeco.cuda.global.cudart.cuEventCreate;
import static org.bytedeco.cuda.global.cudart.cuEventDestroy;
import static org.bytedeco.cuda.global.cudart.cuEventRecord;
import static org.bytedeco.cuda.global.cudart.cuEventSynchronize;
import static org.bytedeco.cuda.global.cudart.cuMemAlloc;
import static org.bytedeco.cuda.global.cudart.cuMemAllocHost;
import static org.bytedeco.cuda.global.cudart.cuMemFree;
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

import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.PackedArguments;
import dev.heddle.runtime.driver.support.StreamContext;
import dev.heddle.runtime.format.CompiledKernel;
import org.bytedeco.cuda.cudart.CUDA_MEMCPY3D_v2;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.javacpp.Pointer;

/** A stream of its own in the device's primary context, which other CUDA libraries in the process share. */
final class CudaContext extends StreamContext {
    private final CudaDevice device;
    private final CUctx_st context = new CUctx_st();
    private final CUstream_st stream = new CUstream_st();
    private final PackedArguments packed = new PackedArguments(
            CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, CU_LAUNCH_PARAM_END_AS_INT);

    CudaContext(CudaDevice device) {
        super(device.properties());
        this.device = device;
        setUp(() -> {
            CudaErrors.check("cuDevicePrimaryCtxRetain", cuDevicePrimaryCtxRetain(context, device.handle()));
            onClose(() -> CudaErrors.check("cuDevicePrimaryCtxRelease", cuDevicePrimaryCtxRelease(device.handle())));
            makeCurrent();
            CudaErrors.check("cuStreamCreate", cuStreamCreate(stream, CU_STREAM_NON_BLOCKING));
            onClose(() -> CudaErrors.check("cuStreamDestroy", cuStreamDestroy(stream)));
        });
    }

    @Override
    public Program load(CompiledKernel kernel) {
        return CudaProgram.load(this, device, kernel);
    }

    @Override
    public void requireCode(CompiledKernel kernel) {
        CudaProgram.usableBinary(device, kernel, BinaryIndex.ofGpu(kernel));
    }

    CUstream_st stream() {
        return stream;
    }

    PackedArguments packed() {
        return packed;
    }

    @Override
    protected void makeCurrent() {
        CudaErrors.check("cuCtxSetCurrent", cuCtxSetCurrent(context));
    }

    @Override
    protected long allocateHandle(long bytes) {
        long[] address = new long[1];
        CudaErrors.check("cuMemAlloc", cuMemAlloc(address, bytes));
        return address[0];
    }

    @Override
    protected void freeHandle(long handle) {
        CudaErrors.check("cuMemFree", cuMemFree(handle));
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
    protected void drain() {
        CudaErrors.check("cuStreamSynchronize", cuStreamSynchronize(stream));
    }

    @Override
    protected long allocatePinned(int bytes) {
        Pointer memory = new Pointer();
        CudaErrors.check("cuMemAllocHost", cuMemAllocHost(memory, bytes));
        onClose(() -> CudaErrors.check("cuMemFreeHost", cuMemFreeHost(memory)));
        return memory.address();
    }

    @Override
    protected void copyToDevice(long host, long address, int bytes) {
        CudaErrors.check("cuMemcpyHtoDAsync", cuMemcpyHtoDAsync(address, NativeBytes.at(host), bytes, stream));
    }

    @Override
    protected void copyToHost(long address, long host, int bytes) {
        CudaErrors.check("cuMemcpyDtoHAsync", cuMemcpyDtoHAsync(NativeBytes.at(host), address, bytes, stream));
    }

    @Override
    protected long createEvent() {
        CUevent_st event = new CUevent_st();
        CudaErrors.check("cuEventCreate", cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
        onClose(() -> CudaErrors.check("cuEventDestroy", cuEventDestroy(event)));
        return event.address();
    }

    @Override
    protected void recordEvent(long event) {
        CudaErrors.check("cuEventRecord", cuEventRecord(new CUevent_st(NativeBytes.at(event)), stream));
    }

    @Override
    protected void awaitEvent(long event) {
        CudaErrors.check("cuEventSynchronize", cuEventSynchronize(new CUevent_st(NativeBytes.at(event))));
    }
}
