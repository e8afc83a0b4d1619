package dev.heddle.runtime.hip;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.support.ForeignCaller;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls HIP, for one thread at a time. */
final class HipCaller {
    private static final Map<HipFunction, ForeignFunction> PREPARED = new ConcurrentHashMap<>();

    private final ForeignCaller caller = new ForeignCaller();
    private final NativeBytes out = new NativeBytes(Long.BYTES);

    /** Calls a function of the runtime and throws if it fails. */
    void check(HipFunction function, long... given) {
        int error = call(function, given);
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

    /** Calls a function that names an error code. */
    String text(HipFunction function, int code) {
        return caller.text(prepared(function), code);
    }

    /** Returns the function's error code. */
    int call(HipFunction function, long... given) {
        return (int) caller.call(prepared(function), given);
    }

    private static ForeignFunction prepared(HipFunction function) {
        return PREPARED.computeIfAbsent(
                function,
                missing -> ForeignFunction.find(missing.name(), missing.result(), missing.parameters())
                        .orElseThrow(() -> new DeviceUnavailableException(
                                "The HIP runtime has no function " + missing, true, null)));
    }
}
