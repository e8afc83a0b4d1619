package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.support.Programs;
import dev.heddle.processor.support.Project;
import dev.heddle.processor.support.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosticsTest {
    /** Marks a line of a program with the code of its error, and with the text under the caret. */
    private static final Pattern MARK = Pattern.compile("//! ([a-z-]+)(?:: (.*))?$");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"RefusedSignatures", "RefusedBodies"})
    void reportsEveryErrorOnceInOneRun(String program) {
        String text = Programs.text(program);
        List<String> lines = text.lines().toList();
        List<String> expected = new ArrayList<>();
        Set<Integer> withSubject = new HashSet<>();
        for (int line = 1; line <= lines.size(); line++) {
            Matcher mark = MARK.matcher(lines.get(line - 1));
            if (mark.find()) {
                expected.add(line + " " + mark.group(1) + (mark.group(2) == null ? "" : " " + mark.group(2)));
                if (mark.group(2) != null) {
                    withSubject.add(line);
                }
            }
        }

        assertThat(new Project(directory).source(program, text).compile())
                .map(report -> report.line() + " " + report.code()
                        + (withSubject.contains(report.line()) ? " " + report.subject() : ""))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void saysWhatToWriteInstead() {
        List<Report> reports = new Project(directory).source("K", """
                class K {
                    static final float GAIN = Float.parseFloat("2");
                    static final float TWICE = 2 * GAIN;
                    @Stencil static double a(@Index int i) { return StrictMath.exp(i) * TWICE; }
                    @Stencil static float b(@State double[][] u, @Index int i) { return 0; }
                    @Reduce(combine = "best", identity = "TWICE") static float c(@Index int i) { return i; }
                }
                """).compile();

        assertThat(reports)
                .map(Report::text)
                .containsExactly(
                        "The state u cannot hold the result. Declare it as float[].",
                        "There is no method 'static float best(float, float)'. Declare it in the kernel's class or in the record.",
                        "Devices cannot give the exact bits of StrictMath.exp. Call Math.exp, which keeps a documented bound.",
                        "K.GAIN has no value at compile time. Pass it as a parameter, or mend its initialiser. At K.java:2:"
                                + " A kernel cannot call Float.parseFloat. Use Math, the numeric methods of the primitives'"
                                + " classes, or a static method of your own.");
    }

    @Test
    void leavesErroneousCodeToJavac() {
        List<String> bodies = List.of(
                "return missing(i);",
                "return u[i].x + nothing;",
                "int k = 1.5; return k;",
                "return u[1L] + u[i][i] + u.size;",
                "return new P(1, 2).a() + new P(1).b + new Q().a;",
                "boolean b = i; return b + 1;",
                "break; ",
                "continue nowhere;",
                "yield 1;",
                "return;",
                "int[] t = {{1}}; int s = {1}; return t[0] + s;",
                "return switch (i) { case i -> 1; case 1, 1 -> true; };",
                "for (float f : i) { i++; } return (int) true;",
                "u.length = 3; 1++; return this.k;",
                "var v; return Math.max(i) + BAD;",
                "return helper(i, i) + helper();");
        Project project = new Project(directory);
        for (int n = 0; n < bodies.size(); n++) {
            project.source("K" + n, kernel("K" + n, bodies.get(n), "static final int BAD = Math.abs(oops);"));
        }
        project.source("Odd", """
                class Odd {
                    @Stencil @Interior static int a(@Index int i) { return i; }
                    @Stencil static int b(@Boundary(fill = true) int[] u, @Index int i) { return i; }
                    @Stencil static int c(int i, @Index int i) { return i; }
                }
                """);

        assertThat(project.compile())
                .isNotEmpty()
                .allMatch(report -> report.code().startsWith("compiler."));
        assertThat(project.compile(
                        IntStream.range(0, bodies.size()).mapToObj(n -> "K" + n).toArray(String[]::new)))
                .hasSizeGreaterThan(bodies.size())
                .allMatch(report -> report.code().startsWith("compiler."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"if (i > 0) return 1;", "int k; return k;", "return 1; i++;"})
    void leavesFlowErrorsOfALaterFileToJavac(String body) {
        Project project = new Project(directory)
                .source("K", "class K { @Stencil static int k(@Index int i) { return H.h(i); } }")
                .source("H", "class H { static int h(int i) { " + body + " } }");

        assertThat(project.compile())
                .isNotEmpty()
                .allMatch(report -> report.code().startsWith("compiler.err."));
    }

    @Test
    void leavesUnknownTypesToJavac() {
        Project project = new Project(directory)
                .source(
                        "K",
                        "class K { record R(Gone g) {} @Stencil static R k(Lost[] u, @Index int i) { return new R(u[i]); } }");

        assertThat(project.compile())
                .filteredOn(report -> !report.code().startsWith("compiler.warn"))
                .isNotEmpty()
                .allMatch(report -> report.code().startsWith("compiler.err.cant.resolve"));
    }

    private static String kernel(String name, String body, String members) {
        return "class " + name + " { record P(int a) {} static int helper(int n) { return n; } " + members
                + " @Stencil static int k(int[] u, @Index int i) { " + body + " } }";
    }
}
