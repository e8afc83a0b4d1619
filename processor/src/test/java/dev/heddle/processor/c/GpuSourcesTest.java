package dev.heddle.processor.c;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.support.Project;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Declined;
import dev.heddle.runtime.format.GpuModule.Schedule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpuSourcesTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {".cu", ".hip", ".cl"})
    void statementsCarryTheirJavaLineAndSchedulesTheirOwn(String suffix) throws IOException {
        Project project = new Project(directory).verbatim("Plate", """
                import dev.heddle.annotations.*;
                class Plate {
                    @Stencil
                    static int twice(int[] u, int kernel, @Index int i) {
                        int gr\u00f6\u00dfe = u[i] ^ kernel;
                        int scaled = gr\u00f6\u00dfe * 12345;
                        return scaled;
                    }
                }
                """).build("Plate");
        List<String> lines = Files.readAllLines(
                project.classes().resolve("META-INF/heddle/Plate/twice-0" + suffix), StandardCharsets.US_ASCII);

        assertThat(placeOf(lines, " ^ kernel_")).isEqualTo("Plate.java:5");
        assertThat(placeOf(lines, "12345")).isEqualTo("Plate.java:6");
        int entry = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).contains("Plate_twice_direct("))
                .findFirst()
                .orElseThrow();
        assertThat(placeOf(lines, "Plate_twice_direct(")).isEqualTo("Plate_twice" + suffix + ":" + (entry + 1));
    }

    @Test
    void aScheduleThatHasNoEntrySaysWhy() throws IOException {
        Project project = new Project(directory).verbatim("Plate", """
                import dev.heddle.annotations.*;
                class Plate {
                    @Stencil
                    static float flip(@State float[][] u, @Index int y, @Index int x) {
                        return u[x][y] + u[y][x];
                    }
                }
                """).build("Plate");
        GpuModule module = DescriptorReader.read(
                        Files.readString(project.classes().resolve("META-INF/heddle/Plate/flip-0.kernel")))
                .gpu();

        assertThat(module.declined())
                .contains(
                        new Declined(Schedule.VECTOR_SCATTER, "It regroups sums, which needs @FastMath."),
                        new Declined(
                                Schedule.TEMPORAL,
                                "A state is read at other than constant offsets from the indices, in their order."));
        assertThat(Stream.concat(
                        module.entries().stream().map(GpuModule.Entry::schedule),
                        module.declined().stream().map(Declined::schedule)))
                .containsExactlyInAnyOrderElementsOf(EnumSet.range(Schedule.GENERAL, Schedule.RESIDENT));
    }

    @Test
    void namesNeverMeetEachOtherOrTheLanguage() {
        Names names = Names.ofFunction();
        List<String> given = Stream.of(
                        "x", "x", "x_2", "x_", "_x", "__global__", "M_PI", "float4", "\u03b1", "\u03b2", "", "t", "$1")
                .map(names::fresh)
                .toList();
        assertThat(given)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*_"));
    }

    @Test
    void decimalLiteralsReadBackExactly() {
        Random random = new Random(11);
        for (int i = 0; i < 2000; i++) {
            for (Const constant : List.of(
                    Const.of(Float.intBitsToFloat(random.nextInt())),
                    Const.of(Double.longBitsToDouble(random.nextLong())))) {
                if (Literals.isPlain(constant)) {
                    String text = Literals.of(constant, "L");
                    assertThat(
                                    text.endsWith("f")
                                            ? Const.of(Float.parseFloat(text))
                                            : Const.of(Double.parseDouble(text)))
                            .isEqualTo(constant);
                }
            }
        }
        assertThat(Stream.of(Const.of(-0f), Const.of(100.0), Const.of(0.2f), Const.of(1e20))
                        .map(constant -> Literals.of(constant, "L")))
                .containsExactly("-0.0f", "100.0", "0.2f", "1E+20");
    }

    @Test
    void aFileNameStaysText() {
        assertThat(Literals.quoted("a\"\\\n??/\u00e9")).isEqualTo("\"a\\042\\134\\012\\077\\077/\\303\\251\"");
    }

    /** Where a C preprocessor takes the first line with this text to be. */
    private static String placeOf(List<String> lines, String text) {
        String file = "";
        int number = 1;
        for (String line : lines) {
            if (line.startsWith("#line ")) {
                String[] words = line.split(" ", -1);
                number = Integer.parseInt(words[1]);
                file = words.length > 2 ? words[2].replace("\"", "") : file;
            } else if (line.contains(text)) {
                return file + ":" + number;
            } else {
                number++;
            }
        }
        throw new AssertionError("No line has " + text);
    }
}
