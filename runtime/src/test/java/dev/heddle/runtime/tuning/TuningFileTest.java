package dev.heddle.runtime.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
