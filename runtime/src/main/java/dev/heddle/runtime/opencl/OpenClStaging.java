package dev.heddle.runtime.opencl;

import static dev.heddle.runtime.opencl.OpenClContext.NO_EVENT;
import static dev.heddle.runtime.opencl.OpenClErrors.check;
import static org.bytedeco.opencl.global.OpenCL.CL_FALSE;
import static org.bytedeco.opencl.global.OpenCL.CL_MAP_READ;
import static org.bytedeco.opencl.global.OpenCL.CL_MAP_WRITE;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_ALLOC_HOST_PTR;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_WRITE;
import static org.bytedeco.opencl.global.OpenCL.CL_TRUE;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueMapBuffer;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueReadBuffer;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueUnmapMemObject;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueWriteBuffer;
import static org.bytedeco.opencl.global.OpenCL.clReleaseEvent;
import static org.bytedeco.opencl.global.OpenCL.clReleaseMemObject;
import static org.bytedeco.opencl.global.OpenCL.clWaitForEvents;

import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Staging;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.opencl._cl_event;
import org.bytedeco.opencl._cl_mem;
import org.jspecify.annotations.Nullable;

/** A host-side buffer that stays mapped, which is how OpenCL gives pinned memory. */
final class OpenClStaging implements Staging {
    private final OpenClContext context;
    private final Pointer mapped;
    private final ByteBuffer memory;
    private @Nullable _cl_event lastTransfer;

    OpenClStaging(OpenClContext context, int bytes) {
        this.context = context;
        _cl_mem buffer = context.createBuffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
        context.onClose(() -> check("clReleaseMemObject", clReleaseMemObject(buffer)));
        mapped = OpenClErrors.create(
                "clEnqueueMapBuffer",
                error -> clEnqueueMapBuffer(
                        context.queue(),
                        buffer,
                        CL_TRUE,
                        CL_MAP_READ | CL_MAP_WRITE,
                        0,
                        bytes,
                        0,
                        NO_EVENT,
                        NO_EVENT,
                        error));
        memory = NativeBytes.view(mapped.address(), bytes);
        context.onClose(() -> {
            track(null);
            check(
                    "clEnqueueUnmapMemObject",
                    clEnqueueUnmapMemObject(context.queue(), buffer, mapped, 0, NO_EVENT, NO_EVENT));
            context.drain();
        });
    }

    @Override
    public ByteBuffer await() {
        context.enter();
        if (lastTransfer != null) {
            check("clWaitForEvents", clWaitForEvents(1, lastTransfer));
            track(null);
        }
        return memory.clear();
    }

    @Override
    public void upload(Buffer target, long offset, int bytes) {
        _cl_mem buffer = prepare(target, offset, bytes);
        _cl_event done = new _cl_event();
        check(
                "clEnqueueWriteBuffer",
                clEnqueueWriteBuffer(context.queue(), buffer, CL_FALSE, offset, bytes, mapped, 0, NO_EVENT, done));
        track(done);
        context.flush();
    }

    @Override
    public void download(Buffer source, long offset, int bytes) {
        _cl_mem buffer = prepare(source, offset, bytes);
        _cl_event done = new _cl_event();
        check(
                "clEnqueueReadBuffer",
                clEnqueueReadBuffer(context.queue(), buffer, CL_FALSE, offset, bytes, mapped, 0, NO_EVENT, done));
        track(done);
        context.flush();
    }

    private _cl_mem prepare(Buffer buffer, long offset, int bytes) {
        context.enter();
        context.check(buffer, offset, bytes);
        Objects.checkFromIndexSize(0, bytes, memory.capacity());
        return OpenClContext.memory(buffer.handle());
    }

    private void track(@Nullable _cl_event transfer) {
        _cl_event earlier = lastTransfer;
        lastTransfer = transfer;
        if (earlier != null) {
            check("clReleaseEvent", clReleaseEvent(earlier));
        }
    }
}
