package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.storeCell;

import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Memory;

/** A flag in shared memory that any thread may raise. A barrier must come between any two different operations. */
final class BlockFlag {
    private final Builder code;
    private final Memory word;

    BlockFlag(Builder code, String name) {
        this.code = code;
        this.word = Memory.shared(name, Type.INT, 1);
    }

    /** Brings the barriers on both its sides. */
    void clear() {
        barrier(code);
        code.when(equal(THREAD, ZERO), () -> storeCell(code, word, ZERO, ZERO));
        barrier(code);
    }

    void raiseIf(Expr condition) {
        code.when(condition, () -> Atomics.store(code, new Atomics.Cell(word, ZERO, Type.INT), ONE));
    }

    Expr isRaised() {
        return notEqual(loadCell(code, word, ZERO), ZERO);
    }

    /** Whether it has been raised, now or before, by any thread of the block. */
    Expr vote(Expr condition) {
        raiseIf(condition);
        barrier(code);
        return code.let(word.name(), isRaised());
    }
}
