package dev.heddle.runtime.format;

import java.util.List;
import java.util.Map;

/**
 * A kernel's GPU code, which is the same in every dialect.
 *
 * @param hash of the emitted sources. Binaries carry it in their names, so a stale one is never found.
 */
public record GpuModule(String hash, List<Entry> entries) {
    /**
     * A function that the host launches.
     *
     * @param schedule which algorithm it belongs to
     * @param sizes what the schedule fixed at compile time, such as threads per block
     */
    public record Entry(String function, String schedule, Map<String, Integer> sizes) {}
}
