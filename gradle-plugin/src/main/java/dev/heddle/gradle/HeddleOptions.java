package dev.heddle.gradle;

import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;

/** The block {@code heddle}. Each option has the name and the values that it has in the Maven plugin. */
public interface HeddleOptions {
    /** Whether to build for CPUs: {@code on} or {@code off}. */
    @Input
    Property<String> getCpu();

    /** Platforms, or single instruction sets. None means this machine's platform and linux-x86_64. */
    @Input
    ListProperty<String> getCpuTargets();

    /** The clang for CPU code, as a command or a path. */
    @Input
    @Optional
    Property<String> getClang();

    /** When to build for NVIDIA GPUs: {@code on}, {@code off}, or {@code driver} for only where one is installed. */
    @Input
    Property<String> getCuda();

    /** Cubins such as {@code sm_90} and PTX such as {@code compute_75}. None means the defaults. */
    @Input
    ListProperty<String> getCudaArchitectures();

    /** The nvcc to use in place of NVRTC, as a command or a path. */
    @Input
    @Optional
    Property<String> getNvcc();

    /** Whether to package the CUDA runtime library, so that the application needs only the driver. */
    @Input
    Property<Boolean> getBundleCudaRuntime();

    /** When to build for AMD GPUs: {@code on}, {@code off} or {@code driver}. */
    @Input
    Property<String> getAmd();

    /** Code objects such as {@code gfx942}. None means the defaults. */
    @Input
    ListProperty<String> getAmdArchitectures();

    /** The hipcc or clang for AMD GPUs, as a command or a path. */
    @Input
    @Optional
    Property<String> getAmdCompiler();

    /** The directory with ROCm's {@code ocml.bc}, if the compiler does not find it. */
    @Internal
    DirectoryProperty getAmdDeviceLibraries();

    /** Where binaries are kept by content. Projects may share it. */
    @Internal
    DirectoryProperty getCacheDirectory();

    /** How many compilers run at once; 0 is one per processor. */
    @Internal
    Property<Integer> getThreads();

    /** Compiles no machine code, and leaves that of earlier builds as it is. */
    @Internal
    Property<Boolean> getSkip();
}
