package dev.heddle.runtime.opencl;

import static org.bytedeco.opencl.global.OpenCL.CL_MEM_COPY_HOST_PTR;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_ONLY;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_WRITE;
import static org.bytedeco.opencl.global.OpenCL.clCreateBuffer;
import static org.bytedeco.opencl.global.OpenCL.clCreateContext;
import static org.bytedeco.opencl.global.OpenCL.clReleaseContext;
import static org.bytedeco.opencl.global.OpenCL.clReleaseMemObject;

import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.OwningContext;
import dev.heddle.runtime.driver.support.SignalHandlers;
import dev.heddle.runtime.format.CompiledKernel;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_mem;

/** A context on one device. A buffer's handle is its {@code cl_mem}. */
final class OpenClContext extends OwningContext {
    private final OpenClDevice device;
    private _cl_context context = new _cl_context();

    OpenClContext(OpenClDevice device) {
        super(device.properties());
        this.device = device;
        setUp(() -> {
            context = OpenClErrors.create(
                    "clCreateContext", error -> clCreateContext(null, 1, device.id(), null, null, error));
            onClose(() -> OpenClErrors.check("clReleaseContext", clReleaseContext(context)));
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

    _cl_mem createBuffer(long flags, long bytes) {
        return OpenClErrors.create("clCreateBuffer", error -> clCreateBuffer(context, flags, bytes, null, error));
    }

    /** One that kernels only read, with a copy of some bytes. */
    _cl_mem createBuffer(NativeBytes contents, int bytes) {
        return contents.lend(host -> OpenClErrors.create(
                "clCreateBuffer",
                error -> clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, host, error)));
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
    protected CommandQueue createQueue() {
        return new OpenClQueue(this);
    }
}
