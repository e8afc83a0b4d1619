package dev.heddle.runtime.driver;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.Format;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/**
 * The binaries that were built from a kernel's present sources. The file {@code <stem>.<module hash>.binaries} has a
 * line for each: its architecture, a space, and its CRC-32 in hexadecimal. A driver is given a binary without its length
 * and would read past the end of a truncated one, so none reaches it unchecked.
 */
public final class BinaryIndex {
    private final CompiledKernel kernel;
    private final String moduleHash;
    private final Map<Binary, String> checksums = new LinkedHashMap<>();

    /** Reads a kernel's index, which is empty if the build made no binaries. */
    public BinaryIndex(CompiledKernel kernel) {
        this.kernel = kernel;
        moduleHash = kernel.descriptor().gpu().hash();
        String text = new String(kernel.file(suffix(moduleHash)).orElse(new byte[0]), StandardCharsets.UTF_8);
        for (String line : text.lines().toList()) {
            String[] words = line.split(" ", -1);
            if (words.length != 2 || !Binary.isArchitecture(words[0])) {
                throw damaged(suffix(moduleHash));
            }
            checksums.put(new Binary(words[0]), words[1]);
        }
    }

    /** What follows a kernel's stem in the name of its index. */
    public static String suffix(String moduleHash) {
        return "." + moduleHash + ".binaries";
    }

    /** The index of binaries with these contents. */
    public static byte[] write(Map<Binary, byte[]> binaries) {
        return binaries.entrySet().stream()
                .map(binary -> binary.getKey().architecture() + " " + checksum(binary.getValue()) + "\n")
                .sorted()
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
    }

    public List<Binary> binaries() {
        return List.copyOf(checksums.keySet());
    }

    /** The contents of a listed binary, as the build wrote them. */
    public byte[] read(Binary binary) {
        byte[] contents = KernelFiles.require(kernel, binary.suffix(moduleHash));
        if (!checksum(contents).equals(checksums.get(binary))) {
            throw damaged(binary.suffix(moduleHash));
        }
        return contents;
    }

    private IllegalStateException damaged(String suffix) {
        return new IllegalStateException("The GPU code of kernel "
                + kernel.descriptor().name() + ", " + Format.resource(kernel.stem(), suffix)
                + ", is damaged. Rebuild it, and package " + Format.ROOT + " unchanged.");
    }

    private static String checksum(byte[] contents) {
        CRC32 crc = new CRC32();
        crc.update(contents);
        return Long.toHexString(crc.getValue());
    }
}
