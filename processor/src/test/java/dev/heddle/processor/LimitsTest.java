package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.support.Oracle;
import dev.heddle.processor.support.Project;
import dev.heddle.processor.support.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    @TempDir
    Path directory;

    private Project project(String members, String body) {
        return new Project(directory)
                .source(
                        "K",
                        "class K { " + members + "\n@Stencil static int k(int[] a, @Index int i) { " + body + " } }");
    }

    private static void assertRefused(Project project, String code, String limit) {
        assertThat(project.compile()).singleElement().satisfies(report -> {
            assertThat(report.code()).isEqualTo(code);
            assertThat(report.line()).isEqualTo(2);
            assertThat(report.text()).contains(limit);
        });
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining(" "));
    }

    @Test
    void refusesHelpersThatDoubleThirtyTimes() {
        String helpers = lines(
                30, n -> "static int h" + n + "(int x) { return h" + (n + 1) + "(x) ^ h" + (n + 1) + "(x + 1); }");

        assertRefused(
                project(helpers + " static int h30(int x) { return x; }", "return h0(i);"), "too-large", "100000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@Stencil static Wide k(@Index int i) { return null; }",
                "@Stencil static float k(Wide w, @Index int i) { return 0; }",
                "@Stencil static float k(@Index int i) { Wide w = new Wide(half(), half(), i); return w.last(); }"
            })
    void refusesARecordOf251FloatsWhereverItStands(String kernel) {
        String half = "record Half(" + list(125, n -> "float f" + n) + ") {} static Half half() { return new Half("
                + list(125, n -> "0") + "); }";
        Project project = new Project(directory)
                .source(
                        "K",
                        "class K { " + half + " record Wide(Half low, Half high, float last) {}\n" + kernel + " }");

        assertThat(project.compile()).isNotEmpty().allSatisfy(report -> {
            assertThat(report.code()).isEqualTo("record-too-large");
            assertThat(report.line()).isEqualTo(2);
            assertThat(report.text()).contains("K.Wide", "limit of 250");
        });
    }

    @Test
    void runsARecordOf130Floats() throws Exception {
        Project project = new Project(directory)
                .source(
                        "K",
                        "class K { record Wide(" + list(130, n -> "float f" + n) + ") {}"
                                + " @Stencil static Wide k(Wide w, @Index int i) { return new Wide("
                                + list(130, n -> "w.f" + (129 - n) + "() + i") + "); }"
                                + " static Object run(Device d) { Wide w = new Wide(" + list(130, String::valueOf)
                                + ");"
                                + " return KKernels.on(d).within(Region.of(3)).k(w).f1().toArray()[2]; } }");

        assertThat(project.build().run("K")).isEqualTo(130f);
    }

    @Test
    void refusesALauncherWithMoreParametersThanTheJvmAllows() {
        Project project = new Project(directory)
                .source(
                        "K",
                        "class K { record Wide(" + list(130, n -> "float f" + n) + ") {}\n"
                                + "@Stencil static Wide k(" + list(130, n -> "@State float[] f" + n)
                                + ", @Index int i) { return new Wide("
                                + list(130, n -> "f" + n + "[i]") + "); } }");

        assertRefused(
                project,
                "parameters-too-many",
                "kInto would have parameters that fill 261 slots, and the JVM's limit is 255");
    }

    @Test
    void compilesALongChainOfHelpers() throws Exception {
        String helpers = lines(1000, n -> "static int h" + n + "(int x) { return h" + (n + 1) + "(x) * 3; }");

        Oracle.check(
                project(helpers + " static int h1000(int x) { return x; }", "return h0(a[i]);")
                        .build(),
                "K");
    }

    /** With 2,048 calls javac has to find the size, and with 4,096 a lower bound is enough. */
    @ParameterizedTest
    @ValueSource(ints = {11, 12})
    void refusesTooMuchBytecodeBeforeAnyPassRuns(int doublings) {
        String helpers =
                lines(doublings, n -> "static int h" + n + "(int x) { return h" + (n + 1) + "(h" + (n + 1) + "(x)); }");
        Path dump = directory.resolve("dump");
        Project project = project(
                helpers + " static int h" + doublings + "(int x) { return x > 100000 ? x - 100001 : x + 100002; }",
                "return h0(i);");

        assertRefused(project.options("-Aheddle.dump=" + dump), "method-too-large", "65535");
        assertThat(dump).doesNotExist();
    }

    @Test
    void refusesASumThatIsTooLongForJavacItself() {
        assertRefused(project("", "return i" + " + i".repeat(2000) + ";"), "too-deep", "1500");
    }

    @Test
    void compilesTenThousandTermsOrNamesTheLimit() throws Exception {
        String sum = "return 0" + (" + (x" + " + x * x".repeat(99) + ")").repeat(100) + ";";
        Project project = project("", "int x = a[i]; " + sum);

        List<Report> reports = project.compile();
        if (reports.isEmpty()) {
            Oracle.check(project, "K");
        } else {
            assertThat(reports)
                    .singleElement()
                    .satisfies(report -> assertThat(report.text()).contains("limit of 65535"));
        }
    }

    @Test
    void refusesBranchesNestedTooDeepForGpuCompilers() {
        assertRefused(
                project("", lines(210, n -> "if (a[i] == " + n + ") return " + n + "; else") + " return -1;"),
                "too-deep",
                "200");
    }

    @Test
    void compilesASwitchOfManyCases() throws Exception {
        String cases = lines(300, n -> "case " + n + " -> " + (n * n) + ";");

        Oracle.check(
                project("", "return switch (a[i]) { " + cases + " default -> -1; };")
                        .build(),
                "K");
    }

    @Test
    void compilesTheLargestTable() throws Exception {
        String table = "static final int[] T = squares(); static int[] squares() { int[] t = new int[65536];"
                + " for (int n = 0; n < t.length; n++) t[n] = n * n; return t; }";

        Oracle.check(project(table, "return T[a[i]];").build(), "K");
    }
}
