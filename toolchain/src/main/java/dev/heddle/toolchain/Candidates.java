package dev.heddle.toolchain;

import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.LlvmJar;
import dev.heddle.toolchain.compiler.AmdCompiler;
import dev.heddle.toolchain.compiler.CpuCompiler;
import dev.heddle.toolchain.compiler.CudaPlatform;
import dev.heddle.toolchain.compiler.MavenClang;
import dev.heddle.toolchain.compiler.Nvcc;
import dev.heddle.toolchain.compiler.Nvrtc;
import dev.heddle.toolchain.compiler.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The compilers to try for a request, best first. None is fetched or started before its turn. */
final class Candidates {
    interface Candidate<T extends Toolchain> {
        T open() throws IOException, InterruptedException;
    }

    private final Settings settings;
    private final Host host;
    private @Nullable Path mavenClang;

    Candidates(Settings settings, Host host) {
        this.settings = settings;
        this.host = host;
    }

    List<? extends Candidate<?>> of(Request request) {
        return switch (request.dialect()) {
            case C -> forCpu(request.compiler());
            case CUDA -> List.of(forNvidia(request.compiler()));
            case HIP -> forAmd(request, false);
        };
    }

    List<Candidate<AmdCompiler>> withAmdLibraries(Request request) {
        return forAmd(request, true).stream()
                .<Candidate<AmdCompiler>>map(
                        candidate -> () -> candidate.open().withLibraries(settings.amdDeviceLibraries()))
                .toList();
    }

    /** Maven's clang gives every machine the same binaries. Its jar for Windows takes 900 MB, so there it comes last. */
    private List<Candidate<Toolchain>> forCpu(Optional<String> named) {
        List<Candidate<Toolchain>> clangs = new ArrayList<>();
        named.map(List::of)
                .orElseGet(this::clangsOnPath)
                .forEach(program -> clangs.add(() -> CpuCompiler.of(program, program)));
        if (named.isEmpty()) {
            clangs.add(host.isWindows() ? clangs.size() : 0, () -> CpuCompiler.of(MavenClang.NAME, mavenClang()));
        }
        return clangs;
    }

    private Candidate<Toolchain> forNvidia(Optional<String> named) {
        return () -> named.isPresent() ? Nvcc.of(named.get()) : nvrtc();
    }

    /**
     * For the device libraries hipcc comes first, since a clang cannot read those of a later one. Where the CPU's build
     * avoids the download, default architectures do not cause it either.
     */
    private List<Candidate<AmdCompiler>> forAmd(Request request, boolean hipccFirst) {
        if (request.compiler().isPresent()) {
            return List.of(amd(request.compiler().get()));
        }
        List<Candidate<AmdCompiler>> compilers = new ArrayList<>();
        Optional<Path> hipcc = AmdCompiler.hipcc(host.environment());
        hipcc.ifPresent(program -> compilers.add(amd(program.toString())));
        Optional<String> cpuClang = settings.cpu().compiler();
        cpuClang.ifPresent(program -> compilers.add(amd(program)));
        clangsOnPath().forEach(program -> compilers.add(amd(program)));
        Candidate<AmdCompiler> fromMaven = () -> AmdCompiler.of(MavenClang.NAME, mavenClang());
        if (mavenClang != null || fetchesClangForAmd(settings.cpu(), host)) {
            compilers.add(hipccFirst && hipcc.isPresent() ? 1 : 0, fromMaven);
        } else if (!request.architectures().isEmpty()) {
            compilers.add(fromMaven);
        }
        return compilers;
    }

    private static Candidate<AmdCompiler> amd(String program) {
        return () -> AmdCompiler.of(program, program);
    }

    private List<String> clangsOnPath() {
        return Clang.onPath(host.environment()).stream().map(Path::toString).toList();
    }

    /** Even for the default architectures, and before any installed compiler is tried. */
    static boolean fetchesClangForAmd(Request cpu, Host host) {
        return !host.isWindows() && cpu.compiler().isEmpty();
    }

    private String mavenClang() throws IOException {
        if (mavenClang == null) {
            CpuPlatform platform = host.cpuPlatform()
                    .orElseThrow(() ->
                            new IOException("Maven has no clang for " + host.system() + " on " + host.processor()));
            mavenClang = MavenClang.fetch(new LlvmJar(platform), host.artifacts(), settings.cache());
        }
        return mavenClang.toString();
    }

    private Toolchain nvrtc() throws IOException {
        CudaPlatform platform = host.cudaPlatform()
                .orElseThrow(
                        () -> new IOException("there is no NVRTC for " + host.system() + " on " + host.processor()));
        return new Nvrtc(platform, host.artifacts(), host.environment());
    }
}
