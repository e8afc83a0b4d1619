package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.driver.support.NativeLibraries;
import dev.heddle.toolchain.compiler.CudaPlatform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Machines with more or less of a vendor's software. Every JVM here starts with an empty JavaCPP cache. */
@Execution(ExecutionMode.CONCURRENT)
class MachinesIT {
    private static final String CUDA_RUNTIME = "org/bytedeco/cuda/linux-x86_64/libcudart.so.12";

    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource({
        "CUDA, absent: No NVIDIA driver is installed",
        "HIP, absent: No HIP runtime of ROCm 6 or 7 is installed",
        "OPENCL, absent: No OpenCL platform is installed"
    })
    void withNothingInstalledNothingIsExtracted(Vendor vendor, String reason) {
        assumeWithout("libcuda.so.1", "nvcuda.dll", "libamdhip64.so.6", "libamdhip64.so.7", "OpenCL.dll");
        ChildProcess probe =
                probe(vendor, ChildSuite.CLASS_PATH).environment("OCL_ICD_VENDORS", directory.resolve("none"));
        assertSaysOnly(probe.environment("ROCM_PATH", directory), reason);
        assertThat(directory).isEmptyDirectory();
    }

    /** A file stands for the home, since root may write to any directory. */
    @Test
    void poclWithAnUnwritableHomeIsToldHowToGetACache() throws IOException {
        Tools.requirePocl();
        Path home = Files.createFile(directory.resolve("home"));
        ChildProcess probe = probe(Vendor.OPENCL, ChildSuite.CLASS_PATH)
                .under("env", "-u", "POCL_CACHE_DIR", "-u", "XDG_CACHE_HOME")
                .environment("HOME", home);
        assertThat(probe.run().success())
                .contains("pocl cannot write its cache " + home + "/.cache/pocl", "set POCL_CACHE_DIR");
        assertThat(probe(Vendor.OPENCL, ChildSuite.CLASS_PATH)
                        .environment("HOME", home)
                        .environment("POCL_CACHE_DIR", directory.resolve("pocl"))
                        .run()
                        .success())
                .doesNotContain("cannot write", "No OpenCL");
    }

    @Test
    void withNoGpuTheDefaultDeviceLoadsNothingNative() {
        assumeWithout("libcuda.so.1", "nvcuda.dll", "libamdhip64.so.6", "libamdhip64.so.7");
        assumeTrue(!Vendor.OPENCL.driver().mayHaveGpu(), "This machine has a GPU");
        String output =
                preferredDevice().environment("ROCM_PATH", directory).run().success();
        assertThat(output.lines()).singleElement().asString().startsWith("cpu");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aGpuIsPreferredUnlessItsDriverFails() {
        Object[] emulate = ChildSuite.emulate(Vendor.CUDA, directory);
        assertThat(preferredDevice().under(emulate).run().success()).isEqualTo("cuda:0 (CUDA test double)\n");
        assertThat(preferredDevice()
                        .under(emulate)
                        .environment("HEDDLE_EMULATE_FAIL", "cuInit:1:803")
                        .run()
                        .success())
                .containsOnlyOnce("Not using cuda: The NVIDIA driver does not start: cuInit failed with error 803")
                .doesNotContain("cuda:0");
    }

    @Test
    void aDriverWithoutTheCudaRuntimeSaysHowToPackageIt() throws IOException {
        assumeWithout("libcudart.so.12");
        ChildProcess probe = probe(Vendor.CUDA, classPathWithoutResources());
        assertSaysOnly(
                probe.under(ChildSuite.emulate(Vendor.CUDA, directory, "--driver-only")),
                "present: The NVIDIA driver is installed, but its Java binding needs libcudart.so.12. Build with");
    }

    @Test
    void withoutTheBindingsTheirAbsenceIsNamed() {
        String classPath = Stream.of(ChildSuite.CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> !entry.contains("bytedeco"))
                .collect(Collectors.joining(File.pathSeparator));
        ChildProcess program =
                ChildSuite.java(classPath).with(Probe.class.getName()).environment("HEDDLE_DEVICE", "");
        assertThat(program.under(ChildSuite.emulate(Vendor.CUDA, directory))
                        .run()
                        .success())
                .contains("Not using cuda", "org.bytedeco.javacpp.Loader is missing")
                .containsPattern("(?m)^cpu");
    }

    /** Under this variable Linux loads as Windows does. The double, like an old driver, lacks functions of 12.9. */
    @Test
    void whereImportsAreResolvedAtOnceAnOldDriverIsToldWhichIsNeeded() {
        assertSaysOnly(
                probe(Vendor.CUDA, ChildSuite.CLASS_PATH)
                        .under("env", "LD_BIND_NOW=1")
                        .under(ChildSuite.emulate(Vendor.CUDA, directory))
                        .environment("HEDDLE_EMULATE_DRIVER", 12040),
                "present: The NVIDIA driver supports CUDA 12.4, and its Java binding on this system needs 12.9:"
                        + " install driver 575 or later");
    }

    @Test
    void aDamagedDriverIsNamed() throws IOException {
        Tools.require(!NativeLibraries.WINDOWS, "Linux");
        Files.writeString(directory.resolve("libcuda.so.1"), "not a library");
        assertSaysOnly(
                probe(Vendor.CUDA, ChildSuite.CLASS_PATH).environment("LD_LIBRARY_PATH", directory),
                "present: The NVIDIA driver or its Java binding cannot be loaded: " + directory);
    }

    /** JavaCPP's library is made to ask for a glibc of the future, as the real one does on an old system. */
    @ParameterizedTest
    @EnumSource(Vendor.class)
    void anOldGlibcIsToldWhichIsNeeded(Vendor vendor) throws IOException {
        Tools.requireLinux();
        String library = "org/bytedeco/javacpp/linux-x86_64/libjnijavacpp.so";
        Path classes = directory.resolve("classes");
        Files.createDirectories(classes.resolve(library).getParent());
        try (InputStream in = Loader.class.getResourceAsStream("/" + library)) {
            String code = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            assertThat(code.contains("GLIBC_2.34"))
                    .as("the version that the manual names")
                    .isTrue();
            Files.writeString(
                    classes.resolve(library), code.replace("GLIBC_2.34", "GLIBC_2.94"), StandardCharsets.ISO_8859_1);
        }
        ChildProcess probe = probe(vendor, classes + File.pathSeparator + ChildSuite.CLASS_PATH);
        if (vendor == Vendor.OPENCL) {
            Tools.requirePocl();
        } else {
            probe.under(ChildSuite.emulate(vendor, directory));
        }
        assertThat(probe.run().success().lines())
                .hasSize(2)
                .allMatch(line -> line.matches("present: .* it needs glibc 2\\.94 or later.*"));
    }

    @Test
    void aPackagedApplicationNeedsOnlyTheNvidiaDriver() throws IOException {
        assumeWithout("libnvrtc.so.12");
        Path classes = directory.resolve("classes");
        try (FileSystem jar = FileSystems.newFileSystem(cudaRedist())) {
            Files.createDirectories(classes.resolve(CUDA_RUNTIME).getParent());
            Files.copy(jar.getPath(CUDA_RUNTIME), classes.resolve(CUDA_RUNTIME));
        }
        onDouble(Vendor.CUDA, List.of(classes), BinaryChoice.class).run().success();
    }

    /** The driver here has no device, which the binding must be loaded and called to learn. */
    @Test
    void theCudaBindingLoadsOnAarch64() throws IOException {
        Path qemu = Tools.program("qemu-aarch64-static");
        Path root = Path.of(System.getenv().getOrDefault("HEDDLE_AARCH64", ""));
        Path java = root.resolve("usr/lib/jvm/java-17-openjdk-arm64/bin/java");
        Tools.require(Files.exists(java), "Debian's JRE for arm64, unpacked in HEDDLE_AARCH64");
        Path source = Files.writeString(
                directory.resolve("driver.c"), "int cuInit(int f) { return 100; } int cuGetErrorName() { return 1; }");
        for (String library : List.of("libcuda.so.1", "libcudart.so.12")) {
            Path versions = Files.writeString(directory.resolve("versions"), library + " { global: *; };");
            ChildProcess.of(Tools.program("clang-19"), "--target=aarch64-linux-gnu", "-fuse-ld=lld", "-nostdlib")
                    .with("-shared", "-Wl,-soname," + library + ",--version-script=" + versions, source)
                    .with("-o", directory.resolve(library))
                    .run()
                    .success();
        }

        ChildProcess probe = ChildProcess.of(qemu, "-L", root, java, "-Xint", "-cp", ChildSuite.CLASS_PATH)
                .with("-D" + Vendor.PROPERTY + "=CUDA", "-Dorg.bytedeco.javacpp.cancreatesymboliclink=false")
                .with("-Dorg.bytedeco.javacpp.cachedir=" + directory.resolve("javacpp"), Probe.class.getName());
        assertSaysOnly(probe.environment("LD_LIBRARY_PATH", directory), "absent: The NVIDIA driver reports no device");
        assertThat(CudaPlatform.of("Linux", "aarch64").map(CudaPlatform::runtimeResource))
                .contains("org/bytedeco/cuda/linux-arm64/libcudart.so.12");
    }

    @Test
    void aPackagedApplicationNeedsOnlyTheHipRuntime() throws IOException {
        assumeWithout("libhiprtc.so.6");
        onDouble(Vendor.HIP, List.of(), BinaryChoice.class)
                .environment("ROCM_PATH", directory)
                .run()
                .success();
    }

    @Test
    void theRealNvrtcCompilesAtFirstUse() throws IOException {
        onDouble(Vendor.CUDA, List.of(cudaRedist()), DriverContract.class, CompilerErrors.class, EmittedSource.class)
                .run()
                .success();
        assertThat(cachedPrograms())
                .hasSize(2)
                .allSatisfy(cubin -> assertThat(cubin).contains("\177ELF", ".nv.info"));
    }

    @Test
    void theRealHiprtcCompilesAtFirstUse() throws IOException {
        withRocm(onDouble(Vendor.HIP, List.of(), DriverContract.class, CompilerErrors.class, EmittedSource.class))
                .run()
                .success();
        assertThat(cachedPrograms())
                .hasSize(2)
                .allSatisfy(code -> assertThat(code).contains("\177ELF", "amdgcn-amd-amdhsa--gfx9"));
    }

    @Test
    void theRealHipRuntimeReportsNoDevice() {
        assumeTrue(!Files.exists(Path.of("/dev/kfd")), "This machine has an AMD GPU");
        assertSaysOnly(withRocm(probe(Vendor.HIP, ChildSuite.CLASS_PATH)), "absent: The HIP runtime reports no device");
    }

    private ChildProcess preferredDevice() {
        return ChildSuite.java(ChildSuite.CLASS_PATH, "-Dorg.bytedeco.javacpp.cachedir=" + directory.resolve("javacpp"))
                .with(Probe.class.getName())
                .environment("HEDDLE_DEVICE", "");
    }

    private ChildProcess probe(Vendor vendor, String classPath) {
        return ChildSuite.java(classPath, "-D" + Vendor.PROPERTY + "=" + vendor)
                .with("-Dorg.bytedeco.javacpp.cachedir=" + directory.resolve("javacpp"), Probe.class.getName());
    }

    private ChildProcess onDouble(Vendor vendor, List<Path> classPath, Class<?>... suites) throws IOException {
        Path sources = Files.createDirectory(directory.resolve("sources"));
        Files.writeString(sources.resolve("contract" + vendor.suffix()), HandWritten.source(vendor, "contract"));
        Files.writeString(sources.resolve("sines" + vendor.suffix()), HandWritten.emitted(vendor, "sines-0"));
        return ChildSuite.of(vendor, directory, classPath, suites)
                .under(ChildSuite.emulate(vendor, sources, "--driver-only"));
    }

    /** The second attempt must give the same reason as the first, and nothing else may be printed. */
    private static void assertSaysOnly(ChildProcess probe, String reason) {
        assertThat(probe.run().success().lines())
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).startsWith(reason));
    }

    private List<String> cachedPrograms() throws IOException {
        List<String> programs = new ArrayList<>();
        for (File file : directory.resolve("programs").toFile().listFiles()) {
            programs.add(Files.readString(file.toPath(), StandardCharsets.ISO_8859_1));
        }
        return programs;
    }

    /** The plugin has packaged the CUDA runtime among the test classes, so the probe moves out. */
    private String classPathWithoutResources() throws IOException {
        for (Class<?> needed : List.of(Probe.class, Vendor.class)) {
            String file = needed.getName().replace('.', '/') + ".class";
            Files.createDirectories(directory.resolve(file).getParent());
            try (InputStream in = needed.getResourceAsStream("/" + file)) {
                Files.copy(in, directory.resolve(file));
            }
        }
        return Stream.of(ChildSuite.CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> !Files.exists(Path.of(entry, CUDA_RUNTIME)))
                .collect(Collectors.joining(File.pathSeparator, directory + File.pathSeparator, ""));
    }

    private static void assumeWithout(String... libraries) {
        Optional<String> found = NativeLibraries.find(List.of(libraries), List.of("/usr/local/cuda/lib64"));
        assumeTrue(found.isEmpty(), () -> "This machine has " + found.orElseThrow());
    }

    /** Where the plugin has left it, having compiled the test kernels. */
    private static Path cudaRedist() throws IOException {
        String version = Loader.getVersion("org.bytedeco", "cuda", MachinesIT.class);
        Path jar = Path.of(System.getProperty("heddle.test.repository"), "org/bytedeco/cuda-redist", version)
                .resolve("cuda-redist-" + version + "-linux-x86_64.jar");
        Tools.require(Files.exists(jar), jar.toString());
        return jar;
    }

    /** A ROCm from conda-forge needs its own C++ library, which the JVM would otherwise not load. */
    private static ChildProcess withRocm(ChildProcess child) {
        Path rocm = Path.of(System.getenv().getOrDefault("HEDDLE_ROCM", "/opt/rocm"));
        Tools.require(Files.exists(rocm.resolve("lib/libamdhip64.so.6")), "the HIP runtime of ROCm 6, in HEDDLE_ROCM");
        Path own = rocm.resolve("lib/libstdc++.so.6");
        return child.environment("ROCM_PATH", rocm).environment("LD_PRELOAD", Files.exists(own) ? own : "");
    }
}
