package dev.heddle.runtime.hip;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.libffi.ffi_cif;
import org.bytedeco.libffi.ffi_type;
import org.bytedeco.libffi.global.ffi;

/** A function of a loaded library, prepared for libffi. It is immutable, so all threads share it. */
final class ForeignFunction {
    private static final Map<HipFunction, ForeignFunction> PREPARED = new ConcurrentHashMap<>();

    private final Pointer address;
    private final NativeBytes parameterTypes;
    private final NativeBytes callMemory = new NativeBytes(Loader.sizeof(ffi_cif.class));
    private final ffi_cif call = new ffi_cif(callMemory.pointer());

    private ForeignFunction(HipFunction function) {
        address = Loader.addressof(function.name());
        if (Pointer.isNull(address)) {
            throw new DeviceUnavailableException("The HIP runtime has no function " + function, true, null);
        }
        List<CType> parameters = function.parameters();
        parameterTypes = new NativeBytes(parameters.size() * Long.BYTES);
        for (int i = 0; i < parameters.size(); i++) {
            parameterTypes.buffer().putLong(i * Long.BYTES, type(parameters.get(i)).address());
        }
        // The binding's constant is that of 32-bit x86; this method asks the library.
        int abi = org.bytedeco.libffi.presets.ffi.FFI_DEFAULT_ABI();
        int status = ffi.ffi_prep_cif(
                call, abi, parameters.size(), type(function.result()), new PointerPointer<>(parameterTypes.pointer()));
        if (status != ffi.FFI_OK) {
            throw new DriverException("ffi_prep_cif of " + function, status, "libffi refuses the signature", false);
        }
    }

    static ForeignFunction of(HipFunction function) {
        return PREPARED.computeIfAbsent(function, ForeignFunction::new);
    }

    /** Calls it with a pointer to each argument. */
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
