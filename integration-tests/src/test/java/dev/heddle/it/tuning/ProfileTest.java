package dev.heddle.it.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTest {
    private static final long GRID_BYTES = 4L * Pond.ROWS * Pond.COLUMNS;
    private static final String SCHEDULE = "temporal depth=3 columns=80 planes=8 threads=1";

    @Test
    void theTableAndTheEventsShowWhatRan(@TempDir Path directory) throws IOException {
        Path recording = directory.resolve("run.jfr");
        Path tuning = Files.writeString(
                directory.resolve("tuning.txt"),
                "format=1\nkernel=" + Pond.RIPPLE + "\nschedule=" + SCHEDULE.replace(' ', '\n'));
        String output = pond(
                "-Dheddle.profile=true",
                "-Dheddle.tuning=" + tuning,
                "-Duser.language=de",
                "-XX:StartFlightRecording=settings=none,filename=" + recording);

        // Two calls of 12 steps, each of which reads and writes 15,360 bytes.
        assertThat(output)
                .contains("Heddle profile of cpu (", "Defaults are derived from")
                .containsPattern("Pond.ripple +2 +24( +\\d+\\.\\d{3}){3} +0\\.737 +\\d+\\.\\d\\d +" + SCHEDULE)
                .containsPattern("Pond.total +1( +[\\d.]+){3} +0\\.020 .* direct threads=1")
                .containsPattern("copy from host +3( +[\\d.]+){3} +0\\.051 ")
                .containsPattern("copy to host +4( +[\\d.]+){3} +0\\.051 ");

        List<RecordedEvent> events = RecordingFile.readAllEvents(recording);
        List<RecordedEvent> launches = named("dev.heddle.Launch", events);
        assertThat(launches)
                .extracting(event -> event.getString("kernel"))
                .containsExactly("Pond.ripple", "Pond.ripple", "Pond.scale", "Pond.tally", "Pond.total");
        RecordedEvent first = launches.get(0);
        assertThat(first.getString("schedule")).isEqualTo(SCHEDULE);
        assertThat(first.getString("shape")).isEqualTo("24x160");
        assertThat(first.getLong("bytes")).isEqualTo(2 * GRID_BYTES * Pond.STEPS);
        assertThat(first.getDuration()).isPositive();
        assertThat(named("dev.heddle.Copy", events))
                .extracting(event -> event.getString("route"), event -> event.getLong("bytes"))
                .hasSize(7)
                .startsWith(tuple("copy from host", GRID_BYTES), tuple("copy to host", GRID_BYTES));
    }

    @Test
    void theTableSaysWhichFormRanAndWhy() {
        assertThat(pond("-Dheddle.profile", "-Dheddle.cpu.code=jvm"))
                .containsPattern("Form of Pond.ripple, .*: JVM, since .*heddle.cpu.code");
        assumeTrue(System.getProperty("heddle.cpu.code", "").equals("native"), "This platform may have no native code");
        assertThat(pond("-Dheddle.profile", "-Dheddle.cpu.chunk=1000"))
                .containsPattern("Form of Pond.ripple.*: JVM, since a grid lies in several arrays");
        assertThat(pond("-Dheddle.profile")).containsPattern("Form of Pond.ripple, .*: native avx");
    }

    @Test
    void aRuntimeImageWithoutTheRecorderStillPrintsTheTable() {
        assertThat(pond("-Dheddle.profile", "--limit-modules=java.base")).containsPattern("Pond.ripple +2 +24 ");
    }

    @Test
    void unlessAskedForNoneOfItIsLoaded() {
        assertThat(pond("-verbose:class"))
                .contains("tuning.Tuning source")
                .doesNotContain("SupervisedBackend", "Profiler", "tuning.Log", "jdk.jfr", "Heddle profile");
    }

    private static List<RecordedEvent> named(String name, List<RecordedEvent> events) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals(name))
                .toList();
    }

    private static String pond(Object... options) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-Dheddle.device=cpu")
                .with(options)
                .with("-cp", ChildJvm.CLASS_PATH, Pond.class.getName())
                .run()
                .success();
    }
}
