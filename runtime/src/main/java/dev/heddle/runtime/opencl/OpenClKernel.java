package dev.heddle.runtime.opencl;

import static dev.heddle.runtime.format.GpuModule.DIRECT_ARGUMENTS;
import static dev.heddle.runtime.opencl.OpenClErrors.check;
import static org.bytedeco.opencl.global.OpenCL.CL_INVALID_KERNEL_ARGS;
import static org.bytedeco.opencl.global.OpenCL.CL_KERNEL_NUM_ARGS;
import static org.bytedeco.opencl.global.OpenCL.CL_KERNEL_PRIVATE_MEM_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_KERNEL_WORK_GROUP_SIZE;
import static org.bytedeco.opencl.global.OpenCL.clCreateKernel;
import static org.bytedeco.opencl.global.OpenCL.clGetKernelInfo;
import static org.bytedeco.opencl.global.OpenCL.clGetKernelWorkGroupInfo;
import static org.bytedeco.opencl.global.OpenCL.clReleaseKernel;
import static org.bytedeco.opencl.global.OpenCL.clReleaseMemObject;
import static org.bytedeco.opencl.global.OpenCL.clSetKernelArg;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.support.NativeBytes;
import org.bytedeco.opencl._cl_kernel;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl._cl_program;
import org.jspecify.annotations.Nullable;

/** One function of a program. */
final class OpenClKernel implements EntryPoint {
    /** What a compute unit of a GPU typically holds. OpenCL has no query for it. */
    private static final int RESIDENT_THREADS = 1024;

    private final OpenClContext context;
    private final _cl_kernel kernel;
    private final int maxThreads;
    private final int localBytes;
    private final long parameters;
    private final NativeBytes argument = new NativeBytes(Long.BYTES);
    private @Nullable _cl_mem packed;

    OpenClKernel(OpenClContext context, _cl_program program, String function) {

        _cl_kernel created =
                OpenClErrors.create("clCreateKernel of " + function, error -> clCreateKernel(program, function, error));
        context.onClose(() -> check("clReleaseKernel", clReleaseKernel(created)));
        this.context = context;
        kernel = created;
        OpenClInfo onDevice = new OpenClInfo(
                "clGetKernelWorkGroupInfo",
                (name, size, value, needed) ->
                        clGetKernelWorkGroupInfo(created, context.device().id(), name, size, value, needed));
        maxThreads = (int) onDevice.number(CL_KERNEL_WORK_GROUP_SIZE);
        localBytes = (int) onDevice.number(CL_KERNEL_PRIVATE_MEM_SIZE);
        parameters = new OpenClInfo(
                        "clGetKernelInfo",
                        (name, size, value, needed) -> clGetKernelInfo(created, name, size, value, needed))
                .number(CL_KERNEL_NUM_ARGS);
    }

    @Override
    public int maxThreadsPerBlock() {
        return maxThreads;
    }

    @Override
    public int localBytes() {
        return localBytes;
    }

    @Override
    public int residentBlocks(int threadsPerBlock) {
        return Math.max(1, RESIDENT_THREADS / threadsPerBlock);
    }

    /** The kernel, holding these arguments. {@link #launched} must follow. */
    _cl_kernel with(Arguments arguments) {
        boolean packs = arguments.count() > parameters && parameters == DIRECT_ARGUMENTS + 1;
        // A kernel keeps its arguments, so OpenCL would fill a short list from the last launch.
        if (!packs && arguments.count() != parameters) {
            check("clSetKernelArg", CL_INVALID_KERNEL_ARGS);
        }
        for (int i = 0; i < (packs ? DIRECT_ARGUMENTS : parameters); i++) {
            set(i, arguments.bits(i), arguments.width(i));
        }
        if (packs) {
            int bytes = (arguments.count() - DIRECT_ARGUMENTS) * Long.BYTES;
            NativeBytes rest = new NativeBytes(bytes);
            for (int i = DIRECT_ARGUMENTS; i < arguments.count(); i++) {
                rest.buffer().putLong((i - DIRECT_ARGUMENTS) * Long.BYTES, arguments.bits(i));
            }
            packed = context.createBuffer(rest, bytes);
            set(DIRECT_ARGUMENTS, packed.address(), Long.BYTES);
        }
        return kernel;
    }

    /** The driver keeps a buffer of arguments for as long as its launch needs it. */
    void launched() {
        _cl_mem buffer = packed;
        packed = null;
        if (buffer != null) {
            check("clReleaseMemObject", clReleaseMemObject(buffer));
        }
    }

    private void set(int position, long bits, int width) {
        argument.buffer().putLong(0, bits);
        check("clSetKernelArg", clSetKernelArg(kernel, position, width, argument.pointer()));
    }
}
