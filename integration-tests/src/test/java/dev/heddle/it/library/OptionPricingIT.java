package dev.heddle.it.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
import dev.heddle.processor.HeddleProcessor;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example prints the same prices, to the last bit, on every device. Its own test shows that they are right. */
class OptionPricingIT {
    @TempDir
    static Path classes;

    private static String expected;

    @BeforeAll
    static void compileAndRunInTheJvm() {
        Path sources = ChildProcess.ROOT.resolve("examples/src/main/java/dev/heddle/examples");
        ChildProcess.of(ChildProcess.jdkTool("javac"), "-cp", ChildJvm.CLASS_PATH, "-d", classes)
                .with("-processor", HeddleProcessor.class.getName())
                .with(sources.resolve("OptionPricing.java"), sources.resolve("Console.java"))
                .run()
                .success();
        expected = prices(example("reference", "jvm")).get(0);
    }

    @Test
    void cpu() {
        Tools.program("clang-19");
        assertThat(prices(example("cpu", "native"))).containsExactly(expected);
    }

    @Test
    void openCl() {
        Tools.requirePocl();
        assertThat(prices(example("opencl", "jvm"))).containsExactly(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cuda", "hip"})
    void driverDouble(String vendor) {
        assertThat(prices(example(vendor, "jvm").under(ChildJvm.emulate(vendor, classes))))
                .containsExactly(expected);
    }

    @Test
    void threeProcesses() {
        assertThat(prices(MpiLauncher.OPEN_MPI.start(3, example("mpi:cpu", "jvm"))))
                .containsExactly(expected, expected, expected);
    }

    private static ChildProcess example(String device, String code) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-cp", classes + File.pathSeparator + ChildJvm.CLASS_PATH)
                .with("-Dheddle.device=" + device, "-Dheddle.cpu.code=" + code, "-Dheddle.cache=off")
                .with("-Dexample.paths=20011", "dev.heddle.examples.OptionPricing");
    }

    private static List<String> prices(ChildProcess example) {
        return example.run()
                .success()
                .lines()
                .filter(line -> line.startsWith("In full"))
                .toList();
    }
}
