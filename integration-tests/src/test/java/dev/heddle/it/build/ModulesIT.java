package dev.heddle.it.build;

import static dev.heddle.it.build.Consumers.REPOSITORY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's project of three modules: formulas, kernels that use them, and an application. */
class ModulesIT {
    static final String OPTICS = "formulas/src/main/java/formulas/Optics.java";
    static final String TUNING = "application/src/main/resources/META-INF/heddle/tuning.txt";

    /** Half of 1 + 2 + 3, times the index of crown glass. */
    static final String ANSWER = "path 4.5";

    @TempDir
    private Path directory;

    private Path project;

    @BeforeEach
    void copy() throws IOException {
        project = Consumers.copy("modules", directory);
    }

    @Test
    void theManualShowsIt() throws IOException {
        String manual = Files.readString(ChildProcess.ROOT.resolve("docs/kernel-libraries.md"));
        for (String file : List.of(
                OPTICS, "kernels/src/main/java/kernels/Lens.java", "application/src/main/java/application/Main.java")) {
            assertThat(manual)
                    .contains(Files.readString(project.resolve(file)).replaceAll("(?m)^(package|import) .*\n+", ""));
        }
        assertThat(manual).contains(Files.readString(project.resolve("build.gradle")));
    }

    @Test
    void mavenBuildsAShadedJarBesideLombokWithTheFormulasRelocatedAndNoBindings() throws IOException {
        Files.writeString(
                project.resolve("application/src/main/java/application/Named.java"),
                "package application; @lombok.Value class Named { String name; int size() { return getName().length(); } }");
        assertThat(maven("package", "-Pshaded")).contains("Tests run: 1, Failures: 0");

        Path shaded = project.resolve("application/target/application-1.jar");
        try (JarFile jar = new JarFile(shaded.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName)).noneMatch(name -> name.startsWith("org/bytedeco/"));
        }
        assertThat(Files.size(shaded)).isLessThan(2_000_000);
        assertThat(java("-cp", shaded, "application.Main").run().success()).contains(ANSWER);
    }

    @Test
    void namedModulesNoticeFormulasThatWereCompiledAlone() throws IOException {
        declareModule("formulas", "requires dev.heddle.annotations; exports formulas;");
        declareModule(
                "kernels",
                "requires formulas; requires dev.heddle.annotations; requires dev.heddle.runtime; exports kernels;");
        declareModule("application", "requires formulas; requires kernels; requires dev.heddle.runtime;");
        assertThat(maven("package")).contains("Tests run: 1, Failures: 0");
        String modules = Stream.concat(
                        Stream.of("formulas", "kernels", "application")
                                .map(name -> project.resolve(name + "/target/" + name + "-1.jar")),
                        Stream.of("heddle-runtime", "heddle-annotations")
                                .map(name -> REPOSITORY.resolve(
                                        "dev/heddle/%1$s/%2$s/%1$s-%2$s.jar".formatted(name, Consumers.VERSION))))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        ChildProcess application = java("-Dheddle.device=cpu", "-p", modules, "-m", "application/application.Main");
        assertThat(application.run().success()).contains(ANSWER);

        changeTheFormula(project);
        maven("package", "-pl", "formulas");
        assertThat(application.run().failure()).contains("Kernel Lens.path is stale: formulas.Optics.java");
    }

    @Test
    void reportAndTuningBuildTheModulesThatTheyNeed() {
        maven("heddle:report");
        assertThat(project.resolve("kernels/target/heddle/report.html"))
                .content()
                .contains("Lens.path");

        assertThat(maven("heddle:tune", "-Dheddle.mainClass=application.Main", "-Dheddle.device=cpu"))
                .containsOnlyOnce(ANSWER);
        assertThat(project.resolve(TUNING)).content().contains("kernel=kernels.Lens/path-0");
    }

    @Test
    void tuningFailsIfNoModuleHasTheProgram() {
        assertThat(command("heddle:tune", "-Dheddle.mainClass=application.Mian", "-Dheddle.cpu=off")
                        .run()
                        .failure())
                .contains("application.Mian ended with status 1")
                .doesNotContain("What was tuned");
    }

    static void changeTheFormula(Path project) throws IOException {
        Path file = project.resolve(OPTICS);
        Files.writeString(file, Files.readString(file).replace("/ 2;", "/ 4;"));
    }

    private void declareModule(String name, String directives) throws IOException {
        Files.writeString(
                project.resolve(name + "/src/main/java/module-info.java"), "module " + name + " {" + directives + "}");
    }

    private String maven(String... arguments) {
        return command(arguments).run().success();
    }

    private ChildProcess command(String... arguments) {
        return Consumers.maven(REPOSITORY, project, arguments)
                .with("-Dheddle.cuda=off", "-Dheddle.amd=off", "-DargLine=" + Consumers.NATIVE_CODE_ONLY);
    }

    private static ChildProcess java(Object... arguments) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-Dheddle.cpu.code=native", "-Dheddle.cpu.clang=off")
                .with(arguments);
    }
}
