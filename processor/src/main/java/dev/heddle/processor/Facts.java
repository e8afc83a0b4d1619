package dev.heddle.processor;

import dev.heddle.processor.c.CpuSource;
import dev.heddle.processor.gpu.Obstacles;
import dev.heddle.processor.gpu.steps.Stepping;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.SlowPaths;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.runtime.format.SlowPath;
import dev.heddle.runtime.format.SlowPath.Calls;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts what one element does and lists what is slow, for the report and the profiler. */
final class Facts {
    private final Map<String, Integer> operations = new TreeMap<>();
    private final List<Integer> gathers = new ArrayList<>();
    private boolean loops;

    private Facts() {}

    /** An element of a reduction, scan or histogram also meets the operator once. */
    static KernelFacts of(
            KernelForms forms, List<KernelFacts.Method> methods, Stepping stepping, CpuSource cpu, GpuModule gpu) {
        Facts facts = new Facts();
        facts.add(forms.interior());
        if (forms.general().gathering() instanceof Gathering.Combining combining) {
            facts.add(combining.operator().body());
        }
        return new KernelFacts(
                methods,
                facts.operations.entrySet().stream()
                        .map(operation -> new KernelFacts.Operation(operation.getKey(), operation.getValue()))
                        .toList(),
                facts.gathers,
                facts.loops,
                Stream.of(
                                placed(
                                        cpu.text().isPresent() ? Calls.NATIVE : Calls.JVM,
                                        cpu.slowPaths(),
                                        methods.get(0)),
                                placed(Calls.GPU, Obstacles.toAnyCall(forms, gpu), methods.get(0)),
                                placed(Calls.GPU_STEPS, Obstacles.toSteps(forms, stepping), methods.get(0)))
                        .flatMap(paths -> paths)
                        .toList());
    }

    private static Stream<SlowPath> placed(Calls calls, SlowPaths slowPaths, KernelFacts.Method kernel) {
        return slowPaths.notes().stream()
                .map(note ->
                        new SlowPath(calls, note.line().map(Stmt.Line::place).orElse(kernel.place()), note.cause()));
    }

    private void add(Body body) {
        Walk.expressions(body, this::add);
        Walk.statements(body.statements(), statement -> {
            loops |= statement instanceof Stmt.Loop;
            if (statement instanceof Stmt.Divide divide) {
                count(divide.target().type(), divide.op().symbol());
            } else if (statement instanceof Stmt.Read read && read.array() instanceof Array.Parameter array) {
                gathers.add(array.position());
            }
        });
    }

    private void add(Expr expression) {
        if (expression instanceof Expr.Binary binary) {
            count(binary.left().type(), binary.op().symbol());
        } else if (expression instanceof Expr.Unary unary) {
            count(unary.type(), word(unary.op()));
        } else if (expression instanceof Expr.Call call) {
            count(call.operands().get(0).type(), call.function().javaName());
        } else if (expression instanceof Expr.Cast cast) {
            count(cast.operand().type(), "to " + word(cast.type()));
        } else if (expression instanceof Expr.Select) {
            count(expression.type(), "?:");
        }
    }

    private void count(Type type, String operation) {
        operations.merge(word(type) + " " + operation, 1, Integer::sum);
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
