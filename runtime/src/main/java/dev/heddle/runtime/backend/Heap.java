package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.ElementType;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a call gets the host memory that grows with its grids, which it takes before its first write.
 *
 * <p>Afterwards it makes only small objects and rows of scratch. There is room for those in a reserve, which no
 * allocation here can displace, and which the collector gives up before any other allocation would fail.
 */
public final class Heap {
    /** A program that makes only smaller arrays is spared the reserve. */
    private static final long LARGE_BYTES = 1 << 16;

    private static final int HEADER_BYTES = 16;
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory();

    /** At least one of G1's regions, without which it can allocate nothing. */
    private static final int RESERVE_BYTES = (int) Math.max(2 << 20, Math.min(32 << 20, MOST_BYTES >> 10)) - 64;

    private static volatile SoftReference<byte @Nullable []> reserve = new SoftReference<>(null);
    private static volatile @Nullable LongConsumer watcher;

    private Heap() {}

    /** For tests: has the bytes of each allocation told to something that may throw {@link OutOfMemoryError}. */
    public static void watch(@Nullable LongConsumer next) {
        watcher = next;
    }

    /** Comes before an allocation that is made elsewhere, as outside the heap. */
    public static void announce(long bytes) {
        LongConsumer watching = watcher;
        if (watching != null) {
            watching.accept(bytes);
        }
    }

    /** A primitive array of any rank. */
    public static Object array(ElementType type, int... shape) {
        double bytes = HEADER_BYTES + (double) shape[shape.length - 1] * type.bytes();
        for (int axis = shape.length - 2; axis >= 0; axis--) {
            bytes = HEADER_BYTES + shape[axis] * (bytes + Integer.BYTES);
        }
        if (bytes > MOST_BYTES) {
            throw new OutOfMemoryError("an array would take " + (long) bytes + " bytes");
        }
        announce((long) bytes);
        byte[] held = bytes < LARGE_BYTES ? reserve.get() : reserved();
        try {
            return shape.length == 1
                    ? Array.newInstance(type.primitive(), shape[0])
                    : Array.newInstance(type.primitive(), shape);
        } finally {
            Reference.reachabilityFence(held);
        }
    }

    /** Comes before a call overwrites what it reads, and so must not stop halfway. */
    public static void requireReserve() {
        reserved();
    }

    /** What to tell a user whose call has run out of memory. */
    public static DeviceMemoryException exhausted(String call, OutOfMemoryError cause) {
        return new DeviceMemoryException(
                "No room for " + call + " (" + cause.getMessage() + "): the Java heap holds at most " + MOST_BYTES
                        + " bytes (see -Xmx)",
                cause);
    }

    /** Takes either that error or an unchecked exception, which stays as it is. */
    public static RuntimeException explained(String call, Throwable thrown) {
        return thrown instanceof OutOfMemoryError error ? exhausted(call, error) : (RuntimeException) thrown;
    }

    private static byte[] reserved() {
        byte[] bytes = reserve.get();
        if (bytes == null) {
            bytes = new byte[RESERVE_BYTES];
            reserve = new SoftReference<>(bytes);
        }
        return bytes;
    }
}
