package dev.heddle.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
            try (Device device = Device.open("cpu");
                    Trial trial = c.workload().on(device)) {
                trial.run(2);
                assertThat(trial.check())
                        .as(c.name())
                        .isEqualTo(c.workload().inJava().check());
            }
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

    private static Outcome measureCopy(Path peers) {
        Options options = Options.parse(peers, List.of("--gpu", "--small"));
        return new Stopwatch(options).measure(options.cases().get(0), Contender.COPY);
    }
}
