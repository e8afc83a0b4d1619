package dev.heddle.toolchain;

import dev.heddle.toolchain.compiler.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one GPU function needs, as its compiler reported it.
 *
 * @param registers per thread; on AMD, vector and accumulation registers
 * @param spilledBytes per thread, from registers to memory
 * @param stackBytes per thread: spills, and local arrays that did not become registers
 * @param sharedBytes per block
 */
public record FunctionUsage(String function, int registers, int spilledBytes, int stackBytes, int sharedBytes) {
    private static final Pattern START = Pattern.compile("(?:Compiling entry function '|Function Name: )(\\w+)");

    /** Reads the statistics of ptxas or the resource remarks of clang. */
    static List<FunctionUsage> parse(Dialect dialect, String log) {
        List<FunctionUsage> usages = new ArrayList<>();
        String[] sections = START.split(log, -1);
        Matcher start = START.matcher(log);
        for (int i = 1; start.find(); i++) {
            String section = sections[i];
            usages.add(
                    switch (dialect) {
                        case C -> throw new IllegalArgumentException("Only GPU compilers report usage");
                        case CUDA ->
                            new FunctionUsage(
                                    start.group(1),
                                    number(section, "Used (\\d+) registers"),
                                    number(section, "(\\d+) bytes spill stores"),
                                    number(section, "(\\d+) bytes stack frame"),
                                    number(section, "(\\d+) bytes smem"));
                        // Scalar registers spill to the lanes of a vector register, not to memory.
                        case HIP ->
                            new FunctionUsage(
                                    start.group(1),
                                    number(section, "VGPRs: (\\d+)") + number(section, "AGPRs: (\\d+)"),
                                    number(section, "VGPRs Spill: (\\d+)") * Integer.BYTES,
                                    number(section, "ScratchSize \\[bytes/lane]: (\\d+)"),
                                    number(section, "LDS Size \\[bytes/block]: (\\d+)"));
                    });
        }
        usages.sort(Comparator.comparing(FunctionUsage::function));
        return usages;
    }

    /** Compilers leave out what a function has none of. */
    private static int number(String section, String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(section);
        return matcher.find() ? Integer.parseInt(matcher.group(1)) : 0;
    }
}
