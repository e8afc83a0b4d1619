package dev.heddle.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.benchmarks.everyday.Everyday;
import dev.heddle.benchmarks.everyday.Mathematics;
import dev.heddle.benchmarks.everyday.Tridiagonal;
import dev.heddle.benchmarks.workload.Formula;
import dev.heddle.benchmarks.workload.Oracle;
import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CasesTest {
    @ParameterizedTest
    @EnumSource
    void heddleAgreesWithPlainJava(Suite suite) {
        for (Case c : suite.cases(true)) {
            assertAgrees(c.name(), c.workload());
            Stream.of(Contender.ONESTEP, Contender.SEPARATE, Contender.REFLECT)
                    .filter(c.contenders()::contains)
                    .forEach(variant -> assertAgrees(c.id(variant), variant.workloadFor(c.workload())));
        }
    }

    @Test
    void theLoopsWrittenByHandAgreeWithTheMethods() {
        for (Workload workload : Stream.of(Everyday.all(true), Mathematics.all(true), Tridiagonal.all(true))
                .flatMap(List::stream)
                .toList()) {
            Trial byHand = workload.byHand();
            byHand.run(2);
            assertThat(byHand.check())
                    .as(workload.name())
                    .isEqualTo(workload.inJava().check());
        }
    }

    @Test
    void theOracleKeepsADigestForEachWorkload(@TempDir Path directory) {
        Formula<?> life = Formula.named("life");
        List<Workload> workloads =
                List.of(life.over(2, List.of(5, 7)), life.over(3, List.of(5, 7)), life.over(2, List.of(7, 5)));
        for (int run = 0; run < 2; run++) {
            Oracle oracle = new Oracle(Optional.of(directory));
            workloads.forEach(
                    w -> assertThat(oracle.digest(w)).isEqualTo(w.inJava().check()));
            assertThat(directory.toFile().list()).hasSameSizeAs(workloads);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyTargetNamesContendersOfItsCase(Suite suite) {
        for (Case c : suite.cases(false)) {
            c.targets()
                    .forEach(target ->
                            assertThat(c.contenders()).as(c.name()).contains(target.subject(), target.peer()));
        }
    }

    @Test
    void aPeerThatWasNotBuiltIsMissing(@TempDir Path peers) {
        assertThat(measureCopy(peers)).isEqualTo(new Outcome.Missing("the peer `cuda` was not built"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aPeerWithAWrongResultFails(@TempDir Path peers) throws IOException {
        Path peer =
                Files.writeString(peers.resolve("cuda"), "#!/bin/sh\necho 0\nwhile read -r calls; do echo 0; done\n");
        assertThat(peer.toFile().setExecutable(true)).isTrue();

        assertThat(measureCopy(peers)).isEqualTo(new Outcome.Failed("the result differs from plain Java's"));
    }

    private static void assertAgrees(String name, Workload workload) {
        try (Device device = Device.open("cpu");
                Trial trial = workload.on(device)) {
            trial.run(2);
            assertThat(trial.check()).as(name).isEqualTo(workload.inJava().check());
        }
    }

    private static Outcome measureCopy(Path peers) {
        Options options = Options.parse(peers, List.of("--gpu", "--small"));
        return new Stopwatch(options).measure(options.cases().get(0), Contender.COPY);
    }
}
