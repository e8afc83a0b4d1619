package dev.heddle.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.clang.BridgeFiles;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.Outcome;
import dev.heddle.toolchain.compiler.AmdCompiler;
import dev.heddle.toolchain.compiler.CudaPlatform;
import dev.heddle.toolchain.compiler.Dialect;
import dev.heddle.toolchain.compiler.Toolchain;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/** Compiles every kernel in a directory of classes for every target, and puts the binaries under the paths of the sources. */
public final class BinaryBuild {
    private record Task(KernelSource kernel, Binary target, Toolchain toolchain) {}

    private final Settings settings;
    private final Host host;
    private final BuildLog log;
    private final CompilationCache cache;

    public BinaryBuild(Settings settings, Host host, BuildLog log) {
        this.settings = settings;
        this.host = host;
        this.log = log;
        this.cache = new CompilationCache(settings.cache());
    }

    /**
     * Runs the build.
     *
     * @throws BuildFailure if a kernel does not compile, or what the user named cannot be had
     */
    public void run() throws IOException, InterruptedException, BuildFailure {
        if (settings.threads() < 0) {
            throw new BuildFailure(
                    "The option threads is " + settings.threads() + "; write a count, or 0 for one per processor");
        }
        List<KernelSource> kernels = KernelSource.in(settings.classes(), settings.output());
        Map<Binary, Toolchain> targets = new LinkedHashMap<>();
        try (Toolbox toolbox = new Toolbox(settings, host, cache, log)) {
            if (kernels.isEmpty()) {
                log.info("No kernels in " + settings.classes()
                        + ". If there should be some, see that javac runs heddle-processor.");
            } else {
                if (kernels.stream().anyMatch(kernel -> kernel.has(Dialect.C))) {
                    targets.putAll(toolbox.choose(settings.cpu()));
                }
                targets.putAll(toolbox.choose(settings.cuda()));
                targets.putAll(toolbox.choose(settings.amd()));
            }
            List<Compilation> compilations = withoutRefusedFrames(compile(plan(kernels, targets, toolbox)));
            failOnErrors(compilations);
            write(compilations, targets);
        }
    }

    /** The few kernels that call ROCm's device libraries may need another compiler than the rest. */
    private List<Task> plan(List<KernelSource> kernels, Map<Binary, Toolchain> targets, Toolbox toolbox)
            throws IOException, InterruptedException {
        List<Binary> amd = targets.keySet().stream()
                .filter(target -> Dialect.of(target) == Dialect.HIP)
                .toList();
        Map<KernelSource, String> libraryUsers = new LinkedHashMap<>();
        for (KernelSource kernel : amd.isEmpty() ? List.<KernelSource>of() : kernels) {
            List<String> functions = AmdCompiler.libraryFunctions(kernel.text(Dialect.HIP));
            if (!functions.isEmpty()) {
                libraryUsers.put(kernel, kernel.descriptor().name() + " (" + String.join(", ", functions) + ")");
            }
        }
        Map<Binary, Toolchain> withLibraries = new LinkedHashMap<>(targets);
        if (!libraryUsers.isEmpty()) {
            amd.forEach(withLibraries::remove);
            withLibraries.putAll(toolbox.chooseWithAmdLibraries(amd, String.join(", ", libraryUsers.values())));
        }
        List<Task> tasks = new ArrayList<>();
        for (KernelSource kernel : kernels) {
            (libraryUsers.containsKey(kernel) ? withLibraries : targets).forEach((target, toolchain) -> {
                if (kernel.has(toolchain.dialect())) {
                    tasks.add(new Task(kernel, target, toolchain));
                }
            });
        }
        return tasks;
    }

    private List<Compilation> compile(List<Task> tasks) throws IOException, InterruptedException {
        if (tasks.isEmpty()) {
            return List.of();
        }
        long kernels = tasks.stream()
                .map(task -> task.kernel.descriptorFile())
                .distinct()
                .count();
        log.info("Compiling " + kernels + (kernels == 1 ? " kernel" : " kernels") + " for " + describe(tasks));
        ExecutorService threads = Executors.newFixedThreadPool(
                settings.threads() == 0 ? Runtime.getRuntime().availableProcessors() : settings.threads());
        try {
            List<Future<Compilation>> pending = tasks.stream()
                    .map(task -> threads.submit(() -> compile(task.kernel, task.target, task.toolchain)))
                    .toList();
            List<Compilation> compilations = new ArrayList<>();
            for (Future<Compilation> compilation : pending) {
                compilations.add(compilation.get());
            }
            return compilations;
        } catch (ExecutionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        } finally {
            threads.shutdownNow();
        }
    }

    private Compilation compile(KernelSource kernel, Binary target, Toolchain toolchain)
            throws IOException, InterruptedException {
        boolean fastMath = kernel.descriptor().gpu().fastMath();
        return new Compilation(
                kernel, target, cache.compile(toolchain, kernel.text(toolchain.dialect()), target, fastMath));
    }

    private static String describe(List<Task> tasks) {
        Map<String, Set<String>> byToolchain = new LinkedHashMap<>();
        tasks.forEach(task -> byToolchain
                .computeIfAbsent(task.toolchain.name(), name -> new LinkedHashSet<>())
                .add(task.target.architecture()));
        return byToolchain.entrySet().stream()
                .map(toolchain -> String.join(", ", toolchain.getValue()) + " with " + toolchain.getKey())
                .collect(Collectors.joining("; "));
    }

    private List<Compilation> withoutRefusedFrames(List<Compilation> compilations) {
        Map<Boolean, List<Compilation>> byRefusal = compilations.stream()
                .collect(Collectors.partitioningBy(
                        compilation -> Clang.refusedFrame(compilation.result().outcome())));
        for (Compilation refused : byRefusal.getOrDefault(true, List.of())) {
            log.warn("Kernel " + refused.kernel().descriptor().name() + " gets no binary for "
                    + refused.target().architecture() + ", where it would need more than "
                    + (CompilerOptions.MAX_CPU_FRAME_BYTES >> 10) + " KiB of stack. It will run in its JVM form.");
        }
        return byRefusal.getOrDefault(false, List.of());
    }

    /** Most errors are the same for all of a dialect's architectures, and are told once. */
    private void failOnErrors(List<Compilation> compilations) throws IOException, BuildFailure {
        Map<String, StringJoiner> errors = new LinkedHashMap<>();
        for (Compilation compilation : compilations) {
            Outcome outcome = compilation.result().outcome();
            if (!outcome.succeeded()) {
                log.debug(outcome.log());
                for (String error : new CompilerErrors(compilation.kernel(), settings.sourceRoots())
                        .of(compilation.dialect(), outcome.log())) {
                    errors.computeIfAbsent(error, text -> new StringJoiner(", ", text + " (", ")"))
                            .add(compilation.target().architecture());
                }
            }
        }
        if (!errors.isEmpty()) {
            throw new BuildFailure(errors.values().stream()
                    .map(StringJoiner::toString)
                    .collect(Collectors.joining("\n", "Kernel compilation failed:\n", "")));
        }
    }

    private void write(List<Compilation> compilations, Map<Binary, Toolchain> targets)
            throws IOException, InterruptedException {
        OutputFiles output = new OutputFiles(settings.output());
        Map<Path, List<Compilation>> byIndex = compilations.stream()
                .collect(Collectors.groupingBy(
                        compilation -> compilation.kernel().indexFile(compilation.dialect())));
        for (Map.Entry<Path, List<Compilation>> kernel : byIndex.entrySet()) {
            Map<Binary, byte[]> binaries = new LinkedHashMap<>();
            for (Compilation compilation : kernel.getValue()) {
                byte[] contents = Files.readAllBytes(compilation.result().binary());
                output.put(compilation.kernel().binaryFile(compilation.target()), contents);
                binaries.put(compilation.target(), contents);
            }
            // The index comes last, so that it never lists a binary that is not there.
            output.put(kernel.getKey(), BinaryIndex.write(binaries));
        }
        writeBridges(targets, output);
        Optional<CudaPlatform> platform = host.cudaPlatform();
        boolean cuda = targets.keySet().stream().map(Dialect::of).anyMatch(Dialect.CUDA::equals);
        if (cuda && settings.bundleCudaRuntime() && platform.isPresent()) {
            output.put(
                    settings.output().resolve(platform.get().runtimeResource()),
                    platform.get().runtimeLibrary(host.artifacts()));
        }
        output.put(settings.usageTable(), UsageTable.of(compilations).getBytes(StandardCharsets.UTF_8));
        output.removeStale();
        if (!compilations.isEmpty()) {
            long reused = compilations.stream()
                    .filter(compilation -> compilation.result().reused())
                    .count();
            log.info("Binaries: " + (compilations.size() - reused) + " compiled, " + reused + " from the cache");
        }
    }

    /** One for each platform, whichever of its instruction sets are built. */
    private void writeBridges(Map<Binary, Toolchain> targets, OutputFiles output)
            throws IOException, InterruptedException {
        Map<CpuPlatform, Toolchain> platforms = new EnumMap<>(CpuPlatform.class);
        targets.forEach((target, toolchain) -> target.platform().ifPresent(named -> platforms.put(named, toolchain)));
        for (Map.Entry<CpuPlatform, Toolchain> entry : platforms.entrySet()) {
            CpuPlatform platform = entry.getKey();
            CompilationCache.Entry bridge =
                    cache.compile(entry.getValue(), BridgeFiles.source(), platform.baseline(), false);
            if (!bridge.outcome().succeeded()) {
                throw new IOException("The bridge for " + platform + " does not compile:\n"
                        + bridge.outcome().log());
            }
            byte[] contents = Files.readAllBytes(bridge.binary());
            output.put(settings.output().resolve(BridgeFiles.library(platform)), contents);
            output.put(
                    settings.output().resolve(BridgeFiles.checksum(platform)),
                    BinaryIndex.checksum(contents).getBytes(StandardCharsets.UTF_8));
        }
    }
}
