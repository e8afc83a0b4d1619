package dev.heddle.runtime.cpu.machine;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the operating system says of the processor's caches. */
public final class Caches {
    private static final long ASSUMED_BYTES = 2 << 20;

    /** Larger tiles gain little, and other programs share the last level. */
    private static final long MOST_BYTES = 8 << 20;

    /** What one thread may expect to stay in cache. */
    public static final long BYTES_PER_THREAD = Math.min(MOST_BYTES, share());

    private Caches() {}

    /** Three quarters of one processor's part of the second and third levels. Only Linux is asked. */
    private static long share() {
        try {
            return (shareOf("index2") + shareOf("index3")) * 3 / 4;
        } catch (IOException | NumberFormatException e) {
            return ASSUMED_BYTES;
        }
    }

    private static long shareOf(String level) throws IOException {
        Path cache = Path.of("/sys/devices/system/cpu/cpu0/cache", level);
        long bytes = 1024
                * Long.parseLong(Files.readString(cache.resolve("size")).strip().replace("K", ""));
        String sharers =
                Files.readString(cache.resolve("shared_cpu_map")).strip().replace(",", "");
        return bytes / Math.max(1, new BigInteger(sharers, 16).bitCount());
    }
}
