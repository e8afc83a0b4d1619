package dev.heddle.it.matrix;

import static dev.heddle.it.support.ChildJvm.TEST_CLASSES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.gpu.StrategyTourTest;
import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.GpuModule.Schedule;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Oclgrind and AddressSanitizer over the tests that force each GPU strategy, and over faults that they must find. */
@Execution(ExecutionMode.CONCURRENT)
class SanitizerIT {
    private static final Object[] STRATEGY_TESTS = {"--select-package=dev.heddle.it.gpu", "--exclude-tag=large"};
    private static final Object[] TOUR = {"--select-class=" + StrategyTourTest.class.getName()};
    private static final Object[] CANARY = {"--select-class=" + CanaryTest.class.getName()};

    /** An entry's first line, with the name of its array of cells. */
    private static final Pattern ENTRY = Pattern.compile("void .*_reduce\\([^*]*\\*(\\w+).*\\{");

    /** Its files hide those among the test classes. */
    @TempDir
    Path planted;

    @TempDir
    Path logs;

    @Test
    void oclgrindFindsNothing() throws IOException {
        checkWithOclgrind(TOUR);
    }

    @Test
    void oclgrindFindsAPlantedRace() throws IOException {
        Tools.program("oclgrind");
        plant(".cl", source -> "#define barrier(fences)\n" + source);
        assertThatThrownBy(() -> checkWithOclgrind(CANARY)).hasMessageContaining("data race");
    }

    @Test
    void oclgrindFindsAPlantedOverrun() throws IOException {
        Tools.program("oclgrind");
        plant(".cl", SanitizerIT::overrun);
        assertThatThrownBy(() -> checkWithOclgrind(CANARY)).hasMessageContaining("Invalid read");
    }

    @Test
    void addressSanitizerFindsNothingInAnySchedule() throws IOException {
        Path launches = logs.resolve("launches");
        DeviceSuite.pass(
                "the double of cuda under AddressSanitizer",
                underAddressSanitizer(TEST_CLASSES, STRATEGY_TESTS).environment("HEDDLE_EMULATE_TRAFFIC", launches));

        // Each line starts with the function, which is named after its class, its kernel and its schedule.
        assertThat(Files.readAllLines(launches).stream()
                        .map(line -> line.substring(0, line.indexOf(' ')).split("_", 3)[2])
                        .distinct()
                        .map(name -> Schedule.valueOf(name.toUpperCase(Locale.ROOT))))
                .containsExactlyInAnyOrder(Schedule.values());
    }

    @Test
    void addressSanitizerFindsAPlantedOverrun() throws IOException {
        plant(".cu", SanitizerIT::overrun);
        assertThat(underAddressSanitizer(planted, CANARY).run().failure())
                .contains("ERROR: AddressSanitizer", "READ of size 4");
    }

    /** Oclgrind exits with the program's status whatever it finds, so its log decides. */
    private void checkWithOclgrind(Object[] tests) throws IOException {
        Path findings = Files.createFile(logs.resolve("findings"));
        ChildProcess suite = suite("opencl", tests)
                .under(Tools.program("oclgrind"), "--data-races", "--check-api", "--max-errors", 5, "--log", findings);
        try {
            DeviceSuite.pass("opencl under Oclgrind", suite);
        } catch (AssertionError failure) {
            throw new AssertionError(Files.readString(findings) + failure.getMessage(), failure);
        }
        assertThat(Files.readString(findings)).as("Oclgrind's findings").isEmpty();
    }

    private ChildProcess underAddressSanitizer(Path sources, Object[] tests) {
        return suite("cuda", tests).under(ChildJvm.emulate("--asan", "cuda", sources));
    }

    private ChildProcess suite(String device, Object[] tests) {
        return DeviceSuite.on(device, planted + File.pathSeparator + ChildJvm.CLASS_PATH, "-XX:TieredStopAtLevel=1")
                .with(tests);
    }

    private static String overrun(String source) {
        return ENTRY.matcher(source).replaceAll("$0 if ($1[" + CanaryTest.LENGTH + "] == 42.0f) return;");
    }

    private void plant(String suffix, UnaryOperator<String> fault) throws IOException {
        String directory = Format.ROOT + CanaryTest.class.getName();
        Path copies = Files.createDirectories(planted.resolve(directory));
        try (Stream<Path> files = Files.list(TEST_CLASSES.resolve(directory))) {
            for (Path file : files.toList()) {
                Path copy = Files.copy(file, copies.resolve(file.getFileName()));
                if (file.toString().endsWith(suffix)) {
                    Files.writeString(copy, fault.apply(Files.readString(file)));
                }
            }
        }
    }
}
