package dev.heddle.maven;

import dev.heddle.toolchain.BinaryBuild;
import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.BuildLog;
import dev.heddle.toolchain.Downloads;
import dev.heddle.toolchain.Host;
import dev.heddle.toolchain.Request;
import dev.heddle.toolchain.Settings;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.LocalArtifactRequest;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.jspecify.annotations.Nullable;

/** The parameters that the goals for main and test classes share. */
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
abstract class BinariesMojo extends AbstractMojo {
    /** Whether to build for CPUs: {@code on} or {@code off}. */
    @Parameter(property = "heddle.cpu", defaultValue = "on")
    private String cpu;

    /**
     * Platforms among linux-x86_64, linux-aarch64, macos-x86_64, macos-aarch64 and windows-x86_64, or one instruction
     * set of one, such as {@code linux-x86_64-avx2}. The build fails if one cannot be made. Unless given: this
     * machine's platform and linux-x86_64, each skipped if it cannot be made.
     */
    @Parameter(property = "heddle.cpuTargets")
    private List<String> cpuTargets = List.of();

    /** The clang for CPU code, as a command or a path. Unless given, one that comes through Maven. */
    @Parameter(property = "heddle.clang")
    private @Nullable String clang;

    /** When to build for NVIDIA GPUs: {@code on}, {@code off}, or {@code driver} for only where one is installed. Unless given it is on, but see {@code forThisMachine}. */
    @Parameter(property = "heddle.cuda")
    private @Nullable String cuda;

    /**
     * Cubins such as {@code sm_90} and PTX such as {@code compute_75}. The build fails if one cannot be made. Unless
     * given: sm_60, sm_70, sm_75, sm_80, sm_90, sm_100, sm_120 and compute_75, each skipped if it cannot be made.
     */
    @Parameter(property = "heddle.cudaArchitectures")
    private List<String> cudaArchitectures = List.of();

    /** The nvcc to use in place of NVRTC, as a command or a path. */
    @Parameter(property = "heddle.nvcc")
    private @Nullable String nvcc;

    /** Whether to put the CUDA runtime library among the classes, so that the application needs only the driver. */
    @Parameter(property = "heddle.bundleCudaRuntime", defaultValue = "true")
    private boolean bundleCudaRuntime;

    /** When to build for AMD GPUs: {@code on}, {@code off}, or {@code driver} for only where one is installed. Unless given it is on, but see {@code forThisMachine}. */
    @Parameter(property = "heddle.amd")
    private @Nullable String amd;

    /**
     * Code objects such as {@code gfx942}. The build fails if one cannot be made. Unless given: gfx90a, gfx942,
     * gfx1100, gfx1200 and gfx1201, each skipped if it cannot be made.
     */
    @Parameter(property = "heddle.amdArchitectures")
    private List<String> amdArchitectures = List.of();

    /** The hipcc or clang to use, as a command or a path. Unless given, the clang that comes through Maven. */
    @Parameter(property = "heddle.amdCompiler")
    private @Nullable String amdCompiler;

    /** The directory with ROCm's {@code ocml.bc}, for kernels that call its functions, if the compiler does not find it. */
    @Parameter(property = "heddle.amdDeviceLibraries", defaultValue = "${env.HIP_DEVICE_LIB_PATH}")
    private @Nullable File amdDeviceLibraries;

    /** Where binaries are kept by content. Projects may share it. */
    @Parameter(property = "heddle.cacheDirectory", defaultValue = "${project.build.directory}/heddle/cache")
    private File cacheDirectory;

    /** How many compilers run at once; 0 is one per processor. */
    @Parameter(property = "heddle.threads", defaultValue = "0")
    private int threads;

    /** Does nothing, and leaves the binaries of earlier builds as they are. */
    @Parameter(property = "heddle.skip", defaultValue = "false")
    private boolean skip;

    /**
     * Builds for a vendor's GPUs only where its driver is installed, unless one of that vendor's options is set. As an
     * extension, the plugin sets this when Maven is asked only to compile, test or run.
     */
    @Parameter(defaultValue = "false")
    private boolean forThisMachine;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Parameter(defaultValue = "${repositorySystemSession}", readonly = true, required = true)
    private RepositorySystemSession repositorySession;

    private final RepositorySystem repositories;

    BinariesMojo(RepositorySystem repositories) {
        this.repositories = repositories;
    }

    final MavenProject project() {
        return project;
    }

    final void build(String classes, List<String> sourceRoots, String usageTable)
            throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("Skipping binaries");
            return;
        }
        BuildLog log = new BuildLog(getLog()::debug, getLog()::info, getLog()::warn);
        try {
            Settings settings = new Settings(
                    Path.of(classes),
                    Path.of(classes),
                    sourceRoots.stream().map(Path::of).toList(),
                    cacheDirectory.toPath(),
                    Path.of(project.getBuild().getDirectory(), "heddle", usageTable),
                    Request.parse(Dialect.C, cpu, cpuTargets, clang),
                    gpuRequest(Dialect.CUDA, cuda, cudaArchitectures, nvcc),
                    gpuRequest(Dialect.HIP, amd, amdArchitectures, amdCompiler),
                    Optional.ofNullable(amdDeviceLibraries).map(File::toPath),
                    bundleCudaRuntime,
                    threads);
            new BinaryBuild(settings, Host.with(this::resolve), log).run();
        } catch (BuildFailure e) {
            throw new MojoFailureException(e.getMessage(), e);
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot build the kernels' binaries: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("Interrupted while building the kernels' binaries", e);
        }
    }

    private Request gpuRequest(
            Dialect dialect, @Nullable String mode, List<String> architectures, @Nullable String compiler)
            throws BuildFailure {
        String usual = forThisMachine && architectures.isEmpty() && compiler == null ? "driver" : "on";
        return Request.parse(dialect, mode == null ? usual : mode, architectures, compiler);
    }

    private Path resolve(String coordinates) throws IOException {
        ArtifactRequest request =
                new ArtifactRequest(new DefaultArtifact(coordinates), project.getRemotePluginRepositories(), null);
        LocalArtifactRequest local = new LocalArtifactRequest(request.getArtifact(), request.getRepositories(), null);
        if (!repositorySession.isOffline()
                && repositorySession
                                .getLocalRepositoryManager()
                                .find(repositorySession, local)
                                .getFile()
                        == null) {
            Downloads.notice(coordinates, "-D").ifPresent(getLog()::info);
        }
        try {
            return repositories
                    .resolveArtifact(repositorySession, request)
                    .getArtifact()
                    .getFile()
                    .toPath();
        } catch (ArtifactResolutionException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
