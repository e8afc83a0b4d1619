package dev.heddle.runtime.opencl;

import static dev.heddle.runtime.opencl.OpenClErrors.check;
import static org.bytedeco.opencl.global.OpenCL.CL_INVALID_KERNEL_ARGS;
import static org.bytedeco.opencl.global.OpenCL.CL_KERNEL_NUM_ARGS;
import static org.bytedeco.opencl.global.OpenCL.CL_KERNEL_PRIVATE_MEM_SIZE;
import static org.bytedeco.opencl.global.OpenCL.CL_KERNEL_WORK_GROUP_SIZE;
import static org.bytedeco.opencl.global.OpenCL.clCreateKernel;
import static org.bytedeco.opencl.global.OpenCL.clGetKernelInfo;
import static org.bytedeco.opencl.global.OpenCL.clGetKernelWorkGroupInfo;
import static org.bytedeco.opencl.global.OpenCL.clReleaseKernel;
import static org.bytedeco.opencl.global.OpenCL.clSetKernelArg;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.support.NativeBytes;
import org.bytedeco.opencl._cl_kernel;
import org.bytedeco.opencl._cl_program;

/** One function of a program. */
final class OpenClKernel implements EntryPoint {
    /** What a compute unit of a GPU typically holds. OpenCL has no query for it. */
    private static final int RESIDENT_THREADS = 1024;

    private final _cl_kernel kernel;
    private final int maxThreads;
    private final int localBytes;
    private final long parameters;
    private final NativeBytes argument = new NativeBytes(Long.BYTES);

    OpenClKernel(OpenClContext context, _cl_program program, String function) {

        _cl_kernel created =
                OpenClErrors.create("clCreateKernel of " + function, error -> clCreateKernel(program, function, error));
        context.onClose(() -> check("clReleaseKernel", clReleaseKernel(created)));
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

    /** The kernel, holding these arguments. */
    _cl_kernel with(Arguments arguments) {
        // A kernel keeps its arguments, so OpenCL would fill a short list from the last launch.
        if (arguments.count() != parameters) {
            check("clSetKernelArg", CL_INVALID_KERNEL_ARGS);
        }
        for (int i = 0; i < arguments.count(); i++) {
            argument.buffer().putLong(0, arguments.bits(i));
            check("clSetKernelArg", clSetKernelArg(kernel, i, arguments.width(i), argument.pointer()));
        }
        return kernel;
    }
}
