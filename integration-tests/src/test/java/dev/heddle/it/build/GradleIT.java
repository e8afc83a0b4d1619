package dev.heddle.it.build;

import static dev.heddle.it.build.Consumers.REPOSITORY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Users' projects under the Gradle plugin. They share one daemon, and all start from the tutorial's first build. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GradleIT {
    private static final String ONE_OF_EACH = """
            heddle {
                cpuTargets = ['linux-x86_64-avx2']
                cudaArchitectures = ['sm_90']
                amd = 'off'
            }
            """;

    private static final String WITHOUT_BINDINGS = "configurations.runtimeClasspath.exclude module: 'heddle-bindings'";

    @TempDir
    private static Path home;

    @BeforeAll
    void fillTheBuildCache(@TempDir Path directory) throws IOException {
        Needs.nvrtc();
        Tutorial tutorial = tutorial(directory);
        assertThat(tutorial.check(cached(tutorial)))
                .contains("Binaries: 4 compiled", "Configuration cache entry stored");
    }

    @AfterAll
    void stopTheDaemon() throws IOException {
        Consumers.stopGradle(home);
    }

    @Test
    void anotherCopyTakesItsBinariesFromTheBuildCacheAndThenIsUpToDate(@TempDir Path directory) throws IOException {
        Tutorial tutorial = tutorial(directory);
        assertThat(tutorial.check(cached(tutorial))).contains(":compileKernels FROM-CACHE");

        append(tutorial.source("Main"), "class Other {}");
        assertThat(tutorial.check(cached(tutorial)))
                .contains("Reusing configuration cache", ":compileJava\n", ":compileKernels UP-TO-DATE");
    }

    @Test
    void whatIsPackagedFollowsTheKernelsAndTheOptions(@TempDir Path directory) throws IOException {
        Tutorial tutorial = tutorial(directory);
        ChildProcess build =
                gradle(tutorial.project(), "installDist", "reportKernels", "testClasses", "--offline", "--build-cache");
        Path jar = tutorial.project().resolve("build/libs/my own life.jar");
        build.run().success();
        assertThat(entries(jar))
                .anyMatch(name -> name.endsWith(".cubin"))
                .anyMatch(name -> name.endsWith("libcudart.so.12"));
        assertThat(tutorial.project().resolve("build/heddle/report.html"))
                .content()
                .contains("Life.next", "<th>sm_90</th>", "native code on linux-x86_64-avx2");

        Path life = tutorial.source("Life");
        Files.writeString(life, Files.readString(life).replaceFirst("(?s)@Stencil.*(@Reduce)", "$1"));
        Files.delete(tutorial.source("Main"));
        Path tests = Files.createDirectories(tutorial.project().resolve("src/test/java"));
        Files.writeString(tests.resolve("Count.java"), Files.readString(life).replace("Life", "Count"));
        append(tutorial.project().resolve("build.gradle"), WITHOUT_BINDINGS);
        build.with("-Pheddle.cuda=off").run().success();
        assertThat(entries(jar))
                .anyMatch(name -> name.matches(".*/population-0.*avx2.so"))
                .noneMatch(name -> name.matches(".*/next-0.*|.*cubin|org/bytedeco.*"));
        assertThat(tutorial.project().resolve("build/heddle/binaries/test"))
                .isDirectoryRecursivelyContaining("glob:**/Count/*.so");
        assertThat(tutorial.project().resolve("build/install/my own life/lib"))
                .isDirectoryContaining("glob:**heddle-runtime*")
                .isDirectoryNotContaining("glob:**javacpp*");
        assertThat(ChildProcess.ROOT.resolve("docs/build-setup.md")).content().contains(WITHOUT_BINDINGS);
    }

    @Test
    void tuningRunsTheApplicationAndWritesAResource(@TempDir Path directory) throws IOException {
        Tutorial tutorial = tutorial(directory);
        append(
                tutorial.project().resolve("build.gradle"),
                "application.applicationDefaultJvmArgs = ['-Dheddle.profile']");
        ChildProcess tune = gradle(tutorial.project(), "tuneKernels", "--offline", "--build-cache")
                .with("--configuration-cache", "-Pheddle.device=cpu", "-Pheddle.tune.seconds=8");

        assertThat(tutorial.check(tune))
                .contains("for up to 8.00 s", "Tuned Life.next", "Heddle profile of cpu", "The results are in");
        Path resources = tutorial.project().resolve("src/main/resources/META-INF/heddle");
        assertThat(resources.toFile().list()).containsExactly("tuning.txt");
        assertThat(resources.resolve("tuning.txt")).content().contains("kernel=Life/next-0", "device=cpu");
        assertThat(tune.with("-Dheddle.mainClass=Life").run().failure()).contains("Life ended with status 1");
    }

    @Test
    void aLargeDownloadSaysWhatItIsAndHowToDoWithout(@TempDir Path directory) throws IOException {
        Tutorial tutorial = tutorial(directory);
        append(tutorial.project().resolve("build.gradle"), """
                heddle.cpuTargets = ['linux-aarch64']
                compileJava.doLast { repositories.clear() }
                """);

        assertThat(gradle(tutorial.project(), "classes").run().failure())
                .containsOnlyOnce("Downloading clang")
                .contains("about 150 MB", "-Pheddle.clang=clang", "no repositories are defined");
    }

    @Test
    void aWrongOptionIsNamed(@TempDir Path directory) throws IOException {
        assertThat(gradle(tutorial(directory).project(), "classes", "--offline", "--build-cache", "-Dheddle.cuda=yes")
                        .run()
                        .failure())
                .contains("The option cuda is 'yes'; write on, driver or off");
    }

    @Test
    void kernelsAreBuiltAgainWhenAFormulaInAnotherProjectChanges(@TempDir Path directory) throws IOException {
        Path project = Consumers.copy("modules", directory);
        ChildProcess run =
                gradle(project, "run", "--offline", "--configuration-cache", "-Pheddle.cuda=off", "-Pheddle.amd=off");
        assertThat(run.run().success()).contains(ModulesIT.ANSWER, ":formulas:compileKernels NO-SOURCE");

        ModulesIT.changeTheFormula(project);
        assertThat(run.run().success()).contains("path 2.25");
    }

    @Test
    void tuningPassesOverTheProjectsThatLackTheProgram(@TempDir Path directory) throws IOException {
        Path project = Consumers.copy("modules", directory);
        ChildProcess tune = gradle(
                project, "tuneKernels", "--offline", "--configuration-cache", "-Pheddle.cuda=off", "-Pheddle.amd=off");

        assertThat(tune.run().success()).containsOnlyOnce(ModulesIT.ANSWER).contains("has no main class to tune");
        assertThat(project.resolve(ModulesIT.TUNING)).content().contains("kernel=kernels.Lens/path-0");
        assertThat(tune.with("-Pheddle.tuning=off").run().failure()).contains("heddle.tuning is 'off'");
    }

    private static Tutorial tutorial(Path directory) throws IOException {
        Tutorial tutorial = Tutorial.in(directory);
        append(tutorial.project().resolve("build.gradle"), ONE_OF_EACH);
        return tutorial;
    }

    private static ChildProcess cached(Tutorial tutorial) {
        return tutorial.gradle(REPOSITORY, home).with("--build-cache", "--configuration-cache");
    }

    private static ChildProcess gradle(Path project, String... arguments) {
        return Consumers.gradle(REPOSITORY, home, project, arguments);
    }

    private static void append(Path file, String text) throws IOException {
        Files.writeString(file, text, StandardOpenOption.APPEND);
    }

    private static List<String> entries(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            return jar.stream().map(JarEntry::getName).toList();
        }
    }
}
