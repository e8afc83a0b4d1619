package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import java.util.HashSet;
import java.util.Set;

/**
 * Bounds what unrolling may add to a kernel and cost the compiler. Sizes count the operations that are left after
 * folding. A loop's limit holds a 5×5×5 or 17×17 weighted stencil; native compilers can still unroll what we leave.
 */
public final class UnrollBudget {
    private static final int MAX_TURNS = 2 * Tap.MAX_REACH + 2;
    private static final int MAX_LOOP_SIZE = 1024;
    /** A loop that may end early stays a chain of branches when unrolled, which gains little. */
    private static final int MAX_BRANCHING_LOOP_SIZE = 128;

    private static final int MAX_KERNEL_SIZE = 2048;
    private static final int MAX_VISITS = 200_000;

    private final Set<Label> refused = new HashSet<>();
    private long visitsLeft;

    private UnrollBudget(int visits) {
        visitsLeft = visits;
    }

    public static UnrollBudget standard() {
        return new UnrollBudget(MAX_VISITS);
    }

    public static UnrollBudget none() {
        return new UnrollBudget(0);
    }

    /** A loop is refused once for all its copies, or nested loops would be tried exponentially often. */
    boolean allowsTrying(Stmt.Loop loop) {
        return visitsLeft > 0 && !refused.contains(loop.label());
    }

    void refuse(Stmt.Loop loop) {
        refused.add(loop.label());
    }

    /** Pays for one more turn, if the loop is still within its limits. */
    boolean allowsTurn(int statements, int turnsSoFar, int sizeSoFar, boolean endsEarly) {
        visitsLeft -= statements;
        return visitsLeft > 0
                && turnsSoFar < MAX_TURNS
                && sizeSoFar <= (endsEarly ? MAX_BRANCHING_LOOP_SIZE : MAX_LOOP_SIZE);
    }

    boolean allowsKernel(int size) {
        return size <= MAX_KERNEL_SIZE;
    }
}
