package dev.heddle.runtime.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TuningTextTest {
    /** Files of this format are out there, so this text stays as it is. */
    private static final String CLEAN = """
            format=1
            kernel=demo.Heat/diffuse-0
            code=0badcafe
            device=cuda (NVIDIA H100)
            shape=512x1024
            steps=64
            schedule=temporal
            depth=8
            planes=128
            kernel=demo.Stats/count-1
            copies=4
            """;

    private static final Entry HEAT = new Entry(
            "demo.Heat/diffuse-0",
            "0badcafe",
            "cuda (NVIDIA H100)",
            new Scale(List.of(512, 1024), 64, 0),
            Choice.of("temporal").with(Knob.DEPTH, 8).with(Knob.PLANES, 128),
            "");

    private static final Entry COUNT = new Entry(
            "demo.Stats/count-1", null, null, new Scale(List.of(), 0, 0), Choice.DEFAULT.with(Knob.COPIES, 4), "");

    static Stream<String> asPeopleSaveIt() {
        return Stream.of(
                CLEAN.replace("=", "\u202F=\u3000\u200B").replace(" ", "\u00A0").replace("-", "\u2011"),
                CLEAN,
                CLEAN.stripTrailing(),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "\uFEFF" + CLEAN,
                "\n\n" + CLEAN.replace("\n", "\n \t\n\n"),
                "# größer\n" + CLEAN.replace("\n", "  # depth=99\n  # kernel=x\n"),
                CLEAN.replace("=", " = ").replace("\n", " \n\t"),
                CLEAN.replace("depth", "Depth").replace("temporal", "TEMPORAL").replace("512x1024", "512 × 1024"));
    }

    @ParameterizedTest
    @MethodSource("asPeopleSaveIt")
    void readsTheSame(String text) {
        assertHolds(text, HEAT, COUNT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            depth=8           | depth=eight        | f:8: depth is 'eight', not a whole number from 1 to 4096
            depth=8           | depth=0            | f:8: depth is '0', not a whole number
            depth=8           | depth=-8           | f:8: depth is '-8', not a whole number
            depth=8           | depth=8.5          | f:8: depth is '8.5', not a whole number
            planes=128        | planes=4294967297  | f:9: planes is '4294967297', not a whole number
            depth=8           | depth=             | f:8: depth has no value
            depth=8           | depth 8            | f:8: 'depth 8' is not name=value
            depth=8           | dpeth=8            | f:8: there is no setting 'dpeth'
            planes=128        | depth=4            | f:9: depth is already set for this kernel on line 8
            copies=4          | copies=3           | f:11: copies is '3', not a power of two
            copies=4          | bins=3             | f:11: bins needs a shape
            temporal          | fastest            | f:7: schedule is 'fastest', not one of
            512x1024          | 512x               | f:5: shape is '512x', not one to four extents
            format=1          | format=2           | f:1: format is '2', not 1
            format=1          | ""                 | f:2: format=1 must come first
            kernel=demo.Heat/ | kernel=Heat.       | f:2: kernel is 'Heat.diffuse-0', not a class, a method
            kernel=demo.Heat/ | "#"                | f:3: code belongs to no entry
            """)
    void aBadValueNamesItsLine(String good, String bad, String message) {
        for (String lineEnd : List.of("\n", "\r\n")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(
                            () -> new TuningText("f", CLEAN.replace(good, bad).replace("\n", lineEnd)))
                    .withMessageStartingWith(message);
        }
    }

    @Test
    void aNewEntryReplacesItsLikeAndKeepsWhatPeopleWrote() {
        String edited = ("# Ours\n" + CLEAN.replace("copies=4", "Copies = 4  # seen to help")).replace("\n", "\r\n");
        Entry again = new Entry(HEAT.kernel(), "12345678", HEAT.device(), HEAT.scale(), Choice.of("direct"), "");
        Entry elsewhere = new Entry(HEAT.kernel(), "12345678", "cpu", HEAT.scale(), Choice.DEFAULT, "");

        String text = new TuningText("f", new TuningText("f", edited).with(again, "2 ms")).with(elsewhere, "9 ms");

        assertHolds(text, COUNT, again, elsewhere);
        assertThat(text).startsWith("# Ours\r\n").contains("Copies = 4  # seen to help\r\n");
        assertThat(text.replace("\r\n", "")).doesNotContain("\n");
    }

    @Test
    void anyDevicesNameStaysOneValue() {
        String device = TuningText.asValue("opencl (Card #2\ndepth=1)");
        Entry entry = new Entry(HEAT.kernel(), "0", device, new Scale(List.of(9), 0, 256), Choice.DEFAULT, "");

        assertHolds(new TuningText("f", "").with(entry, "1 ms"), entry);
    }

    private static void assertHolds(String text, Entry... entries) {
        assertThat(new TuningText("f", text).entries())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("place")
                .containsExactly(entries);
    }
}
