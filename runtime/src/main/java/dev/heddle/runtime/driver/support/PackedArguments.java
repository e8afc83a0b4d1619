package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.driver.Arguments;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/**
 * The {@code extra} list of a CUDA or HIP launch, built once. It passes all arguments as one block with its size, which
 * unlike a list of pointers the driver can check.
 */
public final class PackedArguments {
    private static final int SIZE_AT = 5 * Long.BYTES;
    private static final int BLOCK_AT = SIZE_AT + Long.BYTES;

    private final NativeBytes memory = new NativeBytes(BLOCK_AT + Arguments.MAX_BYTES + Long.BYTES);
    private final ByteBuffer block =
            memory.buffer().slice(BLOCK_AT, Arguments.MAX_BYTES + Long.BYTES).order(ByteOrder.nativeOrder());
    private final PointerPointer<Pointer> list = new PointerPointer<>(memory.pointer());

    /** Takes the vendor's markers for the block, for its size and for the end of the list. */
    public PackedArguments(long blockMarker, long sizeMarker, long endMarker) {
        long base = memory.address();
        memory.buffer()
                .asLongBuffer()
                .put(new long[] {blockMarker, base + BLOCK_AT, sizeMarker, base + SIZE_AT, endMarker});
    }

    /** The list, valid until the next call. */
    public PointerPointer<Pointer> of(Arguments arguments) {
        memory.buffer().putLong(SIZE_AT, arguments.pack(block));
        return list;
    }
}
