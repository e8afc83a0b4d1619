package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.amd;
import static dev.heddle.it.build.KernelProject.cuda;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.KernelDescriptor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the vendors' real compilers make of the kernels, read with the vendors' disassemblers. */
class MachineCodeIT {
    private static final Path BENCHMARK_KERNELS =
            ChildProcess.ROOT.resolve("benchmarks/target/classes").resolve(Format.ROOT);

    private static final String EVERYDAY = "dev.heddle.benchmarks.everyday.";

    /** These serve any alignment and stride, or take listed elements one by one, so they load cell by cell. */
    private static final Set<Schedule> SCALAR = Set.of(
            Schedule.GENERAL,
            Schedule.STRIDED,
            Schedule.SHORT_ROWS,
            Schedule.TILED,
            Schedule.RESIDENT,
            Schedule.PARTITION,
            Schedule.MERGE,
            Schedule.SERIAL,
            Schedule.COMPACT);

    /** These take fewer cells than a vector holds where registers are short, and their entries then say so. */
    private static final Set<Schedule> NARROWED = Set.of(Schedule.BRICKS, Schedule.TEMPORAL);

    @TempDir
    Path directory;

    /** Those that the plugin has built the test kernels for. */
    static String[] amdArchitectures() {
        return System.getProperty("heddle.amdArchitectures", "gfx942").split(",", -1);
    }

    @Test
    void everyTestKernelHasACubin() throws IOException {
        Needs.nvrtc();
        everyTestKernelHas(new Binary("sm_90"));
    }

    @ParameterizedTest
    @MethodSource("amdArchitectures")
    void everyTestKernelHasACodeObject(String architecture) throws IOException {
        Needs.amdDeviceLibraries();
        everyTestKernelHas(new Binary(architecture));
    }

    @Test
    void benchmarkKernelsLoad128BitsAndDoNotSpillOnNvidia() throws Exception {
        Needs.nvrtc();
        Path cuobjdump = Tools.program("cuobjdump");
        Tools.program("nvdisasm");
        KernelProject benchmarks = benchmarks();
        benchmarks.build(cuda("on", "sm_90"), amd("off"));

        checkEntries(
                benchmarks,
                new Binary("sm_90"),
                "LDG\\.E\\S*\\.128",
                "\\b(STL|LDL)\\b",
                binary -> ChildProcess.of(cuobjdump, "--dump-sass", binary));
    }

    @ParameterizedTest
    @MethodSource("amdArchitectures")
    void benchmarkKernelsLoad128BitsAndDoNotSpillOnAmd(String architecture) throws Exception {
        Needs.amdDeviceLibraries();
        Path objdump = Tools.program("llvm-objdump-19");
        Path readelf = Tools.program("llvm-readelf-19");
        KernelProject benchmarks = benchmarks();
        benchmarks.build(cuda("off"), amd("on", architecture));

        checkEntries(
                benchmarks,
                new Binary(architecture),
                "global_load_(dwordx4|b128)",
                "\\b(scratch|buffer)_(store|load)",
                binary -> ChildProcess.of(objdump, "--disassemble", binary));
        for (Path binary : benchmarks.files(".hsaco")) {
            assertThat(ChildProcess.of(readelf, "--notes", binary).run().success())
                    .contains("amdgcn-amd-amdhsa--" + architecture)
                    .containsPattern("vgpr_spill_count: 0")
                    .doesNotContainPattern(
                            architecture.equals("gfx942") ? "[sv]gpr_spill_count: [1-9]" : "vgpr_spill_count: [1-9]");
        }
    }

    private static void everyTestKernelHas(Binary target) throws IOException {
        List<Compiled> modules = Compiled.under(KernelProject.TEST_KERNELS);
        assertThat(modules).isNotEmpty();
        for (Compiled module : modules) {
            String code = Files.readString(module.binary(target), StandardCharsets.ISO_8859_1);
            assertThat(code.substring(0, 4)).isEqualTo("\177ELF");
            assertThat(module.gpu().entries())
                    .as("entries of %s", module.binary(target))
                    .allMatch(entry -> code.contains(entry.function() + '\0'));
        }
    }

    /** A function starts with its name, as cuobjdump or llvm-objdump writes it, and runs to the next. */
    private static String codeOf(String function, String listing) {
        return Pattern.compile("Function : |\\p{XDigit}{16} <")
                .splitAsStream(listing)
                .filter(part -> part.startsWith(function + "\n") || part.startsWith(function + ">:"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(function + " is not in the disassembly"));
    }

    private KernelProject benchmarks() throws IOException {
        Tools.require(
                Files.isDirectory(BENCHMARK_KERNELS), "the classes of the module benchmarks, which -pl has left out");
        // Of the everyday set, one kernel for each use of the schedules that the others have no entry for.
        KernelProject project = new KernelProject(
                directory,
                BENCHMARK_KERNELS,
                "dev.heddle.benchmarks.workload.",
                EVERYDAY + "Products/",
                EVERYDAY + "Particles/gravity-",
                EVERYDAY + "Blurs/interleaved-");
        // The GPU kit then finds its binaries there.
        project.cache = ChildProcess.ROOT.resolve("benchmarks/target/heddle/cache");
        return project;
    }

    private static void checkEntries(
            KernelProject project,
            Binary target,
            String wideLoad,
            String stackAccess,
            Function<Path, ChildProcess> disassembler)
            throws IOException {
        SoftAssertions softly = new SoftAssertions();
        List<Usage> usages = Usage.read(project.usageTable());
        assertThat(usages).isNotEmpty();
        softly.assertThat(usages)
                .filteredOn(usage -> usage.spilledBytes() > 0 || usage.stackBytes() > 0)
                .isEmpty();
        for (Compiled module : Compiled.under(project.kernels())) {
            String listing = disassembler.apply(module.binary(target)).run().success();
            for (GpuModule.Entry entry : module.gpu().entries()) {
                String code = codeOf(entry.function(), listing);
                softly.assertThat(Pattern.compile(stackAccess).matcher(code).find())
                        .withFailMessage("%s uses the stack on %s", entry.function(), target.architecture())
                        .isFalse();
                softly.assertThat(!module.loadsVectors(entry)
                                || Pattern.compile(wideLoad).matcher(code).find())
                        .withFailMessage("%s has no 128-bit load on %s", entry.function(), target.architecture())
                        .isTrue();
            }
        }
        softly.assertAll();
    }

    private record Compiled(String stem, KernelDescriptor descriptor) {
        GpuModule gpu() {
            return descriptor.gpu();
        }

        boolean loadsVectors(GpuModule.Entry entry) {
            return NARROWED.contains(entry.schedule())
                    ? entry.size(GpuModule.Size.VECTOR)
                                    * descriptor.arrays().get(0).type().bytes()
                            == 16
                    : !SCALAR.contains(entry.schedule()) && !descriptor.arrays().isEmpty();
        }

        static List<Compiled> under(Path directory) throws IOException {
            List<Compiled> modules = new ArrayList<>();
            for (Path file : KernelProject.list(directory)) {
                String name = file.toString();
                if (name.endsWith(Format.DESCRIPTOR_SUFFIX)) {
                    modules.add(new Compiled(
                            name.substring(0, name.lastIndexOf('.')), DescriptorReader.read(Files.readString(file))));
                }
            }
            return modules;
        }

        Path binary(Binary target) {
            return Path.of(stem + target.suffix(gpu().hash()));
        }
    }
}
