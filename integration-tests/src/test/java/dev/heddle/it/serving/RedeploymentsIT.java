package dev.heddle.it.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedeploymentsIT {
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "opencl", "cuda", "hip"})
    void aDiscardedClassLoaderLeavesNeitherItselfNorAThread(String device) {
        ChildProcess container = ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1")
                .with("--enable-native-access=ALL-UNNAMED", "-Dheddle.cpu.threads=2")
                .with("-cp", ChildJvm.CLASS_PATH, Redeployments.class.getName(), device);
        if (device.equals("opencl")) {
            Tools.requirePocl();
        } else if (!device.equals("cpu")) {
            container.under(ChildJvm.emulate(device, ChildJvm.TEST_CLASSES));
        }
        assertThat(container.run().success())
                .contains("total 500000", "loaders are gone: true", "threads are gone: true")
                .doesNotContain("false");
    }
}
