package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.processor.support.Oracle;
import dev.heddle.processor.support.Programs;
import dev.heddle.processor.support.Project;
import dev.heddle.processor.support.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels that use the code of other compilations. */
class LibraryTest {
    private static final Pattern KERNEL = Pattern.compile("@Stencil\\s+static (\\w+) (\\w+)\\(([^)]*)\\)");

    private static final String UNITS = """
            package units;
            @KernelLibrary public class Units {
                public static final int FOOT = 12;
                public static int inches(int feet) { return FOOT * feet + Offset.of(feet); }
                public static int unused(int n) { return n + 100; }
            }
            class Offset { static int of(int n) { return n & 1; } }
            """;

    private static final String FORMULAS = """
            package formulas;
            @KernelLibrary public class Formulas {
                public record Span(int low, int high) {
                    public Span { if (low > high) throw new IllegalArgumentException("it's \\"inside\\" out \\\\ \\u00e9\\n*/"); }
                    public int inches() { return units.Units.inches(high - low); }
                }
                public static final int[] SQUARES = {0, 1, 4, 9};
                public static int first(int[] table) { return table[0]; }
                public static int[] same(int[] table) { return table; }
                public static void clear(int[] table) { table[0] = 0; }
                public static String print(int[] table) { return "" + table[0]; }
                public static int parsed(int n) { return Integer.parseInt("1") + n; }
                public static int viaParsed(int n) { return parsed(n); }
            }
            """;

    private static final String USER = """
            class K {
                static final int[] OWN = {5};
                @Reduce(Op.SUM) static int k(int low, @Index int i) {
                    return new formulas.Formulas.Span(low, i).inches() + formulas.Formulas.SQUARES[i]
                            + formulas.Formulas.first(formulas.Formulas.same(OWN));
                }
                static Object run(Device device) {
                    return formulas.Formulas.print(OWN) + " " + KKernels.on(device).within(Region.of(3)).k(0);
                }
            }
            """;

    /** The inches of 0, 1 and 2 feet, three squares, and three times 5. */
    private static final String ANSWER = "5 " + (0 + 13 + 24 + 0 + 1 + 4 + 15);

    @TempDir
    Path directory;

    private Project project(String name) {
        return new Project(directory.resolve(name)).options("-Xlint:-processing,-auxiliaryclass,-fallthrough");
    }

    private Path jar(Project project, String name) {
        Path jar = directory.resolve(name + ".jar");
        String[] arguments = {"cf", jar.toString(), "-C", project.classes().toString(), "."};
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
        return jar;
    }

    private Path units(String text) {
        return jar(project("units").source("units/Units", text).build(), "units");
    }

    private Project formulas() {
        return project("formulas")
                .library(units(UNITS))
                .source("formulas/Formulas", FORMULAS)
                .build();
    }

    private Project user(Project formulas, String text) {
        return project("user")
                .library(jar(formulas, "formulas"))
                .library(directory.resolve("units.jar"))
                .source("K", text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Flow", "Data", "Everyday"})
    void theWholeLanguageSurvivesItsStoredForm(String program) throws Exception {
        String text = Programs.text(program);
        Project library = project("library")
                .source(
                        program,
                        text.replace("class " + program, "@KernelLibrary class " + program)
                                .replace("@Stencil", "")
                                .replace("@Index", ""))
                .build();
        String kernels = KERNEL.matcher(text)
                .results()
                .map(kernel -> kernel.group() + " { return " + program + "." + kernel.group(2) + "("
                        + kernel.group(3).replaceAll("(@Index )?[\\w\\[\\]]+ (\\w+)", "$2") + "); }\n")
                .collect(Collectors.joining());
        Oracle.check(
                project("user")
                        .library(jar(library, "library"))
                        .source("K", "class K {" + kernels + "}")
                        .build(),
                "K");
    }

    @Test
    void oneLibraryReachesAnother() throws Exception {
        assertThat(user(formulas(), USER).build().run("K")).isEqualTo(ANSWER);
    }

    @Test
    void aLibrarysMessageArrivesAsItWasWritten() {
        Project user = user(formulas(), USER.replace(".k(0)", ".k(1)")).build();
        assertThatThrownBy(() -> user.run("K"))
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("it's \"inside\" out \\ \u00e9\n*/", "K.k", "Formulas.java:4");
    }

    @Test
    void aKernelIsStaleOnlyIfCodeThatItUsesDiffers() throws Exception {
        Project user = user(formulas(), USER).build();
        units(UNITS.replace("100", "200")
                .replace("feet", "length")
                .replace("public static int inches", "// Moved.\npublic static int inches"));
        assertThat(user.run("K")).isEqualTo(ANSWER);
        for (String changed : List.of(UNITS.replace("n & 1", "n & 2"), UNITS.replace("12", "13"))) {
            units(changed);
            assertThatThrownBy(() -> user.run("K"))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("K.k", "stale", "units.Units.java");
        }
    }

    @Test
    void aLibraryNeedNotBeThereAtRunTimeButMustNotLoseItsStamp() throws Exception {
        Project user = user(formulas(), USER).build();
        Files.delete(directory.resolve("units.jar"));
        assertThat(user.run("K")).isEqualTo(ANSWER);
        jar(
                project("plain")
                        .source("units/Units", UNITS)
                        .processors(List::of)
                        .options("-proc:none")
                        .build(),
                "units");
        assertThatThrownBy(() -> user.run("K")).hasMessageContainingAll("stale", "units.Units.java");
    }

    @Test
    void heddlesOwnLibraryIsNeverStale() throws Exception {
        String text =
                "package dev.heddle.library; @KernelLibrary public class L { public static int f(int n) { return n + n; } }";
        Project library =
                project("library").source("dev/heddle/library/L", text).build();
        Project user =
                project("user").library(library.classes()).source("K", """
                class K {
                    @Reduce(Op.SUM) static int k(@Index int i) { return dev.heddle.library.L.f(i); }
                    static Object run(Device device) { return KKernels.on(device).within(Region.of(3)).k(); }
                }
                """).build();
        library.source("dev/heddle/library/L", text.replace("n + n", "2 * n")).build();
        assertThat(user.run("K")).isEqualTo(6);
    }

    @Test
    void whatIsOutsideTheLanguageIsRefusedWhereItIsUsed() {
        List<Report> reports = user(formulas(), """
                class K {
                    static final int[] CLEARED = {1}, RETURNED = {1};
                    static void change() {
                        formulas.Formulas.clear(CLEARED);
                        formulas.Formulas.same(RETURNED)[0]++;
                        formulas.Formulas.SQUARES[0]++;
                    }
                    @Stencil static int k(@Index int i) {
                        return formulas.Formulas.viaParsed(i) + CLEARED[0] + RETURNED[0] + formulas.Formulas.SQUARES[0];
                    }
                }
                """).compile();
        assertThat(reports)
                .map(Report::code, Report::subject)
                .containsExactly(
                        tuple("library-method", "formulas.Formulas.viaParsed(i)"),
                        tuple("table-changed", "CLEARED"),
                        tuple("table-changed", "RETURNED"),
                        tuple("table-changed", "formulas.Formulas.SQUARES"));
        assertThat(reports.get(0).text()).contains("Formulas.java:12", "Integer.parseInt");
    }

    @Test
    void aClassWithoutTheAnnotationIsRefused() {
        Project formulas = formulas()
                .source("formulas/Formulas", FORMULAS.replace("@KernelLibrary", ""))
                .build();
        assertThat(user(formulas, USER).compile())
                .isNotEmpty()
                .allMatch(report ->
                        report.code().equals("no-source") && report.text().contains("@KernelLibrary"));
    }

    @Test
    void anUnreadableLibraryIsNamed() throws IOException {
        Project formulas = formulas();
        Path file = formulas.classes().resolve("META-INF/heddle/code/formulas.Formulas.code");
        String text = Files.readString(file);
        List<UnaryOperator<String>> damages = List.of(
                code -> "", code -> code.substring(0, code.length() / 2), code -> code.replace("(int 9)", "(int 8)"));
        for (UnaryOperator<String> damage : damages) {
            Files.writeString(file, damage.apply(text));
            assertRefused(formulas, "library-damaged", "formulas.jar");
        }
        Files.writeString(file, text.replace("heddle code 1", "heddle code 2"));
        assertRefused(formulas, "library-newer", "formulas.jar has format 2");
        Files.delete(file);
        assertRefused(formulas, "library-missing", "formulas.Formulas");
    }

    @Test
    void aLibraryThatNoLongerFitsAnotherIsNamed() {
        Project formulas = formulas();
        units(UNITS.replace("int inches", "long inches"));
        assertRefused(formulas, "library-mismatch", "Units.inches is missing from " + directory.resolve("units.jar"));
    }

    private void assertRefused(Project formulas, String code, String text) {
        assertThat(user(
                                formulas,
                                USER.replace("formulas.Formulas.print(OWN)", "5")
                                        .replace("same(OWN)", "SQUARES"))
                        .compile())
                .isNotEmpty()
                .allMatch(report -> report.code().equals(code) && report.text().contains(text));
    }

    /** The resource is what the processor wrote for {@code Released} in format 1, with every kind of term. It never changes. */
    @Test
    void theFirstFormatStillOpens() throws Exception {
        Project library =
                project("library").source("Released", Programs.text("Released")).build();
        Matcher file = Pattern.compile("(?s)== (\\S+)\\n(.*?)(?=== \\S+\\.code\\n|\\z)")
                .matcher(Programs.text("ReleasedCode"));
        int files = 0;
        for (; file.find(); files++) {
            Files.writeString(library.classes().resolve("META-INF/heddle/code").resolve(file.group(1)), file.group(2));
        }
        assertThat(files).isEqualTo(3);
        Files.writeString(
                library.classes().resolve("META-INF/heddle/sources/Released.java.sha256"),
                Pattern.compile("\"([0-9a-f]{16})\"")
                        .matcher(Programs.text("ReleasedCode"))
                        .results()
                        .map(hash -> hash.group(1) + "\n")
                        .collect(Collectors.joining()));
        Oracle.check(
                project("user")
                        .library(library.classes())
                        .source(
                                "K",
                                "class K { @Stencil static double k(int[] a, float[] b, @Index int i) { return Released.all(a[i], b[i]); } }")
                        .build(),
                "K");
    }
}
