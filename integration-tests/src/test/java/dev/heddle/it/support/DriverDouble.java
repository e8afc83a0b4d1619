package dev.heddle.it.support;

import dev.heddle.runtime.driver.support.CType;
import dev.heddle.runtime.driver.support.ForeignCaller;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.NativeBytes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Steers and questions the double that this JVM runs on, once a device of it has been listed or opened. */
public final class DriverDouble {
    private static final String CONTROL = "heddle_double_control";

    /**
     * Accesses to global memory, with no cache taken into account.
     *
     * @param requests executions of one instruction by a warp
     * @param sectors the distinct 32-byte pieces that each request touches, summed
     */
    public record Accesses(long bytes, long sectors, long requests) {}

    public record Traffic(
            String function, long blocks, int threads, Accesses reads, Accesses writes, Accesses atomics) {}

    private DriverDouble() {}

    /** Whether this JVM runs under {@code scripts/emulate} without AddressSanitizer, so that traffic is counted. */
    public static boolean countsTraffic() {
        return System.getenv("HEDDLE_EMULATE_KERNELS") != null && System.getenv("ASAN_OPTIONS") == null;
    }

    /** The launches that have finished since this was last called. The first call turns counting on. */
    public static List<Traffic> traffic() {
        return control("traffic").lines().map(DriverDouble::parse).toList();
    }

    /** The launches that finish while some work runs. Counting, which is slow, is off afterwards. */
    public static List<Traffic> traffic(Runnable work) {
        control("traffic");
        try {
            work.run();
            return traffic();
        } finally {
            control("stop-traffic");
        }
    }

    /** Overrides the variable {@code HEDDLE_EMULATE_<name>}, or with an empty value stops doing so. */
    public static void set(String name, String value) {
        control("set " + name + " " + value);
    }

    /** How often each of the driver's functions was called since this last was. */
    public static Map<String, Integer> calls() {
        Map<String, Integer> counts = new TreeMap<>();
        control("calls")
                .lines()
                .map(line -> line.split(" "))
                .forEach(words -> counts.put(words[0], Integer.valueOf(words[1])));
        return counts;
    }

    /** How many allocations, streams, events and modules exist. */
    public static int liveObjects() {
        return Integer.parseInt(control("live"));
    }

    /** Why the last call was refused. */
    public static String reason() {
        return control("reason");
    }

    /** Makes a context usable after a kernel's fault, which no real driver does. */
    public static void recover() {
        control("recover");
    }

    private static Traffic parse(String line) {
        List<String> words = List.of(line.split(" "));
        long[] n = words.stream().skip(1).mapToLong(Long::parseLong).toArray();
        IntFunction<Accesses> from = i -> new Accesses(n[i], n[i + 1], n[i + 2]);
        return new Traffic(words.get(0), n[0], (int) n[1], from.apply(2), from.apply(5), from.apply(8));
    }

    private static String control(String command) {
        ForeignFunction function = ForeignFunction.find(CONTROL, CType.POINTER, List.of(CType.POINTER))
                .orElseThrow(() -> new IllegalStateException("No driver double is loaded"));
        return NativeBytes.of(command).lend(text -> new ForeignCaller().text(function, text.address()));
    }
}
