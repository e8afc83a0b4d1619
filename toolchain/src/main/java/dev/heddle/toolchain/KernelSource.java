package dev.heddle.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A kernel as the annotation processor left it in a directory of classes.
 *
 * @param binaries the directory for its machine code
 */
public record KernelSource(Path descriptorFile, KernelDescriptor descriptor, Path binaries) {
    /** With their binaries beside them. */
    public static List<KernelSource> in(Path classes) throws IOException, BuildFailure {
        return in(classes, classes);
    }

    /** With their binaries under another root of the class path. */
    public static List<KernelSource> in(Path classes, Path output) throws IOException, BuildFailure {
        List<KernelSource> kernels = new ArrayList<>();
        for (Path file : resources(classes)) {
            if (file.toString().endsWith(Format.DESCRIPTOR_SUFFIX)) {
                try {
                    kernels.add(new KernelSource(
                            file,
                            DescriptorReader.read(Files.readString(file)),
                            output.resolve(classes.relativize(file.getParent()))));
                } catch (IllegalStateException e) {
                    throw new BuildFailure("Cannot read " + file + " (the plugin must be as new as heddle-processor). "
                            + e.getMessage());
                }
            }
        }
        return kernels;
    }

    /** All of Heddle's files among the classes, in a fixed order. */
    static List<Path> resources(Path classes) throws IOException {
        Path root = classes.resolve(Format.ROOT);
        if (!Files.isDirectory(root)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** A kernel that the CPU's compiler declined has no C source. */
    public boolean has(Dialect dialect) {
        return dialect != Dialect.C || !descriptor.cpu().entries().isEmpty();
    }

    /** What the last build made of one of its sources. */
    public List<String> builtArchitectures(Dialect dialect) throws IOException {
        Path index = indexFile(dialect);
        return (Files.exists(index) ? Files.readAllLines(index) : List.<String>of())
                .stream().map(line -> line.split(" ", 2)[0]).toList();
    }

    String text(Dialect dialect) throws IOException {
        return Files.readString(file(dialect.suffix()));
    }

    Path binaryFile(Binary target) {
        return binaries.resolve(baseName() + target.suffix(hash(Dialect.of(target))));
    }

    Path indexFile(Dialect dialect) {
        return binaries.resolve(baseName() + BinaryIndex.suffix(hash(dialect)));
    }

    private String hash(Dialect dialect) {
        return dialect == Dialect.C ? descriptor.cpu().hash() : descriptor.gpu().hash();
    }

    public Path file(String suffix) {
        return descriptorFile.resolveSibling(baseName() + suffix);
    }

    /** As a tuning file names the kernel. */
    public String stem() {
        return descriptorFile.getName(descriptorFile.getNameCount() - 2) + "/" + baseName();
    }

    private String baseName() {
        String name = descriptorFile.getFileName().toString();
        return name.substring(0, name.length() - Format.DESCRIPTOR_SUFFIX.length());
    }
}
