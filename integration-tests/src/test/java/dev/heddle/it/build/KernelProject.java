package dev.heddle.it.build;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.runtime.format.Format;
import dev.heddle.toolchain.BinaryBuild;
import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.BuildLog;
import dev.heddle.toolchain.Host;
import dev.heddle.toolchain.Request;
import dev.heddle.toolchain.Settings;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A copy of what the processor wrote for some kernels, and the plugin's build of it without Maven around it. */
final class KernelProject {
    static final Path TEST_KERNELS =
            ChildProcess.ROOT.resolve("integration-tests/target/test-classes").resolve(Format.ROOT);
    static final Path SOURCE_ROOT = ChildProcess.ROOT.resolve("integration-tests/src/test/java");

    final List<String> log = new ArrayList<>();
    final List<String> resolved = new ArrayList<>();
    final Map<String, String> environment = new HashMap<>(System.getenv());
    String system = System.getProperty("os.name");
    String processor = System.getProperty("os.arch");
    Path cache;
    Optional<Path> amdDeviceLibraries = Optional.empty();

    private final Path root;

    /** Copies the kernels in a directory and below it, without their binaries. */
    KernelProject(Path root, Path originals) throws IOException {
        this(root, originals, "");
    }

    /** Takes only the kernels whose paths start with one of these. */
    KernelProject(Path root, Path originals, String... prefixes) throws IOException {
        this.root = root;
        cache = root.resolve("the cache");
        for (Path file : list(originals)) {
            if (file.toString().matches(".*\\.(kernel|c|cu|hip)")
                    && Stream.of(prefixes).anyMatch(originals.relativize(file).toString()::startsWith)) {
                Path copy = kernels().resolve(originals.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    static KernelProject ofSample(Path root) throws IOException {
        return new KernelProject(root, TEST_KERNELS.resolve(Sample.class.getName()));
    }

    static Request cpu(String mode, String... targets) throws BuildFailure {
        return Request.parse(Dialect.C, mode, List.of(targets), null);
    }

    static Request cuda(String mode, String... architectures) throws BuildFailure {
        return Request.parse(Dialect.CUDA, mode, List.of(architectures), null);
    }

    static Request amd(String mode, String... architectures) throws BuildFailure {
        return Request.parse(Dialect.HIP, mode, List.of(architectures), null);
    }

    Path classes() {
        return root.resolve("the classes");
    }

    Path kernels() {
        return classes().resolve(Format.ROOT);
    }

    Path usageTable() {
        return root.resolve("usage.tsv");
    }

    /** The kernels' files whose names end so. */
    List<Path> files(String ending) throws IOException {
        return list(kernels()).stream()
                .filter(file -> file.toString().endsWith(ending))
                .toList();
    }

    Path file(String ending) throws IOException {
        return files(ending).get(0);
    }

    void edit(String ending, UnaryOperator<String> change) throws IOException {
        Files.writeString(file(ending), change.apply(Files.readString(file(ending))));
    }

    void build(Request cpu) throws IOException, InterruptedException, BuildFailure {
        build(cpu, cuda("off"), amd("off"));
    }

    void build(Request cuda, Request amd) throws IOException, InterruptedException, BuildFailure {
        build(cpu("off"), cuda, amd);
    }

    void build(Request cpu, Request cuda, Request amd) throws IOException, InterruptedException, BuildFailure {
        log.clear();
        Settings settings = new Settings(
                classes(),
                classes(),
                List.of(SOURCE_ROOT),
                cache,
                usageTable(),
                cpu,
                cuda,
                amd,
                amdDeviceLibraries,
                true,
                2);
        Host host = new Host(system, processor, environment, this::resolve);
        new BinaryBuild(settings, host, new BuildLog(line -> {}, log::add, line -> log.add("WARNING " + line))).run();
    }

    /** The build of the test kernels has put NVRTC and LLVM into the local repository. */
    private Path resolve(String coordinates) {
        resolved.add(coordinates);
        String[] parts = coordinates.split(":", -1);
        String version = parts[parts.length - 1];
        String classifier = parts.length == 5 ? "-" + parts[3] : "";
        return Path.of(
                System.getProperty("heddle.test.repository"),
                parts[0].replace('.', '/'),
                parts[1],
                version,
                parts[1] + "-" + version + classifier + ".jar");
    }

    static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.sorted().toList();
        }
    }
}
