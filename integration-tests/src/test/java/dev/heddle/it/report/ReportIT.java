package dev.heddle.it.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.processor.HeddleProcessor;
import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.KernelSource;
import dev.heddle.toolchain.report.JavaSources;
import dev.heddle.toolchain.report.Report;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The page as headless Chromium shows it, for a project with markup in its name, a file's name and a comment. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReportIT {
    private static final Path FIXTURES = ChildProcess.ROOT.resolve("integration-tests/src/test/resources/report");
    private static final String PROJECT = "</title><script>document.title = 'attacked'</script>";
    private static final String HELPER_FILE = "Help\" onclick=\"<b>.java";

    private final Map<String, String> seen = new HashMap<>();
    private Path classes;
    private JavaSources sources;

    @BeforeAll
    void visit(@TempDir Path directory) throws IOException, BuildFailure {
        Tools.requireLinux();
        Path chromium = Tools.program("chromium");
        Path demo = Files.createDirectories(directory.resolve("src/demo"));
        classes = Files.createDirectories(directory.resolve("classes"));
        sources = new JavaSources(List.of(directory.resolve("src")), StandardCharsets.UTF_8);
        ChildProcess.of(ChildProcess.jdkTool("javac"), "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", classes)
                .with("-cp", ChildJvm.CLASS_PATH, "-processor", HeddleProcessor.class.getName())
                .with(Files.writeString(
                        demo.resolve("Lake.java"), fixture("Lake.txt").replace("\n", "\r\n")))
                .with(Files.writeString(demo.resolve(HELPER_FILE), fixture("Helper.txt")))
                .run()
                .success();
        String hash = KernelSource.in(classes).get(0).descriptor().gpu().hash();
        Path usage = Files.writeString(
                directory.resolve("usage.tsv"),
                String.join(
                                "\n",
                                "the headings",
                                "Lake.flow sm_90 Lake_flow_general 40 0 0 0 " + hash,
                                "Lake.flow gfx942 Lake_flow_general 255 24 32 512 " + hash,
                                "Lake.pick sm_90 Lake_pick_reduce 99 8 8 0 stale")
                        .replace(' ', '\t'));
        new Report(PROJECT, classes, classes, sources).write(usage, directory.resolve("report.html"));

        String dom = ChildProcess.of(chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage")
                .with("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND")
                .with("--allow-file-access-from-files", "--user-data-dir=" + directory.resolve("browser"), "--dump-dom")
                .with(Files.writeString(directory.resolve("visit.html"), fixture("visit.html"))
                        .toUri())
                .run()
                .success();
        Pattern.compile("(?m)^(\\w+)=(\\S*)$")
                .matcher(dom)
                .results()
                .forEach(pair -> seen.put(pair.group(1), URLDecoder.decode(pair.group(2), StandardCharsets.UTF_8)));
        assertThat(seen).as(dom).containsKey("fitsAPhone");
    }

    @Test
    void sourceTextStaysText() throws IOException, BuildFailure {
        assertThat(seen).containsEntry("title", "Kernels of " + PROJECT).containsEntry("scripts", "1");
        assertThat(seen.get("java").lines())
                .containsSubsequence(fixture("Lake.txt").lines().toList().subList(5, 11))
                .contains("demo/" + HELPER_FILE, "        return Math.max(a, b);")
                .noneMatch(line -> line.contains("unrelated"));
        for (Map.Entry<String, String> language :
                Map.of("cuda", ".cu", "opencl", ".cl").entrySet()) {
            assertThat(seen.get(language.getKey()).lines())
                    .containsExactlyElementsOf(
                            Files.readAllLines(KernelSource.in(classes).get(0).file(language.getValue())).stream()
                                    .filter(line -> !line.startsWith("#line"))
                                    .toList());
        }
    }

    @Test
    void itStandsAloneAndIsLaidOutForAnyScreen() {
        assertThat(seen)
                .containsEntry("outsideParts", "0")
                .containsEntry("beside", "true")
                .containsEntry("fitsAPhone", "true")
                .containsEntry("target", "Lake.pick");
    }

    @Test
    void aJavaLineLeadsToItsCode() {
        assertThat(seen.get("chosen")).contains("max").doesNotContain("__kernel");
        assertThat(seen).containsEntry("chosenInView", "true");
    }

    @Test
    void theFootprintHasEachTapInItsPlace() {
        assertThat(seen.get("taps").lines())
                .containsExactly("u[z][y][x] 0,-1", "u[z][y][x] 2,0", "u[z + 1][y][x] 0,0", "kind[x] 0,0");
        assertThat(seen.get("pickText")).contains("double[] values: read at computed places");
    }

    /** A product, a maximum, a conversion and a sum; three floats and a byte in, and a float out. */
    @Test
    void itCountsOperationsAndBytes() {
        assertThat(seen.get("summary").lines())
                .startsWith("Lake.flow|3-D stencil|JVM, or native at first use|4|8|24|0");
        assertThat(seen.get("flowTables")).contains("float * (1), float + (1), float max (1)", "Bytes loaded|13|");
        assertThat(seen.get("pickTables")).contains("Bytes loaded|12|1 at fixed offsets, 1 computed", "double + (1)");
    }

    @Test
    void itSaysWhichSchedulesApplyAndWhyOthersDoNot() {
        assertThat(seen.get("flowTables"))
                .contains("CPU|temporal|yes|", "GPU|general|yes|Blocks of 256 threads")
                .containsPattern("GPU\\|vector-scatter\\|no\\|\\w.+\\.");
        assertThat(seen.get("pickTables"))
                .contains("GPU|tree|yes|", "GPU|atomic|no|It needs", "CPU|direct|yes|One pass")
                .doesNotContain("temporal");
        assertThat(seen.get("swirlTables")).contains("CPU|temporal|no|One state wraps");
    }

    @Test
    void itNamesTheLineAndCauseOfEachSlowPath() {
        assertThat(seen.get("whirlTables"))
                .contains("Lake.java:28|the CPU|Math.exp keeps the whole kernel in its JVM form")
                .contains("Lake.java:27|Steps on GPUs|Each step is a launch of its own, since this read of the state u")
                .contains("CPU|temporal|no|The state u is read at any distance from the element, at Lake.java:27.")
                .contains("Help\" onclick=\"<b>.java:9|GPUs|The local array pair may live in memory");
        assertThat(seen.get("slowLine")).contains("Math.exp");
    }

    @Test
    void itShowsRegistersAndSpillsOfThisCodeOnly() {
        assertThat(seen.get("flowTables")).contains("general|40|255, spills 24 B|512");
        assertThat(seen.get("pickText")).contains("No machine code was built");
    }

    @Test
    void missingPartsAreNamed(@TempDir Path directory) throws IOException, BuildFailure {
        Path page = directory.resolve("new/report.html");
        Path noUsage = directory.resolve("usage.tsv");
        new Report("lake", classes, classes, new JavaSources(List.of(), StandardCharsets.UTF_8)).write(noUsage, page);
        assertThat(page).content().contains("not among the project");

        assertThat(new Report("empty", directory, directory, sources).write(noUsage, page))
                .isZero();
        assertThat(page).doesNotExist();

        Path lone = Files.createDirectories(directory.resolve("META-INF/heddle/demo.Lake"));
        Files.copy(KernelSource.in(classes).get(0).descriptorFile(), lone.resolve("flow-0.kernel"));
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(() -> new Report("old", directory, directory, sources).write(noUsage, page))
                .withMessageContaining("flow-0.facts");
    }

    private static String fixture(String name) throws IOException {
        return Files.readString(FIXTURES.resolve(name));
    }
}
