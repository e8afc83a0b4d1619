package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.FailureReport;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The code by which one function fails: it writes a {@link FailureReport}, unless another thread has, and leaves.
 *
 * <p>A few checks each write their own report, so that the way past them sets no variable. Many note their evidence
 * for one epilogue, which keeps the code short.
 */
final class Reporting {
    private static final int MOST_WITHOUT_EPILOGUE = 4;

    /** A subscript, which is fine where it {@code holds}. */
    record Bound(Expr holds, Expr axisCode, Expr index, Expr length) {
        List<Expr> words() {
            return List.of(axisCode, index, length);
        }
    }

    private final Parameters parameters;
    private final List<? extends Expr> element;
    private final boolean hasEpilogue;
    private final @Nullable Consumer<Builder> replay;
    private final Label exit = new Label("body");
    private final Var site = Var.mutable("failed site", Type.INT);

    /** In the order of the report's words; none until a check has some. */
    private List<Var> evidence = List.of();

    private Reporting(
            Parameters parameters,
            List<? extends Expr> element,
            boolean hasEpilogue,
            @Nullable Consumer<Builder> replay) {
        this.parameters = parameters;
        this.element = element;
        this.hasEpilogue = hasEpilogue;
        this.replay = replay;
    }

    static Reporting of(Parameters parameters, List<? extends Expr> element, long checks) {
        return new Reporting(parameters, element, checks > MOST_WITHOUT_EPILOGUE, null);
    }

    static Reporting inEpilogue(Parameters parameters, List<? extends Expr> element) {
        return new Reporting(parameters, element, true, null);
    }

    /** Reports only the site, and only if the replay has not reported more. */
    static Reporting after(Parameters parameters, Consumer<Builder> replay) {
        return new Reporting(parameters, List.of(), true, replay);
    }

    /** Fails unless the condition holds, and blames the first of the bounds that does not. */
    void check(Builder code, Expr condition, int number, List<Bound> bounds) {
        code.when(not(condition), () -> {
            if (hasEpilogue) {
                code.assign(site, Const.of(number));
                if (replay == null && !bounds.isEmpty()) {
                    assignAll(code, evidence(), blame(bounds));
                }
            } else {
                report(code, Const.of(number), blame(bounds));
            }
            code.add(new Stmt.Break(exit));
        });
    }

    /** Takes statements whose checks have been made. */
    void around(Builder code, List<Stmt> statements) {
        if (!hasEpilogue) {
            code.add(new Stmt.Block(exit, statements));
            return;
        }
        code.add(new Stmt.Let(site, Const.of(-1)));
        evidence.forEach(word -> code.add(new Stmt.Let(word, ZERO)));
        code.add(new Stmt.Block(exit, statements));
        code.when(atLeast(site, ZERO), () -> {
            if (replay != null) {
                replay.accept(code);
            }
            report(code, site, evidence);
        });
    }

    private void report(Builder code, Expr number, List<? extends Expr> subscript) {
        Var found = Var.value("found", Type.INT);
        code.add(new LoopStmt.Atomic(
                List.of(found),
                LoopStmt.Atomic.Operation.COMPARE_AND_SWAP,
                parameters.buffer(Kind.FAILURE),
                ZERO,
                List.of(ZERO, plus(parameters.get(Kind.FIRST_SITE), number))));
        code.when(equal(found, ZERO), () -> {
            if (!element.isEmpty()) {
                store(code, FailureReport.RANK, joined(List.of(Const.of(element.size())), element));
            }
            store(code, FailureReport.AXIS, subscript);
        });
    }

    /** Selects, since each level of branches takes two of an AMD GPU's scalar registers. */
    private static List<Expr> blame(List<Bound> bounds) {
        if (bounds.size() <= 1) {
            return bounds.isEmpty() ? List.of() : bounds.get(0).words();
        }
        Bound first = bounds.get(0);
        List<Expr> later = blame(bounds.subList(1, bounds.size()));
        return IntStream.range(0, later.size())
                .mapToObj(i -> select(first.holds, later.get(i), first.words().get(i)))
                .toList();
    }

    private List<Var> evidence() {
        if (evidence.isEmpty()) {
            evidence = Stream.of("failed axis", "failed index", "failed length")
                    .map(name -> Var.mutable(name, Type.INT))
                    .toList();
        }
        return evidence;
    }

    private void store(Builder code, int first, List<? extends Expr> words) {
        for (int i = 0; i < words.size(); i++) {
            storeCell(code, parameters.buffer(Kind.FAILURE), Const.of(first + i), words.get(i));
        }
    }
}
