package dev.heddle.runtime.hip;

import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.lang.ref.Reference;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/** Calls HIP with argument memory that it reuses, so it serves one thread at a time. */
final class HipCaller {
    private static final int MAX_ARGUMENTS = 11;

    /** On a little-endian machine, a narrow argument is the start of its eight bytes. */
    private final NativeBytes values = new NativeBytes(MAX_ARGUMENTS * Long.BYTES);

    private final NativeBytes addresses = new NativeBytes(MAX_ARGUMENTS * Long.BYTES);
    private final PointerPointer<Pointer> arguments = new PointerPointer<>(addresses.pointer());
    private final NativeBytes result = new NativeBytes(Long.BYTES);
    private final NativeBytes out = new NativeBytes(Long.BYTES);

    HipCaller() {
        for (int i = 0; i < MAX_ARGUMENTS; i++) {
            addresses.buffer().putLong(i * Long.BYTES, values.address() + (long) i * Long.BYTES);
        }
    }

    /** Calls a function of the runtime and throws if it fails. */
    void check(HipFunction function, long... given) {
        int error = (int) call(function, given);
        if (error != HipConstants.hipSuccess) {
            String name = text(HipFunction.hipGetErrorName, error);
            throw new DriverException(function.name(), error, name, error == HipConstants.hipErrorOutOfMemory);
        }
    }

    /** Calls a function of the runtime that stores a handle or an {@code int} through its first parameter. */
    long get(HipFunction function, long... rest) {
        long[] all = new long[rest.length + 1];
        System.arraycopy(rest, 0, all, 1, rest.length);
        all[0] = out.address();
        out.buffer().putLong(0, 0);
        check(function, all);
        return out.buffer().getLong(0);
    }

    /** Calls a function that returns a static string. */
    String text(HipFunction function, int code) {
        return new BytePointer(NativeBytes.at(call(function, code))).getString();
    }

    long call(HipFunction function, long... given) {
        if (given.length != function.parameters().size()) {
            throw new IllegalArgumentException(function + " takes " + function.parameters());
        }
        for (int i = 0; i < given.length; i++) {
            values.buffer().putLong(i * Long.BYTES, given[i]);
        }
        try {
            ForeignFunction.of(function).call(result.pointer(), arguments);
            return result.buffer().getLong(0);
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
