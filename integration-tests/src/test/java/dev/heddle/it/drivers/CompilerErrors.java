package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.format.CompiledKernel;
import org.junit.jupiter.api.Test;

/** What a real compiler's refusal at run time becomes. */
class CompilerErrors {
    @Test
    void carryTheKernelAndTheCompilersLog() {
        Vendor vendor = Vendor.underTest();
        try (Context context = vendor.driver().open(0)) {
            CompiledKernel broken = HandWritten.withSource(vendor, "#line 41 \"Heat.java\"\n#error planted\n");
            assertThatThrownBy(() -> context.load(broken))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("cannot compile kernel Placeholder.copy", "Heat.java", "41", "planted");
        }
    }
}
