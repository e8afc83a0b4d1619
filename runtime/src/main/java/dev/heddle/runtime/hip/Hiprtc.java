package dev.heddle.runtime.hip;

import static dev.heddle.runtime.hip.HipFunction.hipRuntimeGetVersion;
import static dev.heddle.runtime.hip.HipFunction.hiprtcCompileProgram;
import static dev.heddle.runtime.hip.HipFunction.hiprtcCreateProgram;
import static dev.heddle.runtime.hip.HipFunction.hiprtcDestroyProgram;
import static dev.heddle.runtime.hip.HipFunction.hiprtcGetCode;
import static dev.heddle.runtime.hip.HipFunction.hiprtcGetCodeSize;
import static dev.heddle.runtime.hip.HipFunction.hiprtcGetErrorString;
import static dev.heddle.runtime.hip.HipFunction.hiprtcGetProgramLog;
import static dev.heddle.runtime.hip.HipFunction.hiprtcGetProgramLogSize;
import static dev.heddle.runtime.hip.HipFunction.hiprtcVersion;

import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.KernelFiles;
import dev.heddle.runtime.driver.support.DriverFailures;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.ProgramCache;
import dev.heddle.runtime.format.CompiledKernel;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compiles a kernel's shipped source to a code object. */
final class Hiprtc {
    private static final int PER_MAJOR = 10_000_000;
    private static final int PER_MINOR = 100_000;

    /** The first with clang 18. An old clang takes a square root with AMD's bare instruction, which is not exact. */
    private static final int FIRST_WITH_EXACT_ROOTS = 6 * PER_MAJOR + 2 * PER_MINOR;

    private final HipCaller hip;
    private final int version;

    private Hiprtc(HipCaller hip, int version) {
        this.hip = hip;
        this.version = version;
    }

    static Optional<Hiprtc> find(HipCaller hip) {
        int version = (int) hip.get(hipRuntimeGetVersion);
        return HipLibrary.loadCompiler(version / PER_MAJOR, version % PER_MAJOR / PER_MINOR)
                ? Optional.of(new Hiprtc(hip, version))
                : Optional.empty();
    }

    /** Whether its code for a kernel would give Java's results. */
    boolean suits(CompiledKernel kernel) {
        return version >= FIRST_WITH_EXACT_ROOTS
                || !new String(KernelFiles.require(kernel, ".hip"), StandardCharsets.UTF_8).contains("__builtin_sqrt");
    }

    byte[] compile(CompiledKernel kernel, String architecture) {
        return compile(kernel.descriptor().name(), KernelFiles.require(kernel, ".hip"), architecture);
    }

    byte[] compile(String kernel, byte[] source, String architecture) {
        List<String> options = new ArrayList<>(CompilerOptions.hip(false));
        options.add("--offload-arch=" + architecture);
        String key = ProgramCache.key(List.of(identity(), options.toString()), source);
        return ProgramCache.standard().computeIfAbsent(key, () -> {
            NativeBytes handle = new NativeBytes(Long.BYTES);
            NativeBytes text = NativeBytes.terminated(source);
            NativeBytes name = NativeBytes.of("kernel.hip");
            check(hiprtcCreateProgram, handle.address(), text.address(), name.address(), 0, 0, 0);
            long program = handle.buffer().getLong(0);
            try {
                if (!build(program, options)) {
                    String log = fetch(program, hiprtcGetProgramLogSize, hiprtcGetProgramLog)
                            .text(0);
                    throw DriverFailures.notCompiled(kernel, "hiprtc", architecture, log);
                }
                return fetch(program, hiprtcGetCodeSize, hiprtcGetCode).toArray();
            } finally {
                check(hiprtcDestroyProgram, handle.address());
                Stream.of(handle, text, name).forEach(Reference::reachabilityFence);
            }
        });
    }

    private String identity() {
        NativeBytes own = new NativeBytes(2 * Integer.BYTES);
        check(hiprtcVersion, own.address(), own.address() + Integer.BYTES);
        return "hiprtc " + own.buffer().getInt(0) + "." + own.buffer().getInt(Integer.BYTES) + " of HIP " + version;
    }

    private boolean build(long program, List<String> options) {
        List<NativeBytes> strings = options.stream().map(NativeBytes::of).toList();
        NativeBytes list = new NativeBytes(strings.size() * Long.BYTES);
        strings.forEach(string -> list.buffer().putLong(string.address()));
        try {
            return hip.call(hiprtcCompileProgram, program, strings.size(), list.address())
                    == HipConstants.HIPRTC_SUCCESS;
        } finally {
            Reference.reachabilityFence(list);
            Reference.reachabilityFence(strings);
        }
    }

    private NativeBytes fetch(long program, HipFunction sizeOf, HipFunction contentsOf) {
        NativeBytes size = new NativeBytes(Long.BYTES);
        check(sizeOf, program, size.address());
        NativeBytes contents = new NativeBytes(Math.toIntExact(size.buffer().getLong(0)));
        if (contents.buffer().capacity() > 0) {
            check(contentsOf, program, contents.address());
        }
        return contents;
    }

    private void check(HipFunction function, long... arguments) {
        int result = hip.call(function, arguments);
        if (result != HipConstants.HIPRTC_SUCCESS) {
            throw new DriverException(function.name(), result, hip.text(hiprtcGetErrorString, result), false);
        }
    }
}
