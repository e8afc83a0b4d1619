package dev.heddle.it.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.it.support.Devices;
import dev.heddle.it.support.TunedDevice;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which candidate wins is up to the machine, so nothing here depends on that. */
@Tag("device")
@Tag("large")
class TuneTest {
    static Stream<String> tunable() {
        return Devices.names().stream().filter(name -> name.matches("(cpu|cuda|hip|opencl)(:.*)?"));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("tunable")
    void tuningKeepsResultsAndWritesEntriesThatLaterRunsFollow(String device, @TempDir Path directory)
            throws IOException {
        Path file = directory.resolve("my tuning.txt");
        Consumer<Device> program = on -> {
            Pond.steps(on, Pond.ROWS, Pond.COLUMNS);
            Pond.steps(on, Pond.ROWS + 1, Pond.COLUMNS - 9);
            Pond.passes(on);
        };
        String[] tuning = {"tune=true", "tuning=" + file, "tune.seconds=200", "tune.totalSeconds=999"};

        List<String> log = TunedDevice.run(device, program, tuning);
        assertThat(log).noneMatch(line -> line.startsWith("WARNING"));
        assertThat(log).filteredOn(line -> line.startsWith("INFO Tuned ")).hasSize(4);
        String text = Files.readString(file);
        assertThat(text.lines())
                .containsSubsequence("format=1", "kernel=" + Pond.RIPPLE, "shape=24x160", "steps=12", "bins=16")
                .filteredOn(line -> line.startsWith("kernel="))
                .hasSize(4);

        assertThat(TunedDevice.run(device, program, "tuning=" + file)).isEmpty();
        assertThat(TunedDevice.run(device, program, tuning)).isEmpty();
        assertThat(file).hasContent(text);
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("dev.heddle.it.support.Forcing#gpuNames")
    void aScheduleThatSuitsOnlyTheEntrysOwnShapeIsNoFault(String device, @TempDir Path directory) throws IOException {
        Path file = directory.resolve("t");
        // Rows this short are not padded.
        Consumer<Device> unaligned = on -> Pond.steps(on, 24, 15);

        Files.writeString(file, "format=1\nkernel=" + Pond.RIPPLE + "\nshape=24x16\nsteps=12\nschedule=direct\n");
        assertThat(TunedDevice.run(device, unaligned, "tuning=" + file)).isEmpty();
        Files.writeString(file, Files.readString(file).replace("x16", "x15"));
        assertThat(TunedDevice.run(device, unaligned, "tuning=" + file))
                .singleElement()
                .asString()
                .contains("the schedule direct does not apply");
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("tunable")
    void aFailureIsThrownOnceAsEver(String device, @TempDir Path directory) {
        Consumer<Device> program = on -> {
            assertThatExceptionOfType(ArithmeticException.class)
                    .isThrownBy(() -> PondKernels.on(on)
                            .scale(on.copyOf(new int[] {1, 2}), 0)
                            .toArray())
                    .withMessageContaining("Pond.scale");
            on.synchronize();
        };

        assertThat(TunedDevice.run(device, program, "tune=", "tuning=" + directory.resolve("t"), "tune.seconds=0.5"))
                .anyMatch(line -> line.startsWith("INFO Tuning Pond.scale (2)"));
    }
}
