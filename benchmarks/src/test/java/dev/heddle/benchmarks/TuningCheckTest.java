package dev.heddle.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.benchmarks.workload.Passes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            11.9 11.9 11.9 11.9 50 | direct | met
            12.1 12.1 12.1 5 5     | direct | missed: default is over 20% slower
            9 9 9 10 10            | direct | met
            9 9 9 9 50             | direct | missed: tuned is slower
            10 10 10 10 10         | ''     | missed: not tuned
            """)
    void verdictsAgainstTenMilliseconds(String standard, String choice, String verdict) {
        double[] millis = Arrays.stream(standard.split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();

        assertThat(TuningOutcome.of(millis, new double[] {10, 10, 10, 10, 10}, choice)
                        .verdict())
                .isEqualTo(verdict);
    }

    @Test
    void aCaseIsTunedAfresh(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("sum.txt"), "left from another run");

        assertThat(TuningCheck.compare(Passes.summingInts(1000), "cpu", file).choice())
                .matches("default|direct threads=\\d+");
    }
}
