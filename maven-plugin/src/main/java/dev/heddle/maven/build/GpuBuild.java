package dev.heddle.maven.build;

import dev.heddle.maven.toolchain.CudaPlatform;
import dev.heddle.maven.toolchain.Dialect;
import dev.heddle.maven.toolchain.Toolchain;
import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;

/** Compiles every kernel in a directory of classes for every target, and puts the binaries beside the sources. */
public final class GpuBuild {
    private final Settings settings;
    private final Host host;
    private final Log log;
    private final CompilationCache cache;

    public GpuBuild(Settings settings, Host host, Log log) {
        this.settings = settings;
        this.host = host;
        this.log = log;
        this.cache = new CompilationCache(settings.cache());
    }

    /**
     * Runs the build.
     *
     * @throws MojoFailureException if a kernel does not compile, or what the user named cannot be had
     */
    public void run() throws IOException, InterruptedException, MojoFailureException {
        List<KernelSource> kernels = KernelSource.in(settings.classes());
        Map<Binary, Toolchain> targets = new LinkedHashMap<>();
        try (Toolbox toolbox = new Toolbox(settings, host, cache, log)) {
            if (kernels.isEmpty()) {
                log.info(
                        "No kernels in " + settings.classes()
                                + ". If there should be some, add heddle-processor to the compiler's <annotationProcessorPaths>.");
            } else {
                targets.putAll(toolbox.choose(settings.cuda()));
                targets.putAll(toolbox.choose(settings.amd()));
            }
            List<Compilation> compilations = compile(kernels, targets);
            failOnErrors(compilations);
            write(compilations, targets.keySet());
        }
    }

    private List<Compilation> compile(List<KernelSource> kernels, Map<Binary, Toolchain> targets)
            throws IOException, InterruptedException {
        if (targets.isEmpty()) {
            return List.of();
        }
        log.info("Compiling " + kernels.size() + (kernels.size() == 1 ? " kernel" : " kernels") + " for "
                + describe(targets));
        ExecutorService threads = Executors.newFixedThreadPool(settings.threads());
        try {
            List<Future<Compilation>> pending = new ArrayList<>();
            for (KernelSource kernel : kernels) {
                targets.forEach(
                        (target, toolchain) -> pending.add(threads.submit(() -> compile(kernel, target, toolchain))));
            }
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

    private static String describe(Map<Binary, Toolchain> targets) {
        Map<String, StringJoiner> byToolchain = new LinkedHashMap<>();
        targets.forEach((target, toolchain) -> byToolchain
                .computeIfAbsent(toolchain.name(), name -> new StringJoiner(", ", "", " with " + name))
                .add(target.architecture()));
        return byToolchain.values().stream().map(StringJoiner::toString).collect(Collectors.joining("; "));
    }

    /** Most errors are the same for all of a vendor's architectures, and are told once. */
    private void failOnErrors(List<Compilation> compilations) throws IOException, MojoFailureException {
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
            throw new MojoFailureException(errors.values().stream()
                    .map(StringJoiner::toString)
                    .collect(Collectors.joining("\n", "GPU compilation failed:\n", "")));
        }
    }

    private void write(List<Compilation> compilations, Set<Binary> targets) throws IOException {
        OutputFiles output = new OutputFiles(settings.classes());
        Map<Path, List<Compilation>> byIndex = compilations.stream()
                .collect(Collectors.groupingBy(
                        compilation -> compilation.kernel().indexFile()));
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
        Optional<CudaPlatform> platform = host.cudaPlatform();
        boolean cuda = targets.stream().map(Dialect::of).anyMatch(Dialect.CUDA::equals);
        if (cuda && settings.bundleCudaRuntime() && platform.isPresent()) {
            output.put(
                    settings.classes().resolve(platform.get().runtimeResource()),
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
}
