package dev.heddle.processor.gpu.sweep;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.mutables;

import dev.heddle.processor.gpu.fold.Partials;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.BodyLowering;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;
import java.util.stream.Stream;

/** One thread's way along a line, with the carry in its registers. */
final class Line {
    private final Builder code;
    private final List<Var> carry;

    /** After a failure the carry is one that Java would never give, and on which a loop might not end. */
    private final Var alive;

    /**
     * Starts from the launcher's argument, or along the first index from where an earlier launch has ended.
     *
     * @param offsets of the line from the lower corner, with 0 along it
     */
    Line(Builder code, KernelCode kernel, Gathering.Sweep sweep, List<Expr> offsets, Expr present) {
        this.code = code;
        carry = mutables(code, "carry", kernel.firstCarry());
        alive = code.mutable("alive", present);
        if (sweep.along() == 0) {
            Partials earlier = new Partials(code, kernel.parameters());
            code.when(
                    and(present, notEqual(kernel.parameters().get(Kind.CONTINUES), ZERO)),
                    () -> assignAll(code, carry, earlier.load(earlier.ofSegment(offsets, axis -> Kind.EXTENT))));
        }
    }

    /** A function of an element's indices, its carry and its taps, whose last result says whether it succeeded. */
    static LoopFunction element(KernelCode kernel, Body body, List<Tap> taps) {
        BodyLowering lowering = kernel.lowering();
        List<Var> parameters = Stream.concat(kernel.inputs().stream(), lowering.bindTaps(taps).stream())
                .toList();
        return new LoopFunction(
                "element",
                parameters,
                lowering.lower(
                        new Body(body.statements(), joined(body.results(), List.of(Const.TRUE))),
                        joined(kernel.nothing(), List.of(Const.FALSE))));
    }

    /** Computes the next {@link #element}, and gives its results. */
    List<Var> advance(LoopFunction element, List<Expr> indices, List<Expr> taps) {
        code.when(alive, () -> {
            List<Expr> results = invoke(code, "value", element, joined(joined(indices, carry), taps));
            assignAll(code, carry, results);
            code.assign(alive, results.get(carry.size()));
        });
        return carry;
    }
}
