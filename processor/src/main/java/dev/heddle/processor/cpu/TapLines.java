package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.List;

/** Where a kernel's taps lie among the lines that the runtime binds. */
final class TapLines {
    private final List<TapLine> lines;

    TapLines(KernelForms forms) {
        lines = TapLine.of(forms.taps().stream().map(CpuCompiler::describe).toList());
    }

    int line(Tap tap) {
        return TapLine.find(lines, CpuCompiler.describe(tap));
    }

    static int offset(Tap tap) {
        return TapLine.offset(CpuCompiler.describe(tap));
    }
}
