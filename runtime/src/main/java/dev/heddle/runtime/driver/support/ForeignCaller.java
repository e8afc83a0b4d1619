package dev.heddle.runtime.driver.support;

import java.lang.ref.Reference;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/** Calls foreign functions with argument memory that it reuses, so it serves one thread at a time. */
public final class ForeignCaller {
    private static final int MAX_ARGUMENTS = 16;

    /** On a little-endian machine, a narrow argument is the start of its eight bytes. */
    private final NativeBytes values = new NativeBytes(MAX_ARGUMENTS * Long.BYTES);

    private final NativeBytes addresses = new NativeBytes(MAX_ARGUMENTS * Long.BYTES);
    private final PointerPointer<Pointer> arguments = new PointerPointer<>(addresses.pointer());
    private final NativeBytes result = new NativeBytes(Long.BYTES);

    public ForeignCaller() {
        for (long i = 0; i < MAX_ARGUMENTS; i++) {
            addresses.buffer().putLong(values.address() + i * Long.BYTES);
        }
    }

    public long call(ForeignFunction function, long... given) {
        if (given.length != function.parameters()) {
            throw new IllegalArgumentException(
                    given.length + " arguments for " + function.parameters() + " parameters");
        }
        for (int i = 0; i < given.length; i++) {
            values.buffer().putLong(i * Long.BYTES, given[i]);
        }
        try {
            function.call(result.pointer(), arguments);
            return result.buffer().getLong(0);
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(function);
        }
    }

    /** Calls a function that returns a string of its own. */
    public String text(ForeignFunction function, long... given) {
        return new BytePointer(NativeBytes.at(call(function, given))).getString();
    }
}
