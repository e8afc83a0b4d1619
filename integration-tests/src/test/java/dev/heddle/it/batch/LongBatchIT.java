package dev.heddle.it.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import org.junit.jupiter.api.Test;

class LongBatchIT {
    private static final int CALLS = 1500;

    /** Together, the grids that are dropped are several times the heap. */
    @Test
    void aLongBatchLetsGoOfItsEarlyCalls() {
        int expected = 1;
        for (int call = 0; call < CALLS; call++) {
            expected = Stages.line(new int[] {expected, expected, expected, expected}, 1);
        }
        ChildProcess program = ChildProcess.of(ChildProcess.jdkTool("java"), "-Xmx64m")
                .with("-cp", ChildJvm.CLASS_PATH, LongBatchIT.class.getName());
        assertThat(program.run().success()).contains("The last cell is " + expected);
    }

    @SuppressWarnings("try") // A batch need only be open.
    public static void main(String[] arguments) {
        try (Device device = Device.open("cpu");
                Batch batch = device.batch()) {
            Grid<int[]> line = device.zeros(int[].class, 1 << 16);
            line.fill(1);
            for (int call = 0; call < CALLS; call++) {
                line = StagesKernels.on(device).line(line);
            }
            System.out.println("The last cell is " + line.toArray()[(1 << 16) - 1]);
        }
    }
}
