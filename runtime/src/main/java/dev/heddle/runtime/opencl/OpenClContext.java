package dev.heddle.runtime.opencl;

import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_WRITE;
import static org.bytedeco.opencl.global.OpenCL.clCreateBuffer;
import static org.bytedeco.opencl.global.OpenCL.clCreateCommandQueue;
import static org.bytedeco.opencl.global.OpenCL.clCreateContext;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueCopyBuffer;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueCopyBufferRect;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueFillBuffer;
import static org.bytedeco.opencl.global.OpenCL.clFinish;
import static org.bytedeco.opencl.global.OpenCL.clFlush;
import static org.bytedeco.opencl.global.OpenCL.clReleaseCommandQueue;
import static org.bytedeco.opencl.global.OpenCL.clReleaseContext;
import static org.bytedeco.opencl.global.OpenCL.clReleaseMemObject;

import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.Staging;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.OwningContext;
import dev.heddle.runtime.driver.support.SignalHandlers;
import dev.heddle.runtime.format.CompiledKernel;
import org.bytedeco.opencl._cl_command_queue;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_event;
import org.bytedeco.opencl._cl_mem;
import org.jspecify.annotations.Nullable;

/** A context and an in-order queue on one device. A buffer's handle is its {@code cl_mem}. */
final class OpenClContext extends OwningContext {
    /** The queue keeps the order, so no command waits for an event. */
    static final @Nullable _cl_event NO_EVENT = null;

    /** A platform may queue without limit, each command taking host memory. CUDA and HIP block at about this depth. */
    private static final int MAX_QUEUED = 1024;

    private final OpenClDevice device;
    private final NativeBytes pattern = new NativeBytes(Long.BYTES);
    private final Sizes sourceOrigin = new Sizes();
    private final Sizes targetOrigin = new Sizes();
    private final Sizes region = new Sizes();
    private _cl_context context = new _cl_context();
    private _cl_command_queue queue = new _cl_command_queue();
    private int queued;

    @SuppressWarnings("deprecation") // What replaces clCreateCommandQueue needs OpenCL 2.0.
    OpenClContext(OpenClDevice device) {
        super(device.properties());
        this.device = device;
        setUp(() -> {
            context = OpenClErrors.create(
                    "clCreateContext", error -> clCreateContext(null, 1, device.id(), null, null, error));
            onClose(() -> OpenClErrors.check("clReleaseContext", clReleaseContext(context)));
            queue = OpenClErrors.create(
                    "clCreateCommandQueue", error -> clCreateCommandQueue(context, device.id(), 0, error));
            onClose(() -> OpenClErrors.check("clReleaseCommandQueue", clReleaseCommandQueue(queue)));
        });
    }

    static _cl_mem memory(long handle) {
        return new _cl_mem(NativeBytes.at(handle));
    }

    OpenClDevice device() {
        return device;
    }

    _cl_context handle() {
        return context;
    }

    _cl_command_queue queue() {
        return queue;
    }

    /** Checks the result of queueing a command, and waits for the device if the queue is now full. */
    void enqueued(String call, int result) {
        OpenClErrors.check(call, result);
        if (++queued == MAX_QUEUED) {
            drain();
        }
    }

    /** Without this, a platform may hold queued work back until something waits for it. */
    void flush() {
        OpenClErrors.check("clFlush", clFlush(queue));
    }

    _cl_mem createBuffer(long flags, long bytes) {
        return OpenClErrors.create("clCreateBuffer", error -> clCreateBuffer(context, flags, bytes, null, error));
    }

    @Override
    public Staging staging(int bytes) {
        enter();
        return new OpenClStaging(this, bytes);
    }

    @Override
    public Program load(CompiledKernel kernel) {
        enter();
        return SignalHandlers.keptDuring(() -> OpenClProgram.load(this, kernel));
    }

    @Override
    protected void makeCurrent() {
        // Every call names its context or queue.
    }

    @Override
    protected long allocateHandle(long bytes) {
        return createBuffer(CL_MEM_READ_WRITE, bytes).address();
    }

    @Override
    protected void freeHandle(long handle) {
        OpenClErrors.check("clReleaseMemObject", clReleaseMemObject(memory(handle)));
    }

    @Override
    protected void queueFill(long target, long offset, long bytes, int width, long bits) {
        pattern.buffer().putLong(0, bits);
        enqueued(
                "clEnqueueFillBuffer",
                clEnqueueFillBuffer(
                        queue, memory(target), pattern.pointer(), width, offset, bytes, 0, NO_EVENT, NO_EVENT));
    }

    @Override
    protected void queueCopy(long source, long sourceOffset, long target, long targetOffset, long bytes) {
        enqueued(
                "clEnqueueCopyBuffer",
                clEnqueueCopyBuffer(
                        queue,
                        memory(source),
                        memory(target),
                        sourceOffset,
                        targetOffset,
                        bytes,
                        0,
                        NO_EVENT,
                        NO_EVENT));
    }

    @Override
    protected void queueRows(Rows source, Rows target, long rowBytes, long rows) {
        enqueued(
                "clEnqueueCopyBufferRect",
                clEnqueueCopyBufferRect(
                        queue,
                        memory(source.buffer().handle()),
                        memory(target.buffer().handle()),
                        sourceOrigin.of(source.offset() % source.pitch(), source.offset() / source.pitch(), 0),
                        targetOrigin.of(target.offset() % target.pitch(), target.offset() / target.pitch(), 0),
                        region.of(rowBytes, rows, 1),
                        source.pitch(),
                        0,
                        target.pitch(),
                        0,
                        0,
                        NO_EVENT,
                        NO_EVENT));
    }

    @Override
    protected void drain() {
        queued = 0;
        OpenClErrors.check("clFinish", clFinish(queue));
    }
}
