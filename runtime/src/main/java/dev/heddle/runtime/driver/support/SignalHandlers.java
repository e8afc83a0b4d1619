package dev.heddle.runtime.driver.support;

import java.lang.ref.Reference;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers in place. pocl replaces them when it starts, as do LLVM and MPI's transports,
 * and then a division by zero anywhere in the Java program gives a number instead of an exception.
 */
public final class SignalHandlers {
    private static final int STANDARD_SIGNALS = 31;

    /** Room for a {@code struct sigaction}, which starts with the handler. */
    private static final int ACTION_BYTES = 256;

    private static final long DEFAULT_HANDLER = 0;

    private SignalHandlers() {}

    /** Runs one call at a time, since a second could take the platform's handlers for the JVM's. */
    public static synchronized <T> T keptDuring(Supplier<T> call) {
        if (NativeLibraries.WINDOWS) {
            return call.get();
        }
        ForeignFunction sigaction = ForeignFunction.find(
                        "sigaction", CType.INT, List.of(CType.INT, CType.POINTER, CType.POINTER))
                .orElseThrow();
        ForeignCaller caller = new ForeignCaller();
        NativeBytes saved = new NativeBytes((STANDARD_SIGNALS + 1) * ACTION_BYTES);
        for (int signal = 1; signal <= STANDARD_SIGNALS; signal++) {
            caller.call(sigaction, signal, 0, saved.address() + (long) signal * ACTION_BYTES);
        }
        try {
            return call.get();
        } finally {
            for (int signal = 1; signal <= STANDARD_SIGNALS; signal++) {
                if (saved.buffer().getLong(signal * ACTION_BYTES) != DEFAULT_HANDLER) {
                    caller.call(sigaction, signal, saved.address() + (long) signal * ACTION_BYTES, 0);
                }
            }
            Reference.reachabilityFence(saved);
        }
    }
}
