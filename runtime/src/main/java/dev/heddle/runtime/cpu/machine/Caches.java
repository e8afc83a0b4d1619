package dev.heddle.runtime.cpu.machine;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the operating system says of the processor's caches. Only Linux is asked. */
public final class Caches {
    /** Larger tiles gain little, and other programs share the last level. */
    private static final long MOST_BYTES = 8 << 20;

    /** One processor's part of the second level. */
    public static final long NEAR_BYTES = shareOf("index2", 512 << 10);

    /** What one thread may expect to stay in cache: three quarters of its part of the second and third levels. */
    public static final long BYTES_PER_THREAD = Math.min(MOST_BYTES, (NEAR_BYTES + shareOf("index3", 2 << 20)) * 3 / 4);

    private static final long OUTGROWN_BYTES = 3L * Runtime.getRuntime().availableProcessors() * BYTES_PER_THREAD / 2;

    private Caches() {}

    /** Whether a pass over so many cells finds nothing of the pass before in cache, so that its stores may bypass that. */
    public static boolean isOutgrownBy(long cells, int cellBytes) {
        return cells > OUTGROWN_BYTES / cellBytes;
    }

    private static long shareOf(String level, long assumed) {
        Path cache = Path.of("/sys/devices/system/cpu/cpu0/cache", level);
        try {
            long bytes = 1024
                    * Long.parseLong(
                            Files.readString(cache.resolve("size")).strip().replace("K", ""));
            String sharers =
                    Files.readString(cache.resolve("shared_cpu_map")).strip().replace(",", "");
            return bytes / Math.max(1, new BigInteger(sharers, 16).bitCount());
        } catch (IOException | NumberFormatException e) {
            return assumed;
        }
    }
}
