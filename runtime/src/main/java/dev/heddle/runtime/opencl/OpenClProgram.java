package dev.heddle.runtime.opencl;

import static dev.heddle.runtime.opencl.OpenClErrors.check;
import static org.bytedeco.opencl.global.OpenCL.CL_BUILD_PROGRAM_FAILURE;
import static org.bytedeco.opencl.global.OpenCL.CL_PROGRAM_BINARIES;
import static org.bytedeco.opencl.global.OpenCL.CL_PROGRAM_BINARY_SIZES;
import static org.bytedeco.opencl.global.OpenCL.CL_PROGRAM_BUILD_LOG;
import static org.bytedeco.opencl.global.OpenCL.CL_PROGRAM_KERNEL_NAMES;
import static org.bytedeco.opencl.global.OpenCL.CL_SUCCESS;
import static org.bytedeco.opencl.global.OpenCL.clBuildProgram;
import static org.bytedeco.opencl.global.OpenCL.clCreateProgramWithBinary;
import static org.bytedeco.opencl.global.OpenCL.clCreateProgramWithSource;
import static org.bytedeco.opencl.global.OpenCL.clGetProgramBuildInfo;
import static org.bytedeco.opencl.global.OpenCL.clGetProgramInfo;
import static org.bytedeco.opencl.global.OpenCL.clReleaseProgram;

import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.KernelFiles;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.support.DriverFailures;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.ProgramCache;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.GpuModule;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.opencl._cl_program;

/** A program built from a kernel's source, or from the binary that an earlier build left in the cache. */
record OpenClProgram(OpenClContext context, _cl_program handle) implements Program {
    static OpenClProgram load(OpenClContext context, CompiledKernel kernel) {
        byte[] source = KernelFiles.require(kernel, ".cl");
        String options =
                String.join(" ", CompilerOptions.openCl(context.properties().capabilities()));
        ProgramCache cache = ProgramCache.standard();
        String key = ProgramCache.key(List.of(context.device().identity(), options), source);
        Optional<OpenClProgram> cached = cache.read(key).flatMap(binary -> fromBinary(context, binary, options));
        if (cached.isPresent()) {
            return cached.get();
        }
        byte[] text = Arrays.copyOf(source, source.length + 1);
        OpenClProgram program = own(
                context,
                OpenClErrors.create(
                        "clCreateProgramWithSource",
                        error -> clCreateProgramWithSource(context.handle(), 1, text, null, error)));
        int result = program.build(options);
        if (result == CL_BUILD_PROGRAM_FAILURE) {
            throw DriverFailures.notCompiled(
                    kernel.descriptor().name(), "OpenCL", context.properties().name(), program.log());
        }
        check("clBuildProgram", result);
        cache.write(key, program::binary);
        return program;
    }

    @Override
    public EntryPoint entryPoint(String function) {
        context.enter();
        return new OpenClKernel(context, handle, function);
    }

    @Override
    public boolean fencesDevice() {
        context.enter();
        return List.of(info().text(CL_PROGRAM_KERNEL_NAMES).split(";", -1)).contains(GpuModule.DEVICE_FENCE_MARKER);
    }

    /** Empty if the platform no longer takes it, as after an update that kept its version. */
    private static Optional<OpenClProgram> fromBinary(OpenClContext context, byte[] binary, String options) {
        int[] error = new int[1];
        _cl_program created;
        try (SizeTPointer length = new SizeTPointer(1)) {
            created = clCreateProgramWithBinary(
                    context.handle(), 1, context.device().id(), length.put(binary.length), binary, null, error);
        }
        return error[0] == CL_SUCCESS
                ? Optional.of(own(context, created)).filter(program -> program.build(options) == CL_SUCCESS)
                : Optional.empty();
    }

    private static OpenClProgram own(OpenClContext context, _cl_program handle) {
        context.onClose(() -> check("clReleaseProgram", clReleaseProgram(handle)));
        return new OpenClProgram(context, handle);
    }

    private int build(String options) {
        return clBuildProgram(handle, 1, context.device().id(), options, null, null);
    }

    private String log() {
        return new OpenClInfo(
                        "clGetProgramBuildInfo",
                        (name, size, value, needed) ->
                                clGetProgramBuildInfo(handle, context.device().id(), name, size, value, needed))
                .text(CL_PROGRAM_BUILD_LOG);
    }

    private OpenClInfo info() {
        return new OpenClInfo(
                "clGetProgramInfo", (name, size, value, needed) -> clGetProgramInfo(handle, name, size, value, needed));
    }

    private byte[] binary() {
        NativeBytes binary = new NativeBytes(Math.toIntExact(info().number(CL_PROGRAM_BINARY_SIZES)));
        NativeBytes list = new NativeBytes(Long.BYTES);
        list.buffer().putLong(0, binary.address());
        check(
                "clGetProgramInfo",
                list.lend(targets -> clGetProgramInfo(handle, CL_PROGRAM_BINARIES, Long.BYTES, targets, null)));
        return binary.toArray();
    }
}
