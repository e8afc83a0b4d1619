package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.driver.DriverException;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.libffi.ffi_cif;
import org.bytedeco.libffi.ffi_type;
import org.bytedeco.libffi.global.ffi;
import org.jspecify.annotations.Nullable;

/** A function that JavaCPP has no binding for, prepared for libffi. It is immutable, so threads may share it. */
public final class ForeignFunction {
    private static boolean loaded;

    private final Pointer address;
    private final NativeBytes parameterTypes;
    private final NativeBytes callMemory = new NativeBytes(Loader.sizeof(ffi_cif.class));
    private final ffi_cif call = new ffi_cif(callMemory.pointer());

    private ForeignFunction(Pointer address, CType result, List<CType> parameters) {
        this.address = address;
        parameterTypes = new NativeBytes(parameters.size() * Long.BYTES);
        parameters.forEach(
                parameter -> parameterTypes.buffer().putLong(type(parameter).address()));
        // The binding's constant is that of 32-bit x86; this method asks the library.
        int abi = org.bytedeco.libffi.presets.ffi.FFI_DEFAULT_ABI();
        int status = ffi.ffi_prep_cif(
                call, abi, parameters.size(), type(result), new PointerPointer<>(parameterTypes.pointer()));
        if (status != ffi.FFI_OK) {
            throw new DriverException("ffi_prep_cif", status, "libffi refuses the signature", false);
        }
    }

    /** The function of this name among the libraries that the process has loaded. */
    public static Optional<ForeignFunction> find(String name, CType result, List<CType> parameters) {
        loadLibffi();
        return Optional.ofNullable(Loader.addressof(name))
                .map(address -> new ForeignFunction(address, result, parameters));
    }

    /**
     * The libffi binding was published for an earlier JavaCPP. They work together, but JavaCPP prints a warning that no
     * setting turns off, so that one line is dropped and all else passes.
     */
    public static synchronized void loadLibffi() {
        if (loaded) {
            return;
        }
        PrintStream original = System.err;
        System.setErr(new PrintStream(original, true) {
            @Override
            public void println(@Nullable String line) {
                if (line == null || !line.matches("Warning: Versions? of .*org\\.bytedeco:libffi.*")) {
                    original.println(line);
                }
            }
        });
        try {
            Loader.load(ffi.class);
            loaded = true;
        } finally {
            System.setErr(original);
        }
    }

    int parameters() {
        return parameterTypes.buffer().capacity() / Long.BYTES;
    }

    /** Calls it with a pointer to each argument. The caller keeps it reachable meanwhile. */
    void call(Pointer result, PointerPointer<Pointer> arguments) {
        ffi.ffi_call(call, address, result, arguments);
    }

    private static ffi_type type(CType type) {
        return switch (type) {
            case UNSIGNED_CHAR -> ffi.ffi_type_uint8();
            case UNSIGNED_SHORT -> ffi.ffi_type_uint16();
            case INT -> ffi.ffi_type_sint32();
            case UNSIGNED_INT -> ffi.ffi_type_uint32();
            case SIZE -> ffi.ffi_type_uint64();
            case POINTER -> ffi.ffi_type_pointer();
        };
    }
}
