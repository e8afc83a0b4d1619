package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.cpu;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.driver.clang.LlvmJar;
import dev.heddle.toolchain.KernelSource;
import dev.heddle.toolchain.Request;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin's build of CPU binaries, with the clang from Maven unless a test says otherwise. */
class CpuBuildIT {
    private static final String AVX2 = "linux-x86_64-avx2";
    private static final String ENTRY = "Java_dev_heddle_runtime_cpu_binary_Library_entry";
    private static final String BRIDGE = "Java_dev_heddle_runtime_cpu_binary_Bridge_run";

    /** As llvm-readobj names each platform's format. */
    private static final Map<String, String> FORMATS = Map.of(
            "linux-x86_64", "elf64-x86-64",
            "linux-aarch64", "elf64-littleaarch64",
            "macos-x86_64", "Mach-O 64-bit x86-64",
            "macos-aarch64", "Mach-O arm64",
            "windows-x86_64", "COFF-x86-64");

    private static final String[] PLATFORMS = FORMATS.keySet().toArray(String[]::new);

    @TempDir
    Path directory;

    private KernelProject project;

    @BeforeEach
    void copySample() throws IOException {
        Tools.requireLinux();
        project = KernelProject.ofSample(directory.resolve("my project"));
    }

    @Test
    void needsNothingInstalledAndBuildsBothInstructionSetsByDefault() throws Exception {
        project.environment.clear();
        project.build(cpu("on"));

        assertThat(project.resolved).containsExactly("org.bytedeco:llvm:jar:linux-x86_64:" + LlvmJar.VERSION);
        assertThat(project.file(".binaries"))
                .content()
                .matches("linux-x86_64-avx2 \\p{XDigit}+\nlinux-x86_64-avx512 \\p{XDigit}+\n");
        assertThat(disassembly("avx2.so")).contains("%ymm").doesNotContain("%zmm");
        assertThat(disassembly("avx512.so")).contains("%zmm");
        assertThat(disassembly("/linux-x86_64.so")).contains("cpuid").doesNotContain("%ymm", "\tvmov");
    }

    @Test
    void anotherHostBuildsForItselfAndForLinux() throws Exception {
        Tools.program("ld.lld-19");
        project.system = "Windows 11";
        project.build(cpu("on"));

        assertThat(KernelSource.in(project.classes()).get(0).builtArchitectures(Dialect.C))
                .containsExactly(AVX2, "linux-x86_64-avx512", "windows-x86_64-avx2", "windows-x86_64-avx512");
        assertThat(project.resolved).as("Windows prefers an installed clang").isEmpty();
    }

    @Test
    void everyPlatformGetsLibrariesThatExportTheirEntryAndImportNothing() throws Exception {
        project.build(cpu("on", PLATFORMS));

        assertThat(libraries(project)).hasSize(8 + FORMATS.size());
        for (Path library : libraries(project)) {
            String name = library.getFileName().toString();
            String platform =
                    FORMATS.keySet().stream().filter(name::contains).findFirst().orElseThrow();
            // A library for macOS also lists itself.
            assertThat(llvm("readobj", "--needed-libs", library))
                    .contains("Format: " + FORMATS.get(platform))
                    .containsIgnoringWhitespaces("NeededLibraries ["
                            + (name.endsWith(".dylib") ? "/usr/lib/libSystem.B.dylib module.bin]" : "]"));
            assertThat(llvm("nm", "--export-symbols", library) + llvm("readobj", "--coff-exports", library))
                    .contains(name.startsWith(platform) ? BRIDGE : ENTRY);
        }
    }

    /** A target on which clang called a library, for a conversion or a copy, would not link. */
    @Test
    void theTestKernelsLinkForOtherPlatforms() throws Exception {
        KernelProject all = new KernelProject(directory.resolve("all"), KernelProject.TEST_KERNELS);
        for (KernelSource kernel : KernelSource.in(all.classes())) {
            if (!Tools.LONG && !kernel.stem().matches("dev\\.heddle\\.it\\.(language|build)\\..*")) {
                Files.delete(kernel.descriptorFile());
            }
        }
        all.build(Tools.LONG ? cpu("on", PLATFORMS) : cpu("on", "windows-x86_64-avx512", "macos-aarch64"));

        assertThat(KernelSource.in(all.classes()))
                .filteredOn(kernel -> kernel.has(Dialect.C))
                .isNotEmpty()
                .allSatisfy(kernel -> assertThat(kernel.builtArchitectures(Dialect.C))
                        .as(kernel.stem())
                        .hasSize(Tools.LONG ? 8 : 2));
    }

    @Test
    void binariesDoNotDependOnWhereOrWhenTheyAreBuilt() throws Exception {
        KernelProject other = KernelProject.ofSample(directory.resolve("elsewhere"));
        project.build(cpu("on", PLATFORMS));
        other.build(cpu("on", PLATFORMS));

        assertThat(libraries(project))
                .isNotEmpty()
                .zipSatisfy(libraries(other), (one, two) -> assertThat(one).hasSameBinaryContentAs(two));
    }

    @Test
    void compilesOnlyWhatChangedAndRemovesWhatIsStale() throws Exception {
        project.build(cpu("on", AVX2, "linux-aarch64"));
        project.build(cpu("on", AVX2));
        assertThat(project.log).contains("Binaries: 0 compiled, 1 from the cache");
        assertThat(KernelProject.list(project.kernels()))
                .noneMatch(file -> file.toString().contains("aarch64"));

        project.edit(".c", source -> source + "\nint added;\n");
        project.build(cpu("on", AVX2));
        assertThat(project.log).contains("Binaries: 1 compiled, 0 from the cache");

        project.build(cpu("off"));
        assertThat(libraries(project)).isEmpty();
        assertThat(project.files(".binaries")).isEmpty();
        assertThat(project.files(".crc32")).isEmpty();
    }

    @Test
    void aKernelWithTooLargeAFrameIsLeftToTheJvm() throws Exception {
        project.edit(".c", source -> source + "\nint deep(int i) { volatile int big[7000]; return big[i]; }\n");
        project.build(cpu("on", AVX2));

        assertThat(project.log)
                .anyMatch(line -> line.matches("WARNING Kernel Sample.halve gets no binary .*24 KiB of stack.*"));
        assertThat(project.files(".binaries")).isEmpty();
    }

    @Test
    void aCallOfTheCLibraryFailsTheBuildOnEveryPlatform() throws Exception {
        project.edit(
                ".c",
                source -> source
                        + "\nint rand(void);\n__attribute__((used, retain)) int roll(void) { return rand(); }\n");
        for (String platform : PLATFORMS) {
            assertThatThrownBy(() -> project.build(cpu("on", platform)))
                    .hasMessageFindingMatch("kernel Sample.halve: .*undefined symbol: _?rand.*" + platform);
        }
    }

    @Test
    void anInstalledClangStandsInWhereMavenHasNone() throws Exception {
        Path clang = Tools.program("clang-19");
        project.system = "FreeBSD";
        project.build(cpu("on"));

        assertThat(project.log).anyMatch(line -> line.matches("Compiling 1 kernel for .* with .*/clang-\\d+"));
        assertThat(project.files("avx2.so")).hasSize(1);

        project.system = "Linux";
        project.build(Request.parse(Dialect.C, "on", List.of(AVX2), clang.toString()));
        assertThat(project.log).contains("Compiling 1 kernel for " + AVX2 + " with " + clang);
        assertThat(project.resolved).isEmpty();
    }

    @Test
    void noClangIsOneWarningUnlessATargetOrCompilerIsNamed() throws Exception {
        project.system = "FreeBSD";
        project.environment.clear();
        project.build(cpu("on"));
        assertThat(project.log)
                .singleElement()
                .asString()
                .startsWith("WARNING Skipping linux-x86_64")
                .contains("Maven has no clang for FreeBSD");

        assertThatThrownBy(() -> project.build(cpu("on", AVX2)))
                .hasMessageContainingAll("Cannot build " + AVX2, "install clang and lld", "the option clang");
        assertThatThrownBy(() -> project.build(Request.parse(Dialect.C, "on", List.of(), "/bin/true")))
                .hasMessageContainingAll("Cannot build", "/bin/true is not clang");
    }

    @Test
    void mistypedOptionsAreNamed() {
        assertThatThrownBy(() -> cpu("driver")).hasMessage("The option cpu is 'driver'; write on or off");
        assertThatThrownBy(() -> cpu("on", "linux-aarch64-avx2"))
                .hasMessageContainingAll("the option cpuTargets", "'linux-aarch64-avx2'", "windows-x86_64");
        assertThatThrownBy(() -> KernelProject.cuda("on", AVX2))
                .hasMessageContaining("belongs in the option cpuTargets");
    }

    private static List<Path> libraries(KernelProject built) throws IOException {
        return KernelProject.list(built.kernels()).stream()
                .filter(file -> file.toString().matches(".*\\.(so|dylib|dll)"))
                .toList();
    }

    private String disassembly(String ending) throws IOException {
        return llvm("objdump", "--disassemble", project.file(ending));
    }

    private static String llvm(String tool, Object... arguments) {
        return ChildProcess.of(Tools.program("llvm-" + tool + "-19"))
                .with(arguments)
                .run()
                .success();
    }
}
