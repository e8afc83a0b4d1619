package dev.heddle.runtime.opencl;

import dev.heddle.runtime.driver.support.NativeBytes;
import org.bytedeco.javacpp.SizeTPointer;

/** A reusable {@code size_t[3]}. */
final class Sizes {
    private final NativeBytes memory = new NativeBytes(3 * Long.BYTES);
    private final SizeTPointer pointer = new SizeTPointer(memory.pointer());

    SizeTPointer of(long x, long y, long z) {
        memory.buffer().clear().putLong(x).putLong(y).putLong(z);
        return pointer;
    }
}
