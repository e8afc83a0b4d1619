package dev.heddle.it.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.heddle.it.support.TunedDevice;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which entry a call gets. An entry that names a GPU's schedule gives itself away on the CPU by its warning. */
class TuningSettingsTest {
    private static final String ENTRY = "kernel=" + Pond.RIPPLE + "\n";
    private static final String FOLLOWED = "does not apply to this call. Pond.ripple runs as ";

    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            code=00000000;schedule=bricks       | ignoring the entry for Pond.ripple, since the kernel or Heddle has changed
            device=cuda (H100);schedule=bricks  | ignoring the entry for Pond.ripple, since it was tuned on cuda (H100) and
            schedule=bricks                     | the schedule bricks does not apply
            schedule=temporal;depth=65          | depth is 65, and at most 64 is possible. Pond.ripple runs as temporal depth=12
            threads=1024                        | threads is 1024, and at most
            """)
    void anEntryThatCannotBeFollowedIsOneWarning(String settings, String warning) throws IOException {
        Path file = write("tuning.txt", ENTRY + settings.replace(';', '\n'));

        assertThat(twice("cpu", "tuning=" + file))
                .singleElement()
                .asString()
                .startsWith("WARNING " + file + ":2: " + warning);
    }

    @Test
    void theNearestShapeWinsAndOtherDevicesAreQuietBesideIt() throws IOException {
        Path file = write(
                "tuning.txt",
                ENTRY + "shape=30x200\nsteps=10\nschedule=stream\n" + ENTRY
                        + "shape=40x300\nsteps=12\nschedule=shuffle\n"
                        + ENTRY + "shape=24x160\nschedule=general\n" + ENTRY + "schedule=bricks\n" + ENTRY
                        + "device=hip (MI300X)\nshape=24x160\nsteps=12\n");

        assertThat(twice("cpu", "tuning=" + file)).singleElement().asString().contains("stream " + FOLLOWED);
        assertThat(TunedDevice.run("cpu", device -> Pond.steps(device, 15, 200), "tuning=" + file))
                .singleElement()
                .asString()
                .contains("bricks " + FOLLOWED);
    }

    @Test
    void theClassPathIsReadUnlessAPropertySaysOtherwise() throws IOException {
        write("META-INF/heddle/tuning.txt", ENTRY + "schedule=bricks");
        Path other = write("other.txt", "");
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {directory.toUri().toURL()}, before)) {
            Thread.currentThread().setContextClassLoader(loader);

            assertThat(twice("cpu")).singleElement().asString().contains("tuning.txt:2", FOLLOWED);
            for (String setting : List.of("tuning=off", "tuning=" + other, "schedule=direct", "cpu.tile=2,4,4,64")) {
                assertThat(twice("cpu", setting)).as(setting).isEmpty();
            }
            assertThat(twice("reference")).isEmpty();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    @Test
    void aMissingFileOrKernelIsAWarning() throws IOException {
        Path file = write("tuning.txt", "kernel=demo.Renamed/ripple-0");

        assertThat(twice("cpu", "tuning=" + file))
                .containsExactly("WARNING " + file + ":2: there is no kernel demo.Renamed/ripple-0 on the class path");
        assertThat(twice("cpu", "tuning=" + directory.resolve("none")))
                .singleElement()
                .asString()
                .startsWith("WARNING There is no tuning file");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tuning=DIR/bad.txt                            | bad.txt:3: depth is 'deep'
            tune=true tuning=DIR/bad.txt                  | bad.txt:3: depth is 'deep'
            tuning=DIR                                    | Cannot read the tuning file
            tune=true tuning=DIR/bad.txt/below            | the tuning file
            tune=true                                     | add -Dheddle.tuning=FILE
            tune=yes                                      | heddle.tune is 'yes', not true or false
            profile=1                                     | heddle.profile is '1', not true or false
            tune=true tuning=DIR/new tune.seconds=0       | heddle.tune.seconds is '0', not a number of seconds
            tune=true tuning=DIR/new tune.totalSeconds=1m | heddle.tune.totalSeconds is '1m', not a number of seconds
            tune=true tuning=DIR/new schedule=direct      | while heddle.schedule is set
            """)
    void badSettingsStopTheDeviceFromOpening(String settings, String message) throws IOException {
        Path bad = write("bad.txt", ENTRY + "depth=deep");
        List<String> properties = new ArrayList<>(List.of(settings.split(" ", -1)));
        properties.replaceAll(setting -> setting.replace("DIR", directory.toString()));

        assertThatRuntimeException()
                .isThrownBy(() -> TunedDevice.run("cpu", device -> {}, properties.toArray(String[]::new)))
                .withMessageContaining(message);
        assertThat(bad).content().endsWith("depth=deep");
    }

    @Test
    void callsPastTheBudgetRunUntunedAndSaySo() {
        Path file = directory.resolve("tuning.txt");
        List<String> log =
                TunedDevice.run("cpu", Pond::passes, "tune=true", "tuning=" + file, "tune.totalSeconds=0.000000001");

        assertThat(log)
                .filteredOn(line -> line.contains("heddle.tune.totalSeconds is used up"))
                .hasSize(1);
        assertThat(file).doesNotExist();
    }

    private static List<String> twice(String name, String... settings) {
        return TunedDevice.run(
                name,
                device -> {
                    Pond.steps(device, Pond.ROWS, Pond.COLUMNS);
                    Pond.steps(device, Pond.ROWS, Pond.COLUMNS);
                },
                settings);
    }

    private Path write(String name, String entries) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, "format=1\n" + entries);
    }
}
