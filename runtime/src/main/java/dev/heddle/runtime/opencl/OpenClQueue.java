package dev.heddle.runtime.opencl;

import static dev.heddle.runtime.opencl.OpenClContext.memory;
import static dev.heddle.runtime.opencl.OpenClErrors.check;
import static org.bytedeco.opencl.global.OpenCL.CL_FALSE;
import static org.bytedeco.opencl.global.OpenCL.CL_MAP_READ;
import static org.bytedeco.opencl.global.OpenCL.CL_MAP_WRITE;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_ALLOC_HOST_PTR;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_WRITE;
import static org.bytedeco.opencl.global.OpenCL.CL_TRUE;
import static org.bytedeco.opencl.global.OpenCL.clCreateCommandQueue;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueCopyBuffer;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueCopyBufferRect;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueFillBuffer;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueMapBuffer;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueMarkerWithWaitList;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueNDRangeKernel;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueReadBuffer;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueUnmapMemObject;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueWriteBuffer;
import static org.bytedeco.opencl.global.OpenCL.clFinish;
import static org.bytedeco.opencl.global.OpenCL.clFlush;
import static org.bytedeco.opencl.global.OpenCL.clReleaseCommandQueue;
import static org.bytedeco.opencl.global.OpenCL.clReleaseEvent;
import static org.bytedeco.opencl.global.OpenCL.clReleaseMemObject;
import static org.bytedeco.opencl.global.OpenCL.clRetainEvent;
import static org.bytedeco.opencl.global.OpenCL.clWaitForEvents;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Pinned;
import dev.heddle.runtime.driver.support.CheckedQueue;
import dev.heddle.runtime.driver.support.NativeBytes;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.opencl._cl_command_queue;
import org.bytedeco.opencl._cl_event;
import org.bytedeco.opencl._cl_mem;
import org.jspecify.annotations.Nullable;

/** An in-order queue. */
final class OpenClQueue extends CheckedQueue {
    /** The queue keeps the order, so no command waits for an event. */
    private static final @Nullable _cl_event NO_EVENT = null;

    /** A platform may queue without limit, each command taking host memory. CUDA and HIP block at about this depth. */
    private static final int MAX_QUEUED = 1024;

    private final OpenClContext context;
    private final _cl_command_queue queue;
    private final NativeBytes pattern = new NativeBytes(Long.BYTES);
    private final Sizes sourceOrigin = new Sizes();
    private final Sizes targetOrigin = new Sizes();
    private final Sizes region = new Sizes();
    private final Sizes global = new Sizes();
    private final Sizes local = new Sizes();

    /** Behind the commands that were queued half a queue ago. */
    private final Marker halfway = new Marker();

    private int queued;

    @SuppressWarnings("deprecation") // What replaces clCreateCommandQueue needs OpenCL 2.0.
    OpenClQueue(OpenClContext context) {
        super(context);
        this.context = context;
        _cl_command_queue created = OpenClErrors.create(
                "clCreateCommandQueue",
                error -> clCreateCommandQueue(context.handle(), context.device().id(), 0, error));
        context.onClose(() -> check("clReleaseCommandQueue", clReleaseCommandQueue(created)));
        queue = created;
        context.onClose(() -> halfway.replace(null));
    }

    @Override
    public void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
        context.enter();
        OpenClKernel kernel = (OpenClKernel) point;
        int result;
        // All queues share the kernel, which holds the arguments until the launch is queued.
        synchronized (kernel) {
            try {
                result = clEnqueueNDRangeKernel(
                        queue,
                        kernel.with(arguments),
                        3,
                        null,
                        global.of(
                                (long) blocks.x() * threads.x(),
                                (long) blocks.y() * threads.y(),
                                (long) blocks.z() * threads.z()),
                        local.of(threads.x(), threads.y(), threads.z()),
                        0,
                        NO_EVENT,
                        NO_EVENT);
            } finally {
                kernel.launched();
            }
        }
        enqueued("clEnqueueNDRangeKernel", result);
        flush();
    }

    /** A host-side buffer that stays mapped, which is how OpenCL gives pinned memory. No kernel may use it meanwhile. */
    @Override
    public Pinned pin(int bytes) {
        context.enter();
        _cl_mem buffer = context.createBuffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
        context.onClose(() -> check("clReleaseMemObject", clReleaseMemObject(buffer)));
        Pointer mapped = OpenClErrors.create(
                "clEnqueueMapBuffer",
                error -> clEnqueueMapBuffer(
                        queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NO_EVENT, NO_EVENT, error));
        context.onClose(() -> {
            check("clEnqueueUnmapMemObject", clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NO_EVENT, NO_EVENT));
            check("clFinish", clFinish(queue));
        });
        return new Pinned(NativeBytes.view(mapped.address(), bytes), mapped.address(), null);
    }

    @Override
    public Event newEvent() {
        Marker marker = new Marker();
        context.onClose(() -> marker.replace(null));
        return marker;
    }

    @Override
    public void synchronize() {
        context.enter();
        check("clFinish", clFinish(queue));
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
    protected void queueUpload(long host, long target, long offset, int bytes) {
        enqueued(
                "clEnqueueWriteBuffer",
                clEnqueueWriteBuffer(
                        queue, memory(target), CL_FALSE, offset, bytes, NativeBytes.at(host), 0, NO_EVENT, NO_EVENT));
    }

    @Override
    protected void queueDownload(long source, long offset, long host, int bytes) {
        enqueued(
                "clEnqueueReadBuffer",
                clEnqueueReadBuffer(
                        queue, memory(source), CL_FALSE, offset, bytes, NativeBytes.at(host), 0, NO_EVENT, NO_EVENT));
    }

    /** Checks the result of queueing a command, and waits for the older half of the queue if that may now be full. */
    private void enqueued(String call, int result) {
        check(call, result);
        if (++queued % (MAX_QUEUED / 2) == 0) {
            halfway.await();
            halfway.record();
        }
    }

    /** Without this, a platform may hold queued work back until something waits for it. */
    private void flush() {
        check("clFlush", clFlush(queue));
    }

    /** An event of OpenCL's cannot move, so each record takes a new one. */
    private final class Marker implements Event {
        private @Nullable _cl_event latest;

        @Override
        public synchronized void record() {
            context.enter();
            _cl_event event = new _cl_event();
            check("clEnqueueMarkerWithWaitList", clEnqueueMarkerWithWaitList(queue, 0, NO_EVENT, event));
            replace(event);
            flush();
        }

        @Override
        public void await() {
            context.enter();
            _cl_event event = retained();
            if (event != null) {
                int result = clWaitForEvents(1, event);
                check("clReleaseEvent", clReleaseEvent(event));
                check("clWaitForEvents", result);
            }
        }

        private synchronized @Nullable _cl_event retained() {
            if (latest != null) {
                check("clRetainEvent", clRetainEvent(latest));
            }
            return latest;
        }

        private synchronized void replace(@Nullable _cl_event event) {
            _cl_event earlier = latest;
            latest = event;
            if (earlier != null) {
                check("clReleaseEvent", clReleaseEvent(earlier));
            }
        }
    }
}
