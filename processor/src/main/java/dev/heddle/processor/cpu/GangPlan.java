package dev.heddle.processor.cpu;

import dev.heddle.processor.cpu.spmd.Dependence;
import dev.heddle.processor.cpu.spmd.Gang;
import dev.heddle.processor.cpu.spmd.ProvenReads;
import dev.heddle.processor.cpu.spmd.Vectoriser;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.SlowPaths;
import dev.heddle.runtime.driver.CompilerOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A body vectorised for gangs of a size that suits it.
 *
 * @param axes the indices that the entry loops over
 * @param rowAxis that along which a gang's rows follow each other, or -1 if it has one
 */
record GangPlan(
        List<Integer> axes,
        int laneAxis,
        int lanes,
        int rowAxis,
        int rows,
        LoopFunction function,
        SlowPaths slowPaths) {
    private static final int LANES = 16;

    /** With two registers to a vector, their totals still leave half of AVX2's registers free. */
    private static final int ROWS = 4;

    /** A body with few vectors mostly tests its reads or waits for its own results, and takes twice the lanes in little more time. */
    private static final int MOST_DOUBLED_BYTES = 16 * Lanewise.VECTOR_BYTES;

    /** Only so short a body is worth the build time of more rows or lanes. */
    private static final int MOST_SMALL_STATEMENTS = 300;

    /** Past these, the C compiler takes too long, and spilled vectors could outgrow a native call's stack. */
    private static final int MOST_STATEMENTS = 4000;

    static final int MOST_LIVE_BYTES = CompilerOptions.MAX_CPU_FRAME_BYTES / 3;

    /** The cells of local arrays that one lane may have, so that those of all stay in cache. */
    private static final int MOST_LOCAL_CELLS = 2048;

    static final String LIMITS = MOST_STATEMENTS + " statements with its helpers, " + MOST_LOCAL_CELLS
            + " cells of local arrays, and about " + MOST_LIVE_BYTES / Lanewise.VECTOR_BYTES + " values in use at once";

    /** Nothing if the body is past the {@link #LIMITS}. */
    static Optional<GangPlan> of(KernelCode kernel, Body body, List<Integer> axes, int laneAxis) {
        if (isTooLarge(body)) {
            return Optional.empty();
        }
        List<Var> indices = kernel.forms().general().indices();
        boolean wide = body.results().stream().anyMatch(result -> result.type().bytes() == Long.BYTES);
        boolean isSmall = Walk.size(body.statements()) <= MOST_SMALL_STATEMENTS;
        boolean mayBlock = isSmall
                && kernel.forms().general().gathering().carried().isEmpty()
                && laneAxis == axes.get(axes.size() - 1);
        for (int i = axes.size() - 2; mayBlock && i >= 0; i--) {
            if (shareReads(body, indices.get(laneAxis), indices.get(axes.get(i)))) {
                Optional<GangPlan> blocked =
                        sized(kernel, body, axes, laneAxis, wide ? LANES / 2 : LANES, axes.get(i), ROWS);
                if (blocked.isPresent()) {
                    return blocked;
                }
            }
        }
        boolean isFormula = Estimate.isFormula(body.statements());
        Optional<GangPlan> plain = sized(kernel, body, axes, laneAxis, LANES, -1, 1);
        return plain.filter(plan -> (Walk.any(body.statements(), Stmt.Loop.class::isInstance)
                                || plan.slowPaths().notes().isEmpty())
                        && (isSmall || isFormula)
                        && Estimate.liveBytes(plan.function().body()) <= (isFormula ? 2 : 1) * MOST_DOUBLED_BYTES)
                .flatMap(plan -> sized(kernel, body, axes, laneAxis, 2 * LANES, -1, 1))
                .or(() -> plain);
    }

    int elements() {
        return lanes * rows;
    }

    /** Gangs of one element, which still test a loop's reads only once. Nothing unless it has such reads. */
    Optional<GangPlan> single(KernelCode kernel, Body body) {
        return Walk.any(body.statements(), Stmt.Declare.class::isInstance)
                ? Optional.empty()
                : sized(kernel, body, axes, laneAxis, 1, -1, 1)
                        .filter(plan -> Walk.all(
                                        LoopStmt.For.class,
                                        plan.function().body().statements())
                                .stream()
                                .anyMatch(ProvenReads::isTurns));
    }

    static boolean isTooLarge(Body body) {
        long cells = Walk.all(Stmt.Declare.class, body.statements()).stream()
                .mapToLong(declare -> declare.array().size())
                .sum();
        return cells > MOST_LOCAL_CELLS || Walk.size(body.statements()) > MOST_STATEMENTS;
    }

    /** Whether some loop reads a grid at places that depend on one index and not on the other. */
    static boolean shareReads(Body body, Var along, Var across) {
        Set<Expr> unshared = Dependence.on(across, body);
        Set<Expr> varying = Dependence.on(along, body);
        return Walk.all(Stmt.Loop.class, body.statements()).stream()
                .flatMap(loop -> Walk.all(Stmt.Read.class, loop.body()).stream())
                .anyMatch(read -> read.array() instanceof Array.Parameter
                        && varying.contains(read.target())
                        && !unshared.contains(read.target()));
    }

    /** The same gangs for another body, with more indices as parameters. */
    Optional<GangPlan> with(KernelCode kernel, Body body, List<Integer> moreAxes) {
        return sized(kernel, body, moreAxes, laneAxis, lanes, rowAxis, rows);
    }

    private static Optional<GangPlan> sized(
            KernelCode kernel, Body body, List<Integer> axes, int laneAxis, int lanes, int rowAxis, int rows) {
        List<Var> indices = kernel.forms().general().indices();
        return Vectoriser.ofElements(
                        kernel,
                        body,
                        new Gang(lanes, rows),
                        indices.get(laneAxis),
                        rowAxis < 0 ? Optional.empty() : Optional.of(indices.get(rowAxis)),
                        axes.stream().map(indices::get).toList(),
                        kernel.forms().general().gathering().carried())
                .filter(made -> Estimate.liveBytes(made.function().body()) <= MOST_LIVE_BYTES)
                .map(made -> new GangPlan(axes, laneAxis, lanes, rowAxis, rows, made.function(), made.slowPaths()));
    }
}
