package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.ROW;
import static dev.heddle.processor.jvm.bytecode.Values.number;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.List;

/** Where a kernel's taps lie among the lines that the runtime binds. */
final class TapLines {
    private final List<TapLine> lines;

    TapLines(KernelForms forms) {
        lines = TapLine.of(forms.taps().stream().map(JvmCompiler::describe).toList());
    }

    int line(Tap tap) {
        return TapLine.find(lines, JvmCompiler.describe(tap));
    }

    static int offset(Tap tap) {
        return TapLine.offset(JvmCompiler.describe(tap));
    }

    /** Adds the copies that give the results which are just taps, where neighbours lie {@code spacing} apart. */
    void pass(JvmMethod method, List<Expr> results, int spacing) {
        for (int result = 0; result < results.size(); result++) {
            if (results.get(result) instanceof Tap tap) {
                method.run(ROW.call("pass", number(result), number(line(tap)), number(offset(tap) * spacing)));
            }
        }
    }
}
