package dev.heddle.toolchain.compiler;

import static org.bytedeco.cuda.global.nvrtc.NVRTC_SUCCESS;

import dev.heddle.runtime.driver.clang.Outcome;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ToIntBiFunction;
import org.bytedeco.cuda.global.nvrtc;
import org.bytedeco.cuda.nvrtc._nvrtcProgram;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/** The process that calls NVRTC. It answers the requests of {@link Nvrtc} until its input ends. */
final class NvrtcWorker {
    private NvrtcWorker() {}

    /** Takes the resources of the native libraries, and loads them by hand: JavaCPP's loader wants a driver too. */
    public static void main(String[] libraries) throws IOException {
        for (String library : libraries) {
            System.load(Loader.cacheResource(NvrtcWorker.class, "/" + library).getPath());
        }
        DataInputStream requests = new DataInputStream(System.in);
        DataOutputStream answers = new DataOutputStream(System.out);
        try {
            while (true) {
                Outcome outcome = compile(Path.of(requests.readUTF()), requests.readBoolean(), requests.readUTF());
                byte[] log = outcome.log().getBytes(StandardCharsets.UTF_8);
                answers.writeBoolean(outcome.succeeded());
                answers.writeInt(log.length);
                answers.write(log);
                answers.flush();
            }
        } catch (EOFException e) {
            // The build is over.
        }
    }

    private static Outcome compile(Path source, boolean ptx, String optionLines) throws IOException {
        String[] options = optionLines.lines().toArray(String[]::new);
        _nvrtcProgram program = new _nvrtcProgram();
        try (BytePointer text = new BytePointer(Files.readString(source), StandardCharsets.UTF_8);
                BytePointer name = new BytePointer(source.getFileName().toString());
                PointerPointer<BytePointer> optionTable = new PointerPointer<>(options)) {
            check(nvrtc.nvrtcCreateProgram(program, text, name, 0, (PointerPointer<?>) null, null));
            int status = nvrtc.nvrtcCompileProgram(program, options.length, optionTable);
            byte[] log = fetch(program, nvrtc::nvrtcGetProgramLogSize, nvrtc::nvrtcGetProgramLog);
            if (status == NVRTC_SUCCESS) {
                Files.write(
                        source.resolveSibling(Toolchain.OUTPUT),
                        ptx
                                ? withoutTerminator(fetch(program, nvrtc::nvrtcGetPTXSize, nvrtc::nvrtcGetPTX))
                                : fetch(program, nvrtc::nvrtcGetCUBINSize, nvrtc::nvrtcGetCUBIN));
            }
            check(nvrtc.nvrtcDestroyProgram(program));
            return new Outcome(status == NVRTC_SUCCESS, new String(withoutTerminator(log), StandardCharsets.UTF_8));
        }
    }

    private static byte[] fetch(
            _nvrtcProgram program,
            ToIntBiFunction<_nvrtcProgram, SizeTPointer> measure,
            ToIntBiFunction<_nvrtcProgram, byte[]> copy) {
        try (SizeTPointer size = new SizeTPointer(1)) {
            check(measure.applyAsInt(program, size));
            byte[] bytes = new byte[Math.toIntExact(size.get())];
            check(copy.applyAsInt(program, bytes));
            return bytes;
        }
    }

    private static byte[] withoutTerminator(byte[] text) {
        return Arrays.copyOf(text, text.length - 1);
    }

    private static void check(int status) {
        if (status != NVRTC_SUCCESS) {
            throw new IllegalStateException(nvrtc.nvrtcGetErrorString(status).getString());
        }
    }
}
