package dev.heddle.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.Outcome;
import dev.heddle.toolchain.Candidates.Candidate;
import dev.heddle.toolchain.compiler.Dialect;
import dev.heddle.toolchain.compiler.Toolchain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds a toolchain for each target by letting the candidates compile a probe, and closes them in the end. */
final class Toolbox implements AutoCloseable {
    /** With why the first of the missing targets is. */
    private record Search(Map<Binary, Toolchain> chosen, List<Binary> missing, String obstacle) {
        String missingNames() {
            return missing.stream().map(Binary::architecture).collect(Collectors.joining(", "));
        }
    }

    private final Candidates candidates;
    private final Settings settings;
    private final Host host;
    private final CompilationCache cache;
    private final BuildLog log;
    private final List<Toolchain> opened = new ArrayList<>();

    Toolbox(Settings settings, Host host, CompilationCache cache, BuildLog log) {
        this.settings = settings;
        this.host = host;
        this.candidates = new Candidates(settings, host);
        this.cache = cache;
        this.log = log;
    }

    /**
     * The requested targets that can be built here.
     *
     * @throws BuildFailure if the user named a target or a compiler, and it cannot be had
     */
    Map<Binary, Toolchain> choose(Request request) throws IOException, InterruptedException, BuildFailure {
        if (request.mode() == Request.Mode.OFF) {
            return Map.of();
        }
        if (!request.appliesTo(host)) {
            log.info("Skipping " + request.vendor() + " binaries: this machine has no " + request.vendor() + " driver");
            return Map.of();
        }
        Search search = search(request.targets(host), candidates.of(request));
        if (!search.missing.isEmpty()) {
            report(request, search);
        }
        return search.chosen;
    }

    /**
     * Those of some AMD targets that can be built with ROCm's device libraries.
     *
     * @param users the kernels that need them, in words
     */
    Map<Binary, Toolchain> chooseWithAmdLibraries(Collection<Binary> targets, String users)
            throws IOException, InterruptedException {
        Search search = search(targets, candidates.withAmdLibraries(settings.amd()));
        if (!search.missing.isEmpty()) {
            String note = "Skipping " + search.missingNames() + " for " + users
                    + ": those functions are in ROCm's device libraries, and " + search.obstacle
                    + ". Install ROCm 6.2 or later, or name the directory with ocml.bc in the option amdDeviceLibraries."
                    + " Otherwise hiprtc compiles these kernels at first use.";
            if (settings.amd().architectures().isEmpty()) {
                log.info(note);
            } else {
                log.warn(note);
            }
        }
        return search.chosen;
    }

    @Override
    public void close() {
        opened.forEach(Toolchain::close);
    }

    private Search search(Collection<Binary> targets, List<? extends Candidate<?>> inOrder)
            throws IOException, InterruptedException {
        Map<Binary, Toolchain> chosen = new LinkedHashMap<>();
        // The first obstacle is that of the best candidate, and so the one worth removing.
        Map<Binary, String> obstacles = new LinkedHashMap<>();
        List<Binary> open = new ArrayList<>(targets);
        for (int i = 0; i < inOrder.size() && !open.isEmpty(); i++) {
            Toolchain toolchain;
            try {
                toolchain = inOrder.get(i).open();
            } catch (IOException e) {
                open.forEach(target -> obstacles.putIfAbsent(target, firstError(String.valueOf(e.getMessage()))));
                continue;
            }
            opened.add(toolchain);
            for (Binary target : open) {
                Outcome probe = cache.compile(toolchain, toolchain.probe(), target, false)
                        .outcome();
                if (probe.succeeded()) {
                    chosen.put(target, toolchain);
                } else {
                    obstacles.putIfAbsent(target, toolchain.name() + " says \"" + firstError(probe.log()) + "\"");
                }
            }
            open.removeAll(chosen.keySet());
        }
        return new Search(
                chosen, open, open.stream().findFirst().map(obstacles::get).orElse("found neither hipcc nor clang"));
    }

    private void report(Request request, Search search) throws BuildFailure {
        String what = search.missingNames() + ": " + search.obstacle;
        if (!request.architectures().isEmpty() || (request.compiler().isPresent() && search.chosen.isEmpty())) {
            throw new BuildFailure("Cannot build " + what + ". " + remedy(request.dialect()));
        }
        // Few who have no compiler for AMD GPUs want one.
        if (request.dialect() != Dialect.HIP) {
            log.warn("Skipping " + what);
        } else {
            log.info("Skipping " + what);
        }
    }

    private static String remedy(Dialect dialect) {
        return switch (dialect) {
            case C ->
                "Let the build fetch org.bytedeco:llvm, which needs glibc 2.34 on Linux, or install clang and lld "
                        + Clang.LEAST_VERSION
                        + " or later. If they are not on the path, name the compiler in the option clang.";
            case CUDA ->
                "NVRTC 12.9 comes through Maven on Linux and x86-64 Windows and knows sm_50 to sm_121. Otherwise install"
                        + " a CUDA toolkit that knows the architecture, and name its compiler in the option nvcc.";
            case HIP ->
                "The clang that comes through Maven knows up to gfx950 and gfx1201. Otherwise install a ROCm, or a clang"
                        + " and lld, that knows the architecture, and name the compiler in the option amdCompiler if it is not found.";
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
