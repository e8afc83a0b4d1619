package dev.heddle.processor.cpu;

import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;

import dev.heddle.processor.cpu.spmd.Gang;
import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.cpu.spmd.Vectoriser;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.processor.passes.transform.Flatten;
import dev.heddle.processor.passes.transform.Selects;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A kernel's operator as a function on scalars, and on vectors where that is quicker. */
final class OperatorCode {
    private static final int MOST_LIGHT_STATEMENTS = 48;
    private static final int MOST_LIGHT_COMPONENTS = 4;

    private final Parameters parameters;
    private final Operator operator;
    private final LoopFunction onScalars;
    private final Optional<LoopFunction> onVectors;
    private final boolean light;

    OperatorCode(KernelCode kernel, Operator operator) {
        this.parameters = kernel.parameters();
        this.operator = operator;
        Body body = operator.body();
        List<Var> operands = Stream.concat(operator.left().stream(), operator.right().stream())
                .toList();
        onScalars = new LoopFunction("combine", operands, kernel.lowering().lower(body, operator.left(), List.of()));
        Gang gang = new Gang(Lanewise.VECTOR_BYTES / bytes(), 1);
        // Selects need no masks, which would tie each comparison to those before it.
        Body selecting = Selects.forLanes(Flatten.run(body));
        int operandBytes = operands.size() * Lanewise.VECTOR_BYTES;
        onVectors = Optional.of(operator)
                .filter(small -> !GangPlan.isTooLarge(body))
                .map(small -> Vectoriser.ofOperator(kernel, small.withBody(selecting), gang))
                .filter(function -> Estimate.liveBytes(function.body()) + operandBytes <= GangPlan.MOST_LIVE_BYTES / 2
                        && Estimate.typical(function.body()) < gang.lanes() * Estimate.typical(onScalars.body()));
        light = onVectors.isPresent()
                && KernelCode.isPure(body)
                && Walk.size(body.statements()) <= MOST_LIGHT_STATEMENTS
                && operator.left().size() <= MOST_LIGHT_COMPONENTS;
    }

    /** Whether it has vectors whose lanes may hold anything, and is small enough to be written out many times. */
    boolean isLight() {
        return light;
    }

    Body body() {
        return operator.body();
    }

    Parameters parameters() {
        return parameters;
    }

    List<Type> types() {
        return operator.types();
    }

    List<Const> identity() {
        return operator.identity();
    }

    /** Those of its vectors, or 1 if it has none. */
    int lanes() {
        return onVectors.isPresent() ? Lanewise.VECTOR_BYTES / bytes() : 1;
    }

    /** Of the widest component. Narrow ones count as {@code int}s, in which Java computes them. */
    int bytes() {
        return types().stream().mapToInt(type -> Words.type(type).bytes()).max().orElseThrow();
    }

    /** Combines two scalars or two vectors. */
    List<Expr> apply(Builder code, List<? extends Expr> left, List<? extends Expr> right) {
        return apply(code, left, right, Const.of(lanes()));
    }

    /** The same where only the first so many lanes hold values. */
    List<Expr> apply(Builder code, List<? extends Expr> left, List<? extends Expr> right, Expr count) {
        return left.stream().allMatch(value -> value.lanes() == 1)
                ? invoke(code, "total", onScalars, joined(left, right))
                : invoke(code, "total", onVectors.orElseThrow(), joined(List.of(ZERO, count), joined(left, right)));
    }

    /** The total of a power of two of values. */
    List<Expr> tree(Builder code, List<List<Expr>> values) {
        int half = values.size() / 2;
        return half == 0
                ? values.get(0)
                : apply(code, tree(code, values.subList(0, half)), tree(code, values.subList(half, values.size())));
    }

    /** Variables for a value of so many lanes. */
    List<Var> variables(Builder code, String name, int lanes) {
        return types().stream()
                .map(type -> code.declare(Var.mutable(name, type).withLanes(lanes), Const.zero(type)))
                .toList();
    }

    /** The same lanes of each component of two vectors. */
    List<Expr> permute(
            Builder code, List<? extends Expr> first, List<? extends Expr> second, int lanes, IntUnaryOperator pick) {
        return IntStream.range(0, first.size())
                .mapToObj(i -> LaneOperations.permute(code, first.get(i), second.get(i), lanes, pick))
                .toList();
    }
}
