package dev.heddle.processor.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.support.Oracle;
import dev.heddle.processor.support.Project;
import dev.heddle.runtime.format.CpuForm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bodies that are too long for HotSpot as one method. */
class OutlineTest {
    private static final int HOTSPOT_LIMIT = 8000;

    /** One call of {@code churn} is longer than that limit. */
    private static final String HELPERS = """
            static int mix(int h, int k) { h = (h ^ h >>> 13) * 0x5bd1e995 + k; return h > k ? h - 7 * k : h + (k >> 3); }
            static int mix4(int h, int k) { return mix(mix(mix(mix(h, k), k + 1), h), k); }
            static int mix16(int h, int k) { return mix4(mix4(mix4(mix4(h, k), k + 2), h), k); }
            static int mix64(int h, int k) { return mix16(mix16(mix16(mix16(h, k), k + 3), h), k); }
            static int churn(int h, int k) { return mix64(mix64(mix64(h, k), h), k); }
            """;

    private final Properties before = (Properties) System.getProperties().clone();

    @TempDir
    Path directory;

    @BeforeEach
    void takeTheJvmForm() {
        System.setProperty("heddle.cpu.code", "jvm");
    }

    @AfterEach
    void restoreProperties() {
        System.setProperties(before);
    }

    @Test
    void partsShareValuesAndLocalArraysAndLeaveTheLoopsAroundThem() throws Exception {
        Project project = build("""
                @Stencil static int straight(int[] a, int[] b, @Index int i) { return churn(a[i], b[i]) / b[i] + a[i]; }

                @Stencil static int jumping(int[] a, int[] b, @Index int i) {
                    int[] seen = new int[5];
                    int h = a[i];
                    outer:
                    for (int turn = 0; turn < (b[i] & 7); turn++) {
                        for (int inner = 0; inner <= (h & 3); inner++) {
                            h = mix16(h, turn);
                            if (h % 11 == 0) continue outer;
                            if (h % 13 == 0) break outer;
                            seen[h & 3] += turn;
                            if (h % 3 == 0) h = churn(h, seen[inner]); else h = mix16(h, seen[h % 29 == 0 ? h : 4]);
                            if (h % 17 == 0) return seen[1];
                            if (h % 5 == 0) break;
                            seen[4] ^= mix16(h, inner);
                        }
                    }
                    return h + seen[0] + seen[h & 3];
                }
                """);

        Oracle.check(project, "K");
        assertOnlyTheReferenceIsTooLong(project);
    }

    /** The churned terms cancel, which the compiler cannot know, so the operator is a sum. */
    @Test
    void anOperatorIsCutToo() throws Exception {
        Project project = build("""
                static final int ZERO = 0;
                record Entry(int bin, int value) {}
                static int add(int l, int r) { int h = churn(l, r); return (l + r + (h | l)) - (h ^ l) - (h & l); }
                @Reduce(combine = "add", identity = "ZERO") static int total(int[] a, @Index int i) { return a[i]; }
                @Histogram(combine = "add", identity = "ZERO")
                static Entry bins(int[] a, @Index int i) { return new Entry(i % 2, a[i]); }

                static Object run(Device device) {
                    Grid<int[]> a = device.copyOf(java.util.stream.IntStream.rangeClosed(1, 100).toArray());
                    int[] bins = KKernels.on(device).bins(2, a).toArray();
                    return java.util.List.of(KKernels.on(device).total(a), bins[0], bins[1]);
                }
                """);

        assertThat(project.run("K")).isEqualTo(List.of(5050, 2500, 2550));
        assertOnlyTheReferenceIsTooLong(project);
    }

    private Project build(String members) {
        return new Project(directory)
                .source("K", "class K { " + HELPERS + members + " }")
                .build();
    }

    private void assertOnlyTheReferenceIsTooLong(Project project) throws IOException {
        assertThat(longestMethod(project, CpuForm.REFERENCE_ROWS)).isGreaterThan(HOTSPOT_LIMIT);
        for (CpuForm form : List.of(CpuForm.GUARDED_ROWS, CpuForm.PLAIN_ROWS, CpuForm.PLAIN_FOLDS)) {
            assertThat(longestMethod(project, form)).as(form.name()).isLessThan(HOTSPOT_LIMIT);
        }
    }

    /** The greatest offset of an instruction in any kernel's class of this form. */
    private int longestMethod(Project project, CpuForm form) throws IOException {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        try (Stream<Path> files = Files.walk(project.classes())) {
            for (Path file : files.filter(path -> path.toString().endsWith(form.suffix()))
                    .toList()) {
                Path copy = Files.copy(file, directory.resolve("Form.class"), StandardCopyOption.REPLACE_EXISTING);
                assertThat(ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-c", "-p", copy.toString()))
                        .isZero();
            }
        }
        return Pattern.compile("(?m)^ *(\\d+): [a-z]")
                .matcher(listing.toString())
                .results()
                .mapToInt(instruction -> Integer.parseInt(instruction.group(1)))
                .max()
                .orElse(0);
    }
}
