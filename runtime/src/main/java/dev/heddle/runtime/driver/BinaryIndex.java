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
 * The binaries that were built from one of a kernel's present modules. The file {@code <stem>.<module hash>.binaries}
 * has a line for each: its architecture, a space, and its CRC-32 in hexadecimal. A driver or the system's loader would
 * read past the end of a truncated binary, so none reaches it unchecked.
 *
 * <p>A program's first result waits for the CPU's index, so reading uses no lambda and no generated method of a record.
 */
public final class BinaryIndex {
    private final CompiledKernel kernel;
    private final String hardware;
    private final String moduleHash;
    private final Map<String, String> checksums = new LinkedHashMap<>();

    private BinaryIndex(CompiledKernel kernel, String hardware, String moduleHash) {
        this.kernel = kernel;
        this.hardware = hardware;
        this.moduleHash = moduleHash;
        String text = new String(kernel.file(suffix(moduleHash)).orElse(new byte[0]), StandardCharsets.UTF_8);
        for (String line : text.isEmpty() ? new String[0] : text.split("\n", 0)) {
            String[] words = line.strip().split(" ", -1);
            if (words.length != 2 || !Binary.isArchitecture(words[0])) {
                throw damaged(suffix(moduleHash));
            }
            checksums.put(words[0], words[1]);
        }
    }

    /** Reads the index of a kernel's GPU module, which is empty if the build made no binaries. */
    public static BinaryIndex ofGpu(CompiledKernel kernel) {
        return new BinaryIndex(kernel, "GPU", kernel.descriptor().gpu().hash());
    }

    /** The same for its CPU module. */
    public static BinaryIndex ofCpu(CompiledKernel kernel) {
        return new BinaryIndex(kernel, "CPU", kernel.descriptor().cpu().hash());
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

    public static String checksum(byte[] contents) {
        CRC32 crc = new CRC32();
        crc.update(contents);
        return Long.toHexString(crc.getValue());
    }

    public List<Binary> binaries() {
        return checksums.keySet().stream().map(Binary::new).toList();
    }

    public boolean lists(Binary binary) {
        return checksums.containsKey(binary.architecture());
    }

    /** The contents of a listed binary, as the build wrote them. */
    public byte[] read(Binary binary) {
        byte[] contents = KernelFiles.require(kernel, binary.suffix(moduleHash));
        if (!checksum(contents).equals(checksums.get(binary.architecture()))) {
            throw damaged(binary.suffix(moduleHash));
        }
        return contents;
    }

    private IllegalStateException damaged(String suffix) {
        return new IllegalStateException("The " + hardware + " code of kernel "
                + kernel.descriptor().name() + ", " + Format.resource(kernel.stem(), suffix)
                + ", is damaged. Rebuild it, and package " + Format.ROOT + " unchanged.");
    }
}
