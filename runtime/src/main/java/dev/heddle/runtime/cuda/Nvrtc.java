package dev.heddle.runtime.cuda;

import static org.bytedeco.cuda.global.nvrtc.NVRTC_SUCCESS;
import static org.bytedeco.cuda.global.nvrtc.nvrtcCompileProgram;
import static org.bytedeco.cuda.global.nvrtc.nvrtcCreateProgram;
import static org.bytedeco.cuda.global.nvrtc.nvrtcDestroyProgram;
import static org.bytedeco.cuda.global.nvrtc.nvrtcGetCUBIN;
import static org.bytedeco.cuda.global.nvrtc.nvrtcGetCUBINSize;
import static org.bytedeco.cuda.global.nvrtc.nvrtcGetErrorString;
import static org.bytedeco.cuda.global.nvrtc.nvrtcGetProgramLog;
import static org.bytedeco.cuda.global.nvrtc.nvrtcGetProgramLogSize;
import static org.bytedeco.cuda.global.nvrtc.nvrtcVersion;

import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.KernelFiles;
import dev.heddle.runtime.driver.support.DriverFailures;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.ProgramCache;
import dev.heddle.runtime.format.CompiledKernel;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.cuda.nvrtc._nvrtcProgram;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/** Compiles a kernel's shipped source to a cubin. */
final class Nvrtc {
    private Nvrtc() {}

    static byte[] compile(CompiledKernel kernel, String architecture) {
        return compile(
                kernel.descriptor().name(),
                KernelFiles.require(kernel, ".cu"),
                kernel.descriptor().gpu().fastMath(),
                architecture);
    }

    static byte[] compile(String name, byte[] source, boolean fastMath, String architecture) {
        List<String> options = new ArrayList<>(CompilerOptions.cuda(fastMath));
        options.add("--gpu-architecture=" + architecture);
        int[] major = new int[1];
        int[] minor = new int[1];
        check("nvrtcVersion", nvrtcVersion(major, minor));
        String compiler = "NVRTC " + major[0] + "." + minor[0];
        String key = ProgramCache.key(List.of(compiler, options.toString()), source);
        return ProgramCache.standard().computeIfAbsent(key, () -> {
            _nvrtcProgram program = create(source);
            try (PointerPointer<BytePointer> list = new PointerPointer<>(options.toArray(String[]::new))) {
                if (nvrtcCompileProgram(program, options.size(), list) != NVRTC_SUCCESS) {
                    throw DriverFailures.notCompiled(name, compiler, architecture, log(program));
                }
                return cubin(program);
            } finally {
                check("nvrtcDestroyProgram", nvrtcDestroyProgram(program));
            }
        });
    }

    private static _nvrtcProgram create(byte[] source) {
        _nvrtcProgram program = new _nvrtcProgram();
        PointerPointer<BytePointer> none = null;
        check(
                "nvrtcCreateProgram",
                NativeBytes.terminated(source)
                        .lend(text -> nvrtcCreateProgram(program, new BytePointer(text), null, 0, none, none)));
        return program;
    }

    private static byte[] cubin(_nvrtcProgram program) {
        try (SizeTPointer size = new SizeTPointer(1)) {
            check("nvrtcGetCUBINSize", nvrtcGetCUBINSize(program, size));
            byte[] cubin = new byte[Math.toIntExact(size.get())];
            check("nvrtcGetCUBIN", nvrtcGetCUBIN(program, cubin));
            return cubin;
        }
    }

    private static String log(_nvrtcProgram program) {
        try (SizeTPointer size = new SizeTPointer(1)) {
            check("nvrtcGetProgramLogSize", nvrtcGetProgramLogSize(program, size));
            NativeBytes log = new NativeBytes(Math.toIntExact(size.get()));
            check("nvrtcGetProgramLog", nvrtcGetProgramLog(program, log.buffer()));
            return log.text(0);
        }
    }

    private static void check(String call, int result) {
        if (result != NVRTC_SUCCESS) {
            throw new DriverException(call, result, nvrtcGetErrorString(result).getString(), false);
        }
    }
}
