package dev.heddle.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Options options = parse("heat2d-steps/");
    private final Case heat = options.cases().get(0);

    @Test
    void callsEachTargetMetMissedOrUnmeasured() {
        String markdown = filled(Optional.empty()).markdown().replaceAll(" +", " ");

        assertThat(markdown)
                .contains("| Heddle / Halide | 0.99 | >= 1.00 | **missed** |")
                .contains("| JVM form / Parallel stream | 4.00 | >= 4.00 | met |")
                .contains("| Heddle / Tiled C++ | | >= 1.00 | unmeasured |")
                .contains("| Extra memory / state | 2.00 | <= 1.05 | **missed** |")
                .contains("- Missing: no compiler (heat2d-steps/openmp)")
                .doesNotContain("heat3d");
    }

    @Test
    void takesTheMeanOverThePowersOfTwoAlone() {
        Options all = parse("heddle|halide");
        Report report = new Report(all, "A machine", Optional.empty());
        for (Case c : all.cases()) {
            report.add(c, Contender.HEDDLE, rate(c.name().endsWith(Case.ODD) ? 0.5 : 1.505));
            report.add(c, Contender.HALIDE, rate(1));
        }

        assertThat(report.markdown().replaceAll(" +", " "))
                .contains("| Heddle / Halide, geometric mean | 1.50 | >= 1.40 | met |")
                .contains("| wave-steps-odd | Heddle / Halide | 0.50 | >= 1.00 | **missed** |");
    }

    @Test
    void sumsUpTheEverydaySet() {
        Options everyday = parse(Case.EVERYDAY);
        Report report = new Report(everyday, "A machine", Optional.empty());
        List<Case> cases = everyday.cases().stream().filter(Case::isEveryday).toList();
        Map<String, Double> rates = Map.of("blur-interleaved", 2.0, "blur-flat", 8.0, "top-four", 0.5, "sobel", 32.32);
        for (Case c : cases) {
            report.add(c, Contender.HEDDLE, rate(rates.getOrDefault(c.workload().name(), 4.0)));
            report.add(c, Contender.STREAM, rate(1));
            report.add(c, Contender.JVM, rate(c.name().endsWith("shift") ? 1 : 3));
            report.add(c, Contender.METHOD, rate(2));
        }

        assertThat(report.markdown().replaceAll(" +", " "))
                .contains("| everyday-top-four | Heddle / Parallel stream | 0.50 | >= 0.33 | met |")
                .contains("| everyday-product-fold | Heddle / Parallel stream | 4.00 | >= 2.00 | met |")
                .contains("| Interleaved blur / flat blur | 0.25 | >= 0.67 | **missed** |")
                .contains("| Heddle / Parallel stream, least but top-four | 2.00 | >= 1.00 | met |")
                .contains("| Heddle / Parallel stream, geometric mean | 4.00 | >= 3.00 | met |")
                .contains("| JVM form / Loop over the method, least | 0.50 | >= 0.67 | **missed** |");
    }

    @Test
    void judgesNothingUnderACaveat() {
        assertThat(filled(Optional.of("Emulated")).markdown())
                .contains("**Emulated**", "not judged")
                .doesNotContain("| met", "missed");
    }

    @Test
    void failsOnlyForAFailure() {
        Report report = filled(Optional.empty());
        assertThat(report.hasFailures()).isFalse();

        report.add(heat, Contender.HEDDLE, new Outcome.Failed("wrong"));
        assertThat(report.hasFailures()).isTrue();
        assertThat(report.markdown()).contains("- FAILED: wrong (heat2d-steps/heddle)");
    }

    @Test
    void refusesABadCommandLine() {
        assertThatIllegalArgumentException().isThrownBy(() -> parse("heat4d")).withMessageContaining("heat3d-steps");
        assertThatIllegalArgumentException().isThrownBy(() -> parse("--fast")).withMessageContaining("--fast");
    }

    private Report filled(Optional<String> caveat) {
        Report report = new Report(options, "A machine", caveat);
        report.add(heat, Contender.HEDDLE, rate(9.99));
        report.add(heat, Contender.HALIDE, rate(10));
        report.add(heat, Contender.JVM, rate(8));
        report.add(heat, Contender.STREAM, rate(2));
        report.add(heat, Contender.OPENMP, new Outcome.Missing("no compiler"));
        report.addMemory(heat, 2);
        return report;
    }

    private static Outcome rate(double billions) {
        return new Outcome.Measured(billions * 1e9, billions * 8e9, 0);
    }

    private static Options parse(String... arguments) {
        return Options.parse(Path.of("."), List.of(arguments));
    }
}
