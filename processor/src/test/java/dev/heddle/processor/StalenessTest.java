package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.processor.support.Project;
import dev.heddle.processor.support.Report;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Incremental builds: a kernel runs with its sources as they were last compiled, or not at all. */
class StalenessTest {
    private static final Map<String, String> SOURCES = Map.of(
            "Helper", "class Helper { static int twice(int n) { return 2 * n; } }",
            "Tables", "class Tables { static final int[] T = {Seed.seed()}; }",
            "Seed", "class Seed { static int seed() { return 2; } }",
            "Sum",
                    "record Sum(int n) { static final Sum NONE = new Sum(0); static Sum add(Sum a, Sum b) { return new Sum(a.n + b.n + 2); } }",
            "Other", "class Other { int n = Helper.twice(2) + Tables.T[0]; }",
            "K", """
                    class K {
                        @Reduce(combine = "add", identity = "NONE")
                        static Sum k(@Index int i) { return new Sum(Helper.twice(i) + Tables.T[0]); }
                        static Object run(Device device) { return KKernels.on(device).within(Region.of(3)).k().n(); }
                    }
                    """);

    @TempDir
    Path directory;

    private Project project;

    @BeforeEach
    void build() {
        // javac warns of any generated class that is already on the class path.
        project = new Project(directory.resolve("main")).options("-Xlint:-processing");
        SOURCES.forEach(project::source);
        project.build();
    }

    @ParameterizedTest
    @CsvSource({"Helper, 19", "Seed, 19", "Sum, 18"})
    void aChangedSourceIsAnErrorUntilTheKernelIsCompiledAgain(String name, int answer) throws Exception {
        project.source(name, SOURCES.get(name).replace('2', '3')).build(name);

        assertThatThrownBy(() -> project.run("K"))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("K.k", "stale", name + ".java");
        assertThat(project.build().run("K")).isEqualTo(answer);
    }

    @Test
    void otherBuildsRaiseNoAlarm() throws Exception {
        project.source("Other", SOURCES.get("Other").replace('2', '3')).build("Other", "Helper");
        assertThat(project.run("K")).isEqualTo(16);

        Project tests = new Project(directory.resolve("tests"))
                .library(project.classes())
                .source("extra/Helper", "package extra; public class Helper { public static int one() { return 1; } }")
                .source("Both", """
                        class Both {
                            @Reduce(Op.SUM) static int k(Sum s, @Index int i) { return s.n() + extra.Helper.one(); }
                            static Object run(Device device) {
                                return K.run(device) + " " + BothKernels.on(device).within(Region.of(2)).k(new Sum(4));
                            }
                        }
                        """);
        assertThat(tests.build().run("Both")).isEqualTo("16 10");
    }

    @Test
    void onlyTheCodeThatAKernelUsesCounts() throws Exception {
        project.source(
                        "Helper",
                        "class Helper {\n// Doubles.\nstatic int twice(int k) { return 2 * k; } static int other() { return 1; } }")
                .build("Helper");
        assertThat(project.run("K")).isEqualTo(16);
    }

    @Test
    void aKernelIsCompiledAloneAgainstTheLatestClassesOfItsModule() throws Exception {
        assertThat(project.build("K").run("K")).isEqualTo(16);
        project.source("Seed", SOURCES.get("Seed").replace('2', '3')).build("Seed");
        project.source("Later", "class Later { static int twice(int n) { return Helper.twice(n) + 10; } }")
                .build("Later");
        project.source("K", SOURCES.get("K").replace("Helper.", "Later."));
        assertThat(project.build("K").run("K")).isEqualTo(16 + 3 + 30);
    }

    @Test
    void aHelperThatLeavesTheLanguageIsStaleAndThenRefused() {
        project.source("Helper", "class Helper { static int twice(int n) { return Integer.parseInt(\"2\") * n; } }")
                .build("Helper");
        assertThatThrownBy(() -> project.run("K")).hasMessageContainingAll("stale", "Helper.java");
        assertThat(project.compile("K")).map(Report::subject).containsExactly("Helper.twice(i)");
    }

    @Test
    void aKernelThatTakesAnEnumIsStaleOnceItsConstantsMove() throws Exception {
        project.source("Mode", "enum Mode { ON, OFF }").source("E", """
                class E {
                    @Reduce(Op.SUM) static int k(Mode mode, @Index int i) { return mode == Mode.ON ? 1 : 0; }
                    static Object run(Device device) { return EKernels.on(device).within(Region.of(3)).k(Mode.ON); }
                }
                """);
        assertThat(project.build("Mode", "E").run("E")).isEqualTo(3);
        project.source("Mode", "enum Mode { OFF, ON }").build("Mode");
        assertThatThrownBy(() -> project.run("E")).hasMessageContainingAll("stale", "Mode.java");
        assertThat(project.build("E").run("E")).isEqualTo(3);
    }

    @Test
    void aHelperFoundOnTheSourcePathIsTrackedToo() throws Exception {
        project.source("Helper", SOURCES.get("Helper").replace('2', '3'))
                .options("-sourcepath", directory.resolve("main/src").toString(), "-Xprefer:source", "-implicit:class");

        project.build("Other");
        assertThatThrownBy(() -> project.run("K")).hasMessageContaining("stale");
        assertThat(project.build("K").run("K")).isEqualTo(19);
    }
}
