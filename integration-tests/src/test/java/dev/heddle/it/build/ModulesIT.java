package dev.heddle.it.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's project of three modules: formulas, kernels that use them, and an application. */
class ModulesIT {
    private static final Path REPOSITORY = Path.of(System.getProperty("heddle.test.consumerRepository"));
    private static final String OPTICS = "formulas/src/main/java/formulas/Optics.java";

    /** Half of 1 + 2 + 3, times the index of crown glass. */
    private static final String ANSWER = "path 4.5";

    private static final String ANSWER_AFTER_THE_CHANGE = "path 2.25";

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
    void mavenBuildsAShadedJarWithTheFormulasRelocated() {
        assertThat(maven("package", "-Pshaded")).contains("Tests run: 1, Failures: 0");
        assertThat(java("-cp", project.resolve("application/target/application-1.jar"), "application.Main")
                        .run()
                        .success())
                .contains(ANSWER);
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
        ChildProcess application = java("-p", modules, "-m", "application/application.Main");
        assertThat(application.run().success()).contains(ANSWER);

        changeTheFormula();
        maven("package", "-pl", "formulas");
        assertThat(application.run().failure()).contains("Kernel Lens.path is stale: formulas.Optics.java");
    }

    @Test
    void gradleRebuildsTheKernelsWhenAFormulaChanges() throws IOException {
        ChildProcess gradle = ChildProcess.of(Tools.program("gradle"), "run", "--offline", "--no-daemon")
                .with("--gradle-user-home", directory.resolve("home"), "-Dmaven.repo.local=" + REPOSITORY)
                .with("-PheddleVersion=" + Consumers.VERSION)
                .environment("JAVA_HOME", ChildProcess.JDK)
                .environment("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
                .environment("HEDDLE_DEVICE", "reference")
                .in(project);
        assertThat(gradle.run().success()).contains(ANSWER);
        changeTheFormula();
        assertThat(gradle.run().success()).contains(ANSWER_AFTER_THE_CHANGE);
    }

    private void changeTheFormula() throws IOException {
        Path file = project.resolve(OPTICS);
        Files.writeString(file, Files.readString(file).replace("/ 2;", "/ 4;"));
    }

    private void declareModule(String name, String directives) throws IOException {
        Files.writeString(
                project.resolve(name + "/src/main/java/module-info.java"), "module " + name + " {" + directives + "}");
    }

    private String maven(String... arguments) {
        return Consumers.maven(REPOSITORY, project, arguments)
                .with("-Dheddle.cuda=off", "-Dheddle.amd=off")
                .run()
                .success();
    }

    private static ChildProcess java(Object... arguments) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-Dheddle.device=cpu", "-Dheddle.cpu.clang=off")
                .with(arguments);
    }
}
