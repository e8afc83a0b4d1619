package dev.heddle.processor.lowering;

import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.mutables;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopFunction;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What every schedule of one kernel shares: its parameters, and its bodies and operator as functions. */
public final class KernelCode {
    private final KernelForms forms;
    private final Parameters parameters;
    private final Boundaries boundaries;
    private final List<Expr> nothing;
    private final LoopFunction general;
    private final SlowPaths slowPaths = new SlowPaths();
    private @Nullable LoopFunction interior;

    public KernelCode(KernelForms forms, Boundaries boundaries) {
        this(forms, boundaries, forms.general().gathering().coordinates());
    }

    /** For entries that write an element's coordinates out like the rest of its results. */
    public static KernelCode listing(KernelForms forms, Boundaries boundaries) {
        return new KernelCode(forms, boundaries, 0);
    }

    private KernelCode(KernelForms forms, Boundaries boundaries, int unwritten) {
        this.boundaries = boundaries;
        this.forms = forms;
        this.parameters = new Parameters(forms.general(), unwritten);
        Kernel kernel = forms.general();
        List<? extends Expr> values = kernel.gathering() instanceof Gathering.Combining combining
                ? combining.operator().identity()
                : parameters.outputTypes().stream().map(Const::zero).toList();
        this.nothing = joined(Collections.nCopies(kernel.gathering().coordinates(), Const.of(-1)), values);
        this.general = new LoopFunction("element", inputs(), lowering().lowerCompactly(kernel.body(), nothing));
    }

    public KernelForms forms() {
        return forms;
    }

    public Parameters parameters() {
        return parameters;
    }

    public SlowPaths slowPaths() {
        return slowPaths;
    }

    public int rank() {
        return parameters.rank();
    }

    /** Harmless results for an element that failed or does not exist: the identity, and a bin that is in no grid. */
    public List<Expr> nothing() {
        return nothing;
    }

    public Boundaries boundaries() {
        return boundaries;
    }

    public BodyLowering lowering() {
        return new BodyLowering(forms, parameters, boundaries);
    }

    /** What tells an element from the others: its indices, and in a sweep what is carried to it. */
    public List<Var> inputs() {
        return Stream.concat(forms.general().indices().stream(), forms.general().gathering().carried().stream())
                .toList();
    }

    /** What the first element of each of a sweep's lines gets. */
    public List<Expr> firstCarry() {
        return forms.general().gathering().carried().stream()
                .map(carried -> parameters.scalar(forms.general().scalars().indexOf(carried)))
                .toList();
    }

    public LoopFunction general() {
        return general;
    }

    /** Computes any element of the index space from its {@link #inputs}. */
    public List<Expr> general(Builder code, List<Expr> inputs) {
        return invoke(code, "value", general, inputs);
    }

    /** Computes an element from its taps. The results are unspecified unless it is {@code present}. */
    public List<Expr> interior(Builder code, List<Expr> indices, List<Expr> taps, Expr present) {
        return invokeWhere(code, isPure(forms.interior()) ? Const.TRUE : present, interior(), joined(indices, taps));
    }

    public LoopFunction interior() {
        if (interior == null) {
            BodyLowering lowering = lowering();
            List<Var> inputs = Stream.concat(
                            forms.general().indices().stream(), lowering.bindTaps(forms.taps()).stream())
                    .toList();
            interior = new LoopFunction("interior element", inputs, lowering.lower(forms.interior(), nothing));
        }
        return interior;
    }

    /** Calls a body, whose results are unspecified where the condition does not hold. */
    public List<Expr> invokeWhere(Builder code, Expr condition, LoopFunction function, List<Expr> arguments) {
        if (condition.equals(Const.TRUE)) {
            return invoke(code, "value", function, arguments);
        }
        List<Var> results = mutables(code, "value", nothing);
        code.when(condition, () -> assignAll(code, results, invoke(code, "value", function, arguments)));
        return List.copyOf(results);
    }

    /** Whether nothing but its results can show that it has run. */
    public static boolean isPure(Body body) {
        return !Walk.any(
                        body.statements(),
                        statement -> statement.failure() != null
                                || statement instanceof Stmt.Read
                                || statement instanceof Stmt.Write
                                || statement instanceof Stmt.Loop)
                && !dividesByVariable(body);
    }

    /** Such a divisor is known not to be zero only inside the index space. */
    public static boolean dividesByVariable(Body body) {
        boolean[] found = {false};
        Walk.expressions(
                body,
                expression -> found[0] |= expression instanceof Expr.Binary binary
                        && (binary.op() == BinaryOp.DIVIDE || binary.op() == BinaryOp.REMAINDER)
                        && binary.type().isIntOrLong()
                        && !(binary.right() instanceof Const));
        return found[0];
    }
}
