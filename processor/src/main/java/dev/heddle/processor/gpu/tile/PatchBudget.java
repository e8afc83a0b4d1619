package dev.heddle.processor.gpu.tile;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.Words;
import java.util.Collection;
import java.util.List;

/** Limits what a thread computes at once, so that registers do not spill and native compilers stay quick. */
public final class PatchBudget {
    /** Leaves room for addresses within the 128 registers at which two blocks still share a multiprocessor. */
    private static final int REGISTERS = 80;

    private static final int OPERATIONS = 1500;

    /** Beyond this, a compiler that loads all of them before it computes has to spill. */
    private static final int TAP_REGISTERS = 128;

    /** Leaves room for addresses, and for the calls that divide. */
    private static final int LIVE_REGISTERS = 160;

    public static final String BODY_TOO_LARGE =
            "The body has a loop, or is too large to repeat for each cell of a patch.";
    public static final String TOO_MANY_TAPS = "The cells that a thread would load do not fit in its registers.";

    private static final int THREAD_REGISTERS = 255;
    private static final int MULTIPROCESSOR_REGISTERS = 1 << 16;
    private static final int REGISTER_GRANULE = 8;

    private PatchBudget() {}

    /**
     * How many blocks a multiprocessor holds if each thread has so many registers, or 0 if no thread can.
     */
    public static int residentBlocks(int threads, int registers) {
        int allotted = (registers + REGISTER_GRANULE - 1) & -REGISTER_GRANULE;
        return registers > THREAD_REGISTERS ? 0 : MULTIPROCESSOR_REGISTERS / (threads * allotted);
    }

    /** The operations of one run of a body. A loop counts as more than any budget. */
    public static int cost(Body body) {
        if (Walk.any(body.statements(), Stmt.Loop.class::isInstance)) {
            return OPERATIONS + 1;
        }
        int[] cost = {0};
        Walk.expressions(body, expression -> cost[0] += cost(expression));
        Walk.statements(
                body.statements(),
                statement ->
                        cost[0] += statement instanceof Stmt.Read ? 10 : statement instanceof Stmt.Divide ? 20 : 0);
        return cost[0];
    }

    /** An estimate for one element of one step, with its share of the loads, the store and their addresses. */
    public static int instructions(KernelForms forms) {
        return cost(forms.interior()) + forms.taps().size() / 2 + 4;
    }

    /** Whether the interior body, and {@code extraCost} more, may be repeated for each of these elements. */
    public static boolean allowsCode(KernelForms forms, int elements, int extraCost) {
        return (long) elements * (cost(forms.interior()) + extraCost) <= OPERATIONS;
    }

    /** Whether the taps of some patches, and a value of the {@code held} types for each element, fit in registers. */
    public static boolean allowsValues(KernelForms forms, List<Integer> size, int patches, List<Type> held) {
        int bytes = PatchTaps.shifted(forms.taps(), size).stream()
                        .mapToInt(tap -> registerBytes(tap.type()))
                        .sum()
                + Patch.cells(size).size()
                        * held.stream().mapToInt(PatchBudget::registerBytes).sum();
        return patches * bytes <= REGISTERS * Integer.BYTES;
    }

    /** For a body that runs once for each thread, or in a loop. */
    public static boolean allowsLiveValues(int registers) {
        return registers <= LIVE_REGISTERS;
    }

    public static boolean allowsTaps(Collection<Tap> taps) {
        return registers(taps) <= TAP_REGISTERS;
    }

    public static int registers(Collection<Tap> taps) {
        return Words.count(taps.stream().map(Tap::type).toList());
    }

    /** Bytes stay packed for part of their life. */
    private static int registerBytes(Type type) {
        return Math.max(Short.BYTES, type.bytes());
    }

    private static int cost(Expr expression) {
        boolean library = expression instanceof Expr.Call call
                ? call.function().isTranscendental() || call.function() == Intrinsic.IEEE_REMAINDER
                : expression instanceof Expr.Binary binary
                        && binary.op() == BinaryOp.REMAINDER
                        && binary.type().isFloating();
        return library ? 150 : expression.operands().isEmpty() ? 0 : 1;
    }
}
