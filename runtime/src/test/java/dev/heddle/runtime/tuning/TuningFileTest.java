package dev.heddle.runtime.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes that write one file. */
class TuningFileTest {
    private static final Choice CHOICE =
            Choice.of("temporal").with(Knob.DEPTH, 8).with(Knob.THREADS, 2);

    private final List<Process> writers = new ArrayList<>();

    @TempDir
    private Path directory;

    /** Adds entries for one device, with the extents 1, 2, 3 and so on. */
    public static void main(String[] arguments) throws IOException {
        for (int extent = 1; extent <= Integer.parseInt(arguments[2]); extent++) {
            new TuningFile(Path.of(arguments[0])).add(entry(arguments[1], extent), "1 ms");
        }
    }

    @AfterEach
    void stopWriters() throws InterruptedException {
        for (Process writer : writers) {
            writer.destroyForcibly().waitFor();
        }
    }

    @Test
    void writersAtOnceLoseNothingAndAReaderSeesOnlyWholeFiles() throws IOException, InterruptedException {
        TuningFile file = new TuningFile(directory.resolve("new directory/tuning.txt"));
        Process first = start(file, "first", 40);
        Process second = start(file, "second", 40);
        for (int seen = 0; first.isAlive() || second.isAlive(); Thread.sleep(2)) {
            seen = assertWhole(file, seen);
        }

        assertThat(List.of(first.exitValue(), second.exitValue())).containsOnly(0);
        assertWhole(file, 80);
    }

    @Test
    void aKilledWriterLeavesAWholeFileAndNoLock() throws IOException, InterruptedException {
        TuningFile file = new TuningFile(directory.resolve("tuning.txt"));
        int seen = 0;
        for (int round = 0; round < 4; round++) {
            Process writer = start(file, "round " + round, Integer.MAX_VALUE);
            for (int enough = seen + 3; seen < enough; Thread.sleep(1 + round)) {
                assertThat(writer.isAlive()).isTrue();
                seen = assertWhole(file, seen);
            }
            writer.destroyForcibly().waitFor();
            file.add(entry("after round " + round, 1), "1 ms");
            seen = assertWhole(file, seen + 1);
        }
    }

    @Test
    void aLinkStaysALink() throws IOException {
        Path real = Files.writeString(directory.resolve("real.txt"), "");
        Path link = Files.createSymbolicLink(directory.resolve("link.txt"), real);
        new TuningFile(link).add(entry("cpu", 1), "1 ms");

        assertThat(link).isSymbolicLink();
        assertWhole(new TuningFile(real), 1);
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, true",
        "UTF-8, false",
        "windows-1252, false",
        "UTF-16LE, true",
        "UTF-16BE, true",
        "UTF-16LE, false"
    })
    void aFileFromAnyEditorIsReadAndKeepsItsBytes(String charset, boolean marked) throws IOException {
        String text = (marked ? "\uFEFF" : "")
                + "# Größe für Zoë – 5 € …\r\n\u00A0format\u00A0=\u00A01\u00A0\r\n\u00A0\r\n"
                + "kernel=demo.Stats/count-1\u00A0# déjà\r\nshape=3\u00A0×\u00A04\r\n";
        byte[] saved = text.getBytes(charset);
        TuningFile file = new TuningFile(Files.write(directory.resolve("tuning.txt"), saved));
        file.add(entry("cpu", 7), "1 ms");

        assertThat(Files.readAllBytes(file.path())).startsWith(saved);
        assertThat(file.read())
                .extracting(entry -> entry.kernel() + " " + entry.scale().shape())
                .containsExactly("demo.Stats/count-1 [3, 4]", "demo.Heat/diffuse-0 [7]");
    }

    @Test
    void aCommentKeepsBytesThatAreNoTextAtAll() throws IOException {
        byte[] comment = new byte[4000];
        new Random(1).nextBytes(comment);
        for (int i = 0; i < comment.length; i++) {
            comment[i] = i < 2 || comment[i] == '\n' || comment[i] == '\r' ? (byte) '#' : comment[i];
        }
        Path path = Files.writeString(directory.resolve("tuning.txt"), "format=1\n");
        byte[] saved = Files.readAllBytes(Files.write(path, comment, StandardOpenOption.APPEND));
        new TuningFile(path).add(entry("cpu", 1), "1 ms");
        assertThat(Files.readAllBytes(path)).startsWith(saved);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rw-------", "rw-rw-rw-"})
    @DisabledOnOs(OS.WINDOWS)
    void theFileKeepsItsMode(String mode) throws IOException {
        Path path = Files.writeString(directory.resolve("tuning.txt"), "");
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
        new TuningFile(path).add(entry("cpu", 1), "1 ms");

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .isEqualTo(mode);
        assertWhole(new TuningFile(path), 1);
    }

    private static int assertWhole(TuningFile file, int least) {
        List<Entry> entries = file.read();
        assertThat(entries)
                .hasSizeGreaterThanOrEqualTo(least)
                .allMatch(entry -> entry.choice().equals(CHOICE));
        return entries.size();
    }

    private static Entry entry(String device, int extent) {
        return new Entry("demo.Heat/diffuse-0", "0", device, new Scale(List.of(extent), 0, 0), CHOICE, "");
    }

    private Process start(TuningFile file, String device, int entries) throws IOException {
        Process writer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        TuningFileTest.class.getName(),
                        file.path().toString(),
                        device,
                        Integer.toString(entries))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        writers.add(writer);
        return writer;
    }
}
