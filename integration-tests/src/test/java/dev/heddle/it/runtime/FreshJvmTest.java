package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import org.junit.jupiter.api.Test;

/** What depends on a JVM's heap, properties and environment. */
class FreshJvmTest {
    /** Also shows that dropped grids are freed, and that an output over its own cell's input costs no copy. */
    @Test
    void stepsNeedOneExtraCopyOfTheStateAndThePropertyComesBeforeTheEnvironment() {
        String output = tightHeap("-Dheddle.device=cpu")
                .environment("HEDDLE_DEVICE", "reference")
                .run()
                .success();
        // The seventh Pell number.
        assertThat(output).contains("opened cpu (", "No room for a grid of int [1536, 4096]", "-Xmx", "mean 169");
    }

    @Test
    void aNameInTheEnvironmentIsThatDeviceOrAnException() {
        assertThat(tightHeap().environment("HEDDLE_DEVICE", "abacus").run().failure())
                .contains("IllegalArgumentException: There is no device named 'abacus' (from HEDDLE_DEVICE)");
    }

    /** G1 never moves a large array, so the gaps between grids would decide whether the last one fits. */
    private static ChildProcess tightHeap(Object... options) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:+UseSerialGC", "-Xmn4m")
                .with("-Xmx" + TightHeap.HEAP_MIB + "m")
                .with(options)
                .with("-cp", System.getProperty("java.class.path"), TightHeap.class.getName());
    }
}
