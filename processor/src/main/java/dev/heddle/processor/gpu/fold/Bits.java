package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.shiftLeft;
import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.shiftedDown;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;

/** Sets of small numbers, as the bits of {@code int}s. */
final class Bits {
    private Bits() {}

    static Expr word(Expr number) {
        return shiftedDown(number, Const.of(log2(Integer.SIZE)));
    }

    /** In its word. */
    static Expr bit(Expr number) {
        return shiftLeft(ONE, number);
    }

    /** How many lesser numbers its word has. */
    static Expr countBelow(Expr word, Expr number) {
        return call(Intrinsic.BIT_COUNT, and(word, subtract(bit(number), ONE)));
    }
}
