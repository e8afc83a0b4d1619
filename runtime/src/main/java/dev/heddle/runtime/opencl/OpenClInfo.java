package dev.heddle.runtime.opencl;

import dev.heddle.runtime.driver.support.NativeBytes;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;

/** One of the {@code clGet...Info} calls, bound to the object that it asks about. */
record OpenClInfo(String call, Query query) {
    interface Query {
        int get(int parameter, long size, @Nullable Pointer value, @Nullable SizeTPointer sizeNeeded);
    }

    NativeBytes bytes(int parameter) {
        NativeBytes size = new NativeBytes(Long.BYTES);
        OpenClErrors.check(call, query.get(parameter, 0, null, new SizeTPointer(size.pointer())));
        // The padding lets any number be read as a long.
        long needed = size.buffer().getLong(0);
        NativeBytes value = new NativeBytes(Math.toIntExact(needed + Long.BYTES));
        OpenClErrors.check(call, query.get(parameter, needed, value.pointer(), null));
        return value;
    }

    long number(int parameter) {
        return bytes(parameter).buffer().getLong(0);
    }

    String text(int parameter) {
        return bytes(parameter).text(0).strip();
    }
}
