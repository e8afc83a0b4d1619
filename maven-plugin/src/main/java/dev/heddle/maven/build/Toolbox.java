package dev.heddle.maven.build;

import dev.heddle.maven.toolchain.AmdCompilers;
import dev.heddle.maven.toolchain.CommandLineCompiler;
import dev.heddle.maven.toolchain.CpuCompiler;
import dev.heddle.maven.toolchain.CudaPlatform;
import dev.heddle.maven.toolchain.Dialect;
import dev.heddle.maven.toolchain.InstalledDrivers;
import dev.heddle.maven.toolchain.Nvrtc;
import dev.heddle.maven.toolchain.Toolchain;
import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.LlvmJar;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;

/** Finds a toolchain for each target by letting the candidates compile a probe, and closes them in the end. */
final class Toolbox implements AutoCloseable {
    private final Settings settings;
    private final Host host;
    private final CompilationCache cache;
    private final Log log;
    private final List<Toolchain> opened = new ArrayList<>();

    Toolbox(Settings settings, Host host, CompilationCache cache, Log log) {
        this.settings = settings;
        this.host = host;
        this.cache = cache;
        this.log = log;
    }

    /**
     * The requested targets that can be built here.
     *
     * @throws MojoFailureException if the user named a target or a compiler, and it cannot be had
     */
    Map<Binary, Toolchain> choose(Request request) throws IOException, InterruptedException, MojoFailureException {
        if (request.mode() == Request.Mode.OFF) {
            return Map.of();
        }
        if (request.mode() == Request.Mode.DRIVER && !InstalledDrivers.has(request.dialect(), host.environment())) {
            log.info("Skipping " + request.vendor() + " binaries: this machine has no " + request.vendor() + " driver");
            return Map.of();
        }
        Map<Binary, Toolchain> chosen = new LinkedHashMap<>();
        // The first obstacle is that of the best candidate, and so the one worth removing.
        Map<Binary, String> obstacles = new LinkedHashMap<>();
        List<Candidate> candidates = candidates(request);
        List<Binary> open = new ArrayList<>(request.targets(host));
        for (int i = 0; i < candidates.size() && !open.isEmpty(); i++) {
            Toolchain toolchain;
            try {
                toolchain = candidates.get(i).open();
            } catch (IOException e) {
                open.forEach(target -> obstacles.putIfAbsent(target, firstError(String.valueOf(e.getMessage()))));
                continue;
            }
            opened.add(toolchain);
            for (Binary target : open) {
                Outcome probe = cache.compile(toolchain, request.dialect().probe(), target, false)
                        .outcome();
                if (probe.succeeded()) {
                    chosen.put(target, toolchain);
                } else {
                    obstacles.putIfAbsent(target, toolchain.name() + " says \"" + firstError(probe.log()) + "\"");
                }
            }
            open.removeAll(chosen.keySet());
        }
        if (!open.isEmpty()) {
            report(
                    request,
                    open,
                    obstacles.getOrDefault(open.get(0), "found neither hipcc nor clang"),
                    chosen.isEmpty());
        }
        return chosen;
    }

    @Override
    public void close() {
        opened.forEach(Toolchain::close);
    }

    private interface Candidate {
        Toolchain open() throws IOException, InterruptedException;
    }

    private List<Candidate> candidates(Request request) {
        Optional<String> named = request.compiler();
        if (request.dialect() == Dialect.C) {
            return named.isPresent() ? List.of(() -> CpuCompiler.installed(named.get())) : clangs();
        }
        if (request.dialect() == Dialect.CUDA) {
            return List.of(() -> named.isPresent() ? CommandLineCompiler.nvcc(named.get()) : nvrtc());
        }
        return named.map(List::of).orElseGet(() -> AmdCompilers.installed(host.environment())).stream()
                .<Candidate>map(program -> () -> CommandLineCompiler.amd(program, settings.amdDeviceLibraries()))
                .toList();
    }

    /** Maven's clang gives every machine the same binaries. Its jar for Windows takes 900 MB, so there it comes last. */
    private List<Candidate> clangs() {
        List<Candidate> clangs = new ArrayList<>();
        Clang.onPath(host.environment())
                .forEach(program -> clangs.add(() -> CpuCompiler.installed(program.toString())));
        boolean windows = host.cpuPlatform().equals(Optional.of(CpuPlatform.WINDOWS_X86_64));
        clangs.add(windows ? clangs.size() : 0, this::clangFromMaven);
        return clangs;
    }

    private Toolchain clangFromMaven() throws IOException, InterruptedException {
        CpuPlatform platform = host.cpuPlatform()
                .orElseThrow(
                        () -> new IOException("Maven has no clang for " + host.system() + " on " + host.processor()));
        return CpuCompiler.fromMaven(new LlvmJar(platform), host.artifacts(), settings.cache());
    }

    private Toolchain nvrtc() throws IOException {
        CudaPlatform platform = host.cudaPlatform()
                .orElseThrow(
                        () -> new IOException("there is no NVRTC for " + host.system() + " on " + host.processor()));
        return new Nvrtc(platform, host.artifacts(), host.environment());
    }

    private void report(Request request, List<Binary> missing, String obstacle, boolean nothingBuilt)
            throws MojoFailureException {
        String what = missing.stream().map(Binary::architecture).collect(Collectors.joining(", ")) + ": " + obstacle;
        if (!request.architectures().isEmpty() || (request.compiler().isPresent() && nothingBuilt)) {
            throw new MojoFailureException("Cannot build " + what + ". " + remedy(request.dialect()));
        }
        // Most machines have no AMD toolchain and want none, whereas the others were expected to come by themselves.
        if (request.dialect() != Dialect.HIP) {
            log.warn("Skipping " + what);
        } else {
            log.info("Skipping " + what);
        }
    }

    private static String remedy(Dialect dialect) {
        return switch (dialect) {
            case C ->
                "Let Maven fetch org.bytedeco:llvm, which needs glibc 2.34 on Linux, or install clang and lld "
                        + Clang.LEAST_VERSION + " or later. If they are not on the path, name the compiler in <clang>.";
            case CUDA ->
                "NVRTC 12.9 comes through Maven on Linux and x86-64 Windows and knows sm_50 to sm_121. Otherwise install"
                        + " a CUDA toolkit that knows the architecture, and name its compiler in <nvcc>.";
            case HIP ->
                "Install ROCm 6.2 or later (hipcc), or clang and lld 19 or later with ROCm's device libraries. If they are"
                        + " not found, name the compiler in <amdCompiler> and the directory with ocml.bc in"
                        + " <amdDeviceLibraries>.";
        };
    }

    private static String firstError(String log) {
        return log.lines()
                .filter(line -> line.contains("error") || line.contains("fatal"))
                .findFirst()
                .or(() -> log.lines().findFirst())
                .orElse("")
                .strip();
    }
}
