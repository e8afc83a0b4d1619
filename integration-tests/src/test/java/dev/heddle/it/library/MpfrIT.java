package dev.heddle.it.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds each function to 2 ulp of MPFR's value, and prints the greatest distance. */
class MpfrIT {
    private static final int BATCH = Tools.LONG ? 1_000_000 : 30_000;
    private static final int BATCHES = Tools.LONG ? 10 : 1;

    @TempDir
    static Path directory;

    private record Worst(double ulps, String arguments) {
        Worst or(Worst other) {
            return other.ulps > ulps ? other : this;
        }
    }

    @BeforeAll
    static void buildTheOracle() {
        Tools.require(Files.exists(Path.of("/usr/include/mpfr.h")), "libmpfr-dev");
        Path source = ChildProcess.ROOT.resolve("integration-tests/src/test/cpp/mpfr/ulps.cpp");
        ChildProcess.of(Tools.program("g++"), "-O1", source, "-lmpfr", "-o", directory.resolve("ulps"))
                .run()
                .success();
    }

    @ParameterizedTest
    @EnumSource
    void staysWithinTwoUlp(Elementary function) throws IOException {
        for (Precision precision : Precision.values()) {
            Worst worst = worst(function, precision, Arguments.edges(function, precision));
            // EveryFloatTest has all of these.
            int batches = precision == Precision.FLOAT && !function.isBinary() ? 1 : BATCHES;
            for (int batch = 0; batch < batches; batch++) {
                worst = worst.or(worst(function, precision, Arguments.random(function, precision, BATCH, batch)));
            }
            System.out.println(function + " of " + precision + ": " + worst);
            assertThat(worst.ulps())
                    .as("%s of %s at %s", function, precision, worst.arguments())
                    .isBetween(0.49, 2.0);
        }
    }

    @Test
    void theOracleSeesAResultThatIsThreeNumbersOff() throws IOException {
        for (Precision precision : Precision.values()) {
            Arguments one = new Arguments(new double[] {1}, new double[] {0});
            double[] wrong = {precision.step(Math.E, 3)};
            assertThat(worst(Elementary.EXP, precision, one, wrong).ulps()).isBetween(2.5, 3.5);
        }
    }

    private static Worst worst(Elementary function, Precision precision, Arguments arguments) throws IOException {
        for (int i = 0; i < arguments.count(); i++) {
            // In C, 1 to any power is 1, and so is -1 to an infinite one. PortableMathTest has Java's rule.
            if (function == Elementary.POW
                    && Math.abs(arguments.x()[i]) == 1
                    && !Double.isFinite(arguments.y()[i])) {
                arguments.y()[i] = 0;
            }
        }
        return worst(function, precision, arguments, arguments.results(function, precision));
    }

    private static Worst worst(Elementary function, Precision precision, Arguments arguments, double[] results)
            throws IOException {
        ByteBuffer triples =
                ByteBuffer.allocate(3 * Double.BYTES * results.length).order(ByteOrder.nativeOrder());
        for (int i = 0; i < results.length; i++) {
            triples.putDouble(arguments.x()[i]).putDouble(arguments.y()[i]).putDouble(results[i]);
        }
        Path file = Files.write(directory.resolve("triples"), triples.array());
        String[] answer = ChildProcess.of(directory.resolve("ulps"), function, precision, file)
                .run()
                .success()
                .strip()
                .split(" ", 2);
        return new Worst(Double.parseDouble(answer[0]), arguments.describe(Integer.parseInt(answer[1])));
    }
}
