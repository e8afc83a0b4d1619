package dev.heddle.it.build;

import static dev.heddle.it.build.Consumers.REPOSITORY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.toolchain.compiler.Dialect;
import dev.heddle.toolchain.compiler.InstalledDrivers;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's Maven project, built outside the reactor from this build's jars and then run from its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsumerIT {
    private static final Path NVRTC = REPOSITORY.resolve("org/bytedeco/cuda-redist");
    private static final Path MANUAL = ChildProcess.ROOT.resolve("docs/build-setup.md");
    private static final String COPY_DEPENDENCIES =
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
    private static final String NATIVE = "-Dheddle.cpu.code=native";
    private static final String NO_CLANG = "-Dheddle.cpu.clang=off";

    private Path project;
    private String installation;

    @BeforeAll
    void build(@TempDir Path directory) throws IOException {
        project = Consumers.copy("project", directory);
        if (Files.exists(NVRTC)) {
            try (Stream<Path> files = Files.walk(NVRTC)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
        installation = maven(project, "install", COPY_DEPENDENCIES).run().success();
    }

    @Test
    void aLargeDownloadSaysWhatItIsAndHowToDoWithout() {
        Needs.nvrtc();
        assertThat(installation)
                .containsOnlyOnce("Downloading NVIDIA's compiler")
                .contains("about 360 MB", "-Dheddle.cuda=off");
    }

    @Test
    void needsAtMost15LinesWhichTheManualShows() throws IOException {
        String pom = Files.readString(project.resolve("pom.xml"));
        String configuration = pom.substring(pom.indexOf("  <dependencies>"), pom.indexOf("</project>"));

        assertThat(configuration.lines()).hasSizeLessThanOrEqualTo(15);
        assertThat(Files.readString(MANUAL))
                .containsIgnoringWhitespaces(configuration.replace("${heddle.version}", Consumers.VERSION));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "reference"})
    void agreesWithItsOwnMethods(String device) {
        assertThat(application("-Dheddle.device=" + device).run().success()).startsWith("8 shapes agree on " + device);
    }

    @Test
    void runsNativeCodeWithNoCompilerAtHand() throws IOException {
        Tools.requireLinux();
        try (JarFile jar = new JarFile(project.resolve("target/weather-1.jar").toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .filteredOn(name -> name.matches(".*\\.linux-x86_64-avx(2|512)\\.so"))
                    .hasSize(4);
        }
        assertThat(application("-Dheddle.device=cpu", NATIVE, NO_CLANG).run().success())
                .startsWith("8 shapes agree on cpu");
    }

    @Test
    void runsOnAnOldGpuWithNothingButAnOldDriver(@TempDir Path emptyCache) throws IOException {
        Needs.nvrtc();
        try (JarFile jar = new JarFile(project.resolve("target/weather-1.jar").toFile())) {
            List<String> names = jar.stream().map(JarEntry::getName).toList();
            assertThat(names).contains("org/bytedeco/cuda/linux-x86_64/libcudart.so.12");
            for (String binary : List.of(
                    "sm_60.cubin",
                    "sm_70.cubin",
                    "sm_75.cubin",
                    "sm_80.cubin",
                    "sm_90.cubin",
                    "sm_100.cubin",
                    "sm_120.cubin",
                    "compute_75.ptx",
                    "gfx90a.hsaco",
                    "gfx942.hsaco",
                    "gfx1100.hsaco",
                    "gfx1200.hsaco",
                    "gfx1201.hsaco")) {
                assertThat(names)
                        .filteredOn(name -> name.endsWith(binary))
                        .as(binary)
                        .hasSize(2);
            }
        }
        String output = application("-Dorg.bytedeco.javacpp.cachedir=" + emptyCache)
                .environment("HEDDLE_EMULATE_ARCHITECTURE", "sm_61")
                .environment("HEDDLE_EMULATE_DRIVER", 12000)
                .under(ChildJvm.emulate("--driver-only", "cuda", project.resolve("target/classes")))
                .run()
                .success();
        assertThat(output).contains("8 shapes agree on cuda:0");
    }

    @Test
    void aGpuThatTheJarHasNoCodeForIsPassedOver(@TempDir Path emptyCache) {
        Needs.nvrtc();
        assumeNoDriver();
        String output = application("-Dorg.bytedeco.javacpp.cachedir=" + emptyCache)
                .environment("HEDDLE_EMULATE_ARCHITECTURE", "sm_110")
                .environment("HEDDLE_EMULATE_DRIVER", 12080)
                .under(ChildJvm.emulate("--driver-only", "cuda", project.resolve("target/classes")))
                .run()
                .success();
        assertThat(output).contains("Not using cuda:0: Kernel Weather.", "PTX needs 12.9", "8 shapes agree on cpu");
    }

    @Test
    void aMissingDriverIsOneClearException() {
        assumeNoDriver();
        assertThat(application("-Dheddle.device=cuda").run().failure())
                .startsWith("Exception in thread \"main\"")
                .containsOnlyOnce("Exception in thread")
                .containsPattern("^.*NVIDIA driver");
    }

    @Test
    void plainJavacIsEnoughForTheCpu(@TempDir Path classes) {
        javac(classes, "-processorpath", processorPath()).run().success();

        assertThat(java(classes, "-Dheddle.device=cpu", NO_CLANG).run().success())
                .containsOnlyOnce("slower JVM form")
                .contains("8 shapes agree on cpu");
        Tools.program("clang-19");
        assertThat(java(classes, "-Dheddle.device=cpu", NATIVE, "-Dheddle.cache=off")
                        .run()
                        .success())
                .startsWith("8 shapes agree on cpu");
    }

    @Test
    void aNamedModuleRunsNativeCodeAndKeepsItsRecordsHidden(@TempDir Path directory) throws IOException {
        Path copy = Consumers.copy("project", directory);
        Path sources = copy.resolve("src/main/java");
        Files.writeString(
                sources.resolve("module-info.java"),
                "module demo { requires dev.heddle.runtime; requires dev.heddle.annotations; }");
        Files.writeString(sources.resolve("demo/Tides.java"), """
                package demo;

                import dev.heddle.annotations.*;
                import dev.heddle.runtime.*;

                public class Tides {
                    record Flow(float u) {}
                    record Unused(int n) {}

                    @Stencil
                    static Sea rise(Sea[] q, @Index int i) { return new Sea(q[i].h() + 1, q[i].flow()); }

                    public static void main(String[] arguments) {
                        try (Device device = Device.open()) {
                            Grid<Sea[]> q = device.copyOf(new Sea[] {new Sea(1, new Flow(3))});
                            System.out.println(TidesKernels.on(device).rise(q).toArray()[0]);
                            device.copyOf(new Unused[] {new Unused(1)});
                        } catch (IllegalArgumentException e) {
                            System.out.println(e.getMessage());
                        }
                    }
                }

                record Sea(int h, Tides.Flow flow) {}
                """);
        maven(copy, "compile", "-Dheddle.cuda=off", "-Dheddle.amd=off").run().success();

        String modules = copy.resolve("target/classes") + File.pathSeparator + project.resolve("target/dependency");
        assertThat(ChildProcess.of(ChildProcess.jdkTool("java"), NATIVE, NO_CLANG)
                        .with("-Dheddle.device=cpu", "-p", modules, "-m", "demo/demo.Main")
                        .run()
                        .success())
                .contains("8 shapes agree on cpu");
        assertThat(ChildProcess.of(ChildProcess.jdkTool("java"), NATIVE, NO_CLANG)
                        .with("-Dheddle.device=cpu", "-p", modules, "-m", "demo/demo.Tides")
                        .run()
                        .success())
                .as("records that the module hides")
                .contains("Sea[h=2, flow=Flow[u=3.0]]", "demo.Tides$Unused", "'opens demo to dev.heddle.runtime;'");
    }

    /** As in an IDE that has the generated launcher from an earlier build, and annotation processing switched off. */
    @Test
    void aBuildWithoutTheProcessorIsOneClearException(@TempDir Path classes) {
        Path launcher = project.resolve("target/generated-sources/annotations/demo/WeatherKernels.java");
        javac(classes, "-proc:none", launcher).run().success();

        assertThat(java(classes, "-Dheddle.device=cpu").run().failure())
                .startsWith("Exception in thread \"main\" java.lang.IllegalStateException")
                .containsPattern("^.*heddle-processor on the processor path")
                .doesNotContain("Caused by");
    }

    @Test
    void aNamedTargetThatCannotBeBuiltSaysWhatToInstall() {
        String output = maven(project, "heddle:compile", "-Dheddle.amdArchitectures=gfx9999")
                .run()
                .failure();

        assertThat(output).contains("Cannot build gfx9999", "install a ROCm");
    }

    @Test
    void theTutorialCompilesNativeCodeAndFetchesNoNvrtcWithoutADriver(@TempDir Path directory) throws IOException {
        assumeNoDriver();
        Path aside = Files.move(Files.createDirectories(NVRTC), REPOSITORY.resolve("set aside"));
        try {
            assertThat(Tutorial.in(directory).runWithMaven(REPOSITORY, ChildProcess.JDK))
                    .contains("Skipping NVIDIA binaries: this machine has no NVIDIA driver");
            assertThat(NVRTC).doesNotExist();
        } finally {
            Files.move(aside, NVRTC);
        }
    }

    @Test
    void helpDescribesTheGoalsAndOptions() {
        assertThat(maven(project, "heddle:help", "-Ddetail").run().success())
                .contains(
                        "heddle:compile",
                        "heddle:test-compile",
                        "machine code",
                        "heddle.cudaArchitectures",
                        "heddle.cpuTargets");
    }

    @Test
    void servesAsALibraryOfAShadedAndRelocatedApplicationOnJdk25(@TempDir Path directory) throws IOException {
        Needs.nvrtc();
        Tools.require(Tools.newerJdk().isPresent(), "JDK 25, in HEDDLE_NEWER_JDK");
        Path jdk = Tools.newerJdk().orElseThrow();
        Path application = Consumers.copy("application", directory);
        String build = maven(application, "package", "-Dheddle.cudaArchitectures=sm_90", "-Dheddle.amd=off")
                .environment("JAVA_HOME", jdk)
                .run()
                .success();
        assertThat(build).contains("Tests run: 1, Failures: 0");
        assertThat(application.resolve("target/test-classes")).isDirectoryRecursivelyContaining("glob:**.cubin");

        Path shaded = application.resolve("target/forecast-1.jar");
        String separateJars = String.join(
                File.pathSeparator,
                application.resolve("target/original-forecast-1.jar").toString(),
                project.resolve("target/weather-1.jar").toString(),
                libraries());
        for (Object[] program : new Object[][] {{"-jar", shaded}, {"-cp", separateJars, "forecast.Forecast"}}) {
            ChildProcess java = ChildProcess.of(jdk.resolve("bin/java"), "--enable-native-access=ALL-UNNAMED")
                    .with(NATIVE, NO_CLANG)
                    .with("-Dorg.bytedeco.javacpp.cachedir=" + Files.createTempDirectory(directory, "cache"))
                    .with(program);
            assertThat(java.environment("HEDDLE_DEVICE", "cpu").run().success()).contains("energy 13.5 on cpu");
            java.environment("HEDDLE_DEVICE", "cuda").under(ChildJvm.emulate("--driver-only", "cuda", shaded));
            assertThat(java.run().success()).contains("energy 13.5 on cuda:0");
        }
        Path tuning = directory.resolve("tuning.txt");
        String[] tune = {"-Dheddle.device=cuda", "-Dheddle.tune=true", "-Dheddle.tuning=" + tuning};
        Object[] cuda = ChildJvm.emulate("--driver-only", "cuda", shaded);
        ChildProcess.of(jdk.resolve("bin/java"))
                .with((Object[]) tune)
                .with("-cp", separateJars, "forecast.Forecast")
                .under(cuda)
                .run()
                .success();
        String written = Files.readString(tuning);
        assertThat(written).contains("kernel=demo.Weather/energy-0");
        assertThat(ChildProcess.of(jdk.resolve("bin/java"))
                        .with((Object[]) tune)
                        .with("-jar", shaded)
                        .under(cuda)
                        .run()
                        .success())
                .doesNotContain("Tuned", "there is no kernel");
        assertThat(tuning).as("the entries serve the relocated kernels").hasContent(written);
        assertThat(ChildProcess.of(
                                jdk.resolve("bin/java"), "-Dheddle.device=cpu", "-Dheddle.cpu.code=jvm", "-jar", shaded)
                        .run()
                        .success())
                .contains("energy 13.5 on cpu");
    }

    @Test
    void theReportHasItsSourcesAndMachineCode() {
        Needs.nvrtc();
        assertThat(maven(project, "heddle:report").run().success())
                .contains("Binaries: 0 compiled")
                .doesNotContain("Downloading NVIDIA");

        assertThat(project.resolve("target/heddle/report.html"))
                .content()
                .contains("Weather.drift", "Weather.energy", "u[y][x] * u[y][x] - 0.25f;", "<th>sm_120</th>")
                .contains("native code on linux-x86_64-avx2, linux-x86_64-avx512", "CPU C", "binary_Library_entry");
    }

    @Test
    void tuningWritesAResourceAndChangesNoResult(@TempDir Path directory) throws IOException {
        Path copy = Consumers.copy("project", directory);
        String output = maven(copy, "heddle:tune", "-Dheddle.cuda=off", "-Dheddle.amd=off", "-Dheddle.device=cpu")
                .with(
                        "-Dheddle.mainClass=demo.Main",
                        "-Dheddle.vectorApi=true",
                        "-Dheddle.tune.totalSeconds=5",
                        "-Dheddle.jvmArguments=-ea,-Dheddle.profile")
                .run()
                .success();

        assertThat(output).contains("Tuned Weather.drift (1x1)", "8 shapes agree on cpu", "Heddle profile of cpu");
        Path resources = copy.resolve("src/main/resources/META-INF/heddle");
        assertThat(resources.toFile().list()).containsExactly("tuning.txt");
        assertThat(resources.resolve("tuning.txt")).content().contains("kernel=demo.Weather/drift-0", "device=cpu");
    }

    private static void assumeNoDriver() {
        assumeFalse(InstalledDrivers.has(Dialect.CUDA, System.getenv()), "this machine has an NVIDIA driver");
    }

    private static String processorPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(jar -> Path.of(jar)
                        .getFileName()
                        .toString()
                        .matches("(heddle-(processor|runtime|annotations)|javapoet)-.*"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static ChildProcess maven(Path project, String... arguments) {
        return Consumers.maven(REPOSITORY, project, arguments);
    }

    private ChildProcess application(String... options) {
        return java(project.resolve("target/weather-1.jar"), options);
    }

    private ChildProcess java(Path classes, String... options) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "--enable-native-access=ALL-UNNAMED")
                .with((Object[]) options)
                .with("-cp", classes + File.pathSeparator + libraries(), "demo.Main");
    }

    private ChildProcess javac(Path classes, Object... arguments) {
        return ChildProcess.of(
                        ChildProcess.jdkTool("javac"), "-J-XX:TieredStopAtLevel=1", "-cp", libraries(), "-d", classes)
                .with(arguments)
                .with("Main.java", "Weather.java")
                .in(project.resolve("src/main/java/demo"));
    }

    private String libraries() {
        return project.resolve("target/dependency") + File.separator + "*";
    }
}
