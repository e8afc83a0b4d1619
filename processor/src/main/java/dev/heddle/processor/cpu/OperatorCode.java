package dev.heddle.processor.cpu;

import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.spread;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.processor.lowering.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A kernel's operator as a function on scalars, and on vectors if it is small and a straight line. */
final class OperatorCode {
    private static final int MOST_OPERATIONS = 48;
    private static final int MOST_COMPONENTS = 4;

    private final Parameters parameters;
    private final Operator operator;
    private final LoopFunction onScalars;
    private final LoopFunction onVectors;

    OperatorCode(KernelCode kernel, Operator operator) {
        this.parameters = kernel.parameters();
        this.operator = operator;
        List<Var> operands = Stream.concat(operator.left().stream(), operator.right().stream())
                .toList();
        onScalars = new LoopFunction("combine", operands, kernel.lowering().lower(operator.body(), operator.left()));
        onVectors = StraightLine.of(operator)
                .filter(line -> line.invariant().isEmpty() && operator.left().size() <= MOST_COMPONENTS)
                .flatMap(line -> Lanewise.of(line, MOST_OPERATIONS))
                .map(body -> vectorised(body, operands))
                .orElse(onScalars);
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
        return onVectors.parameters().get(0).lanes();
    }

    /** Of the widest component. Narrow ones count as {@code int}s, in which Java computes them. */
    int bytes() {
        return types().stream().mapToInt(type -> Words.type(type).bytes()).max().orElseThrow();
    }

    /** Combines two scalars or two vectors. */
    List<Expr> apply(Builder code, List<? extends Expr> left, List<? extends Expr> right) {
        return invoke(code, "total", left.get(0).lanes() > 1 ? onVectors : onScalars, joined(left, right));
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
                .mapToObj(i -> Lanewise.permute(code, first.get(i), second.get(i), lanes, pick))
                .toList();
    }

    private LoopFunction vectorised(Lanewise body, List<Var> operands) {
        int lanes = Lanewise.VECTOR_BYTES / bytes();
        List<Var> vectors =
                operands.stream().map(operand -> operand.withLanes(lanes)).toList();
        Map<Expr, Expr> values = new HashMap<>();
        IntStream.range(0, vectors.size()).forEach(i -> values.put(operands.get(i), vectors.get(i)));
        UnaryOperator<Expr> valueOf = atom -> values.getOrDefault(atom, atom);
        Builder code = new Builder();
        body.line()
                .operations()
                .forEach(operation -> values.put(operation.target(), body.apply(code, operation, valueOf)));
        List<Expr> results = body.line().results().stream()
                .map(result -> spread(code, valueOf.apply(result), lanes))
                .toList();
        return new LoopFunction("combine lanes", vectors, new Body(code.statements(), results));
    }
}
