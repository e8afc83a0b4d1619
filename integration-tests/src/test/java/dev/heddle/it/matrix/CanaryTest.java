package dev.heddle.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import java.util.Arrays;

/** A right kernel, into whose emitted source {@link SanitizerIT} plants faults. */
class CanaryTest {
    /** Fills whole pages, so that no padding of the allocation can hide a read past it. */
    static final int LENGTH = 4096;

    @Reduce(Op.SUM)
    static float sum(float[] cells, @Index int i) {
        return cells[i];
    }

    @OnEveryDevice
    void countsOnes(Device device) {
        float[] ones = new float[LENGTH];
        Arrays.fill(ones, 1);
        assertThat(CanaryTestKernels.on(device).sum(device.copyOf(ones))).isEqualTo(LENGTH);
    }
}
