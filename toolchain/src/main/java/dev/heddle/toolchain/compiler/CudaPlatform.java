package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.CpuPlatform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A platform for which the runtime has a CUDA binding, with the names of NVIDIA's redistributable files on it. */
public enum CudaPlatform {
    LINUX("linux-x86_64", "libcudart.so.12", "libnvrtc-builtins.so.12.9", "libnvrtc.so.12"),
    LINUX_AARCH64("linux-arm64", "libcudart.so.12", "libnvrtc-builtins.so.12.9", "libnvrtc.so.12"),
    WINDOWS("windows-x86_64", "cudart64_12.dll", "nvrtc-builtins64_129.dll", "nvrtc64_120_0.dll");

    private static final ResourceBundle VERSIONS = ResourceBundle.getBundle("dev.heddle.toolchain.compiler.versions");

    private final String classifier;
    private final String runtime;
    private final String builtins;
    private final String compiler;

    CudaPlatform(String classifier, String runtime, String builtins, String compiler) {
        this.classifier = classifier;
        this.runtime = runtime;
        this.builtins = builtins;
        this.compiler = compiler;
    }

    /** The platform with these values of {@code os.name} and {@code os.arch}. */
    public static Optional<CudaPlatform> of(String system, String processor) {
        return CpuPlatform.of(system, processor).flatMap(platform -> switch (platform) {
            case LINUX_X86_64 -> Optional.of(LINUX);
            case LINUX_AARCH64 -> Optional.of(LINUX_AARCH64);
            case WINDOWS_X86_64 -> Optional.of(WINDOWS);
            case MACOS_X86_64, MACOS_AARCH64 -> Optional.empty();
        });
    }

    /** Where JavaCPP looks for the CUDA runtime library, which its binding needs and a driver does not bring. */
    public String runtimeResource() {
        return resource("cuda", runtime);
    }

    public byte[] runtimeLibrary(Artifacts artifacts) throws IOException {
        Path redistributables = artifacts.resolve(redistributables());
        try (ZipFile jar = new ZipFile(redistributables.toFile())) {
            ZipEntry entry = jar.getEntry(runtimeResource());
            if (entry == null) {
                throw new IOException(redistributables + " lacks " + runtimeResource());
            }
            return jar.getInputStream(entry).readAllBytes();
        }
    }

    static String cudaVersion() {
        return VERSIONS.getString("cuda");
    }

    /** The jars that NVRTC is called through and found in. */
    public List<String> nvrtcJars() {
        return List.of(
                "org.bytedeco:javacpp:" + VERSIONS.getString("javacpp"),
                "org.bytedeco:cuda:" + cudaVersion(),
                nativeJar("javacpp", "javacpp"),
                nativeJar("cuda", "cuda"),
                redistributables());
    }

    /** The jar with NVRTC and the CUDA runtime library. */
    public String redistributables() {
        return nativeJar("cuda-redist", "cuda");
    }

    /** The native libraries in those jars, each after the ones it needs. */
    List<String> nvrtcLibraries() {
        return List.of(
                resource("javacpp", System.mapLibraryName("jnijavacpp")),
                resource("cuda", builtins),
                resource("cuda", compiler),
                resource("cuda", System.mapLibraryName("jninvrtc")));
    }

    private String nativeJar(String artifact, String version) {
        return "org.bytedeco:" + artifact + ":jar:" + classifier + ":" + VERSIONS.getString(version);
    }

    private String resource(String binding, String file) {
        return "org/bytedeco/" + binding + "/" + classifier + "/" + file;
    }
}
