package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Dim3;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the compiler of an early ROCm 6 is trusted with. */
class OldHiprtc {
    @AfterEach
    void restoreTheVersion() {
        DriverDouble.set("DRIVER", "");
    }

    @Test
    void aSquareRootNeedsRocm62() {
        assertThat(evaluate("60100000", "7")).isEqualTo(7);
        assertThat(evaluate("60200000", "__builtin_sqrt(49.0)")).isEqualTo(7);
        assertThatThrownBy(() -> evaluate("60100000", "__builtin_sqrt(49.0)"))
                .hasMessageContaining("hiprtc of ROCm 6.2 or later");
    }

    private static int evaluate(String version, String expression) {
        try (Context context = Vendor.HIP.driver().open(0)) {
            DriverDouble.set("DRIVER", version);
            Buffer out = context.allocate(Integer.BYTES);
            String source = "extern \"C\" void evaluate(int *out) { *out = (int)" + expression + "; }";
            CommandQueue queue = context.openQueue();
            queue.launch(
                    context.load(HandWritten.withSource(Vendor.HIP, source)).entryPoint("evaluate"),
                    Dim3.of(1),
                    Dim3.of(1),
                    new Arguments().addBuffer(out));
            return Transfers.ints(queue, out)[0];
        }
    }
}
