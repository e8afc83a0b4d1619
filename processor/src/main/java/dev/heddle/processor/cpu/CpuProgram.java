package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopChecker;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.SlowPaths;
import dev.heddle.processor.lowering.UnusedValues;
import dev.heddle.processor.passes.analysis.Lines;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A kernel as loop IR for the CPU.
 *
 * @param descriptions what the runtime knows of each entry
 * @param pauses whether its entries let the JVM move their memory while they run
 */
public record CpuProgram(
        List<LoopEntry> entries,
        List<CpuModule.Entry> descriptions,
        int cost,
        int scratch,
        boolean pauses,
        SlowPaths slowPaths) {
    /** What a schedule makes of a kernel. */
    record Scheduled(CpuModule.Schedule schedule, int lanes, int rows, List<Stmt> statements) {}

    /** Why the kernel can have no native code, if it cannot. */
    public static Optional<String> obstacle(KernelForms forms, SlowPaths slowPaths) {
        List<String> functions = new ArrayList<>();
        for (Body body : bodies(forms)) {
            Lines lines = Lines.in(body.statements());
            Walk.statements(
                    body.statements(),
                    statement -> transcendentals(statement.operands()).forEach(function -> {
                        functions.add(function);
                        slowPaths.at(
                                lines,
                                statement,
                                "Math." + function
                                        + " keeps the whole kernel in its JVM form, since only the JVM has its own bits of it. Compute it in a kernel of its own, or pass it as an argument.");
                    }));
            functions.addAll(transcendentals(body.results()));
        }
        return functions.stream().findFirst().map(function -> "only the JVM has its own bits of Math." + function);
    }

    private static List<String> transcendentals(List<Expr> expressions) {
        List<String> functions = new ArrayList<>();
        expressions.forEach(expression -> Walk.expressions(expression, node -> {
            if (node instanceof Expr.Call call && call.function().isTranscendental()) {
                functions.add(call.function().javaName());
            }
        }));
        return functions;
    }

    public static CpuProgram of(KernelForms forms, String name) {
        KernelCode kernel = new KernelCode(forms, Boundaries.branching());
        Scratch scratch = new Scratch(kernel.parameters());
        Pinning pinning = new Pinning(scratch);
        List<LoopEntry> entries = new ArrayList<>();
        List<CpuModule.Entry> descriptions = new ArrayList<>();
        boolean pauses = false;
        for (Scheduled scheduled : schedules(kernel, scratch)) {
            List<Stmt> statements = pinning.rewrite(UnusedValues.remove(scheduled.statements()));
            Map<Argument, Ambient> arguments = kernel.parameters().usedBy(statements);
            List<Ambient> parameters = new ArrayList<>(arguments.values());
            if (Ambient.usedBy(new Body(statements, List.of())).contains(Pinning.HOST)) {
                parameters.add(Pinning.HOST);
                pauses = true;
            }
            entries.add(new LoopEntry(
                    name + "_" + scheduled.schedule().name().toLowerCase(Locale.ROOT), 1, 1, parameters, statements));
            descriptions.add(new CpuModule.Entry(
                    scheduled.schedule(), scheduled.lanes(), scheduled.rows(), List.copyOf(arguments.keySet())));
        }
        entries.forEach(LoopChecker::check);
        int cost = bodies(forms).stream()
                .mapToInt(body -> Pinning.cost(body.statements()))
                .max()
                .orElseThrow();
        return new CpuProgram(
                List.copyOf(entries), List.copyOf(descriptions), cost, scratch.longs(), pauses, kernel.slowPaths());
    }

    private static List<Scheduled> schedules(KernelCode kernel, Scratch scratch) {
        Gathering gathering = kernel.forms().general().gathering();
        Optional<OperatorCode> operator = gathering instanceof Gathering.Combining combining
                ? Optional.of(new OperatorCode(kernel, combining.operator()))
                : Optional.empty();
        ElementLoops elements = new ElementLoops(kernel, operator);
        List<Scheduled> all = new ArrayList<>(List.of(elements.general()));
        if (!kernel.forms().taps().isEmpty()) {
            all.add(elements.strided());
        }
        VectorRows.build(kernel, scratch).ifPresent(all::add);
        boolean anyOrder = kernel.forms().general().combinesInAnyOrder();
        operator.ifPresent(code -> {
            all.add(FoldLoops.combine(code));
            if (!(gathering instanceof Gathering.Histogram)) {
                all.add(FoldLoops.across(code, scratch));
                if (code.lanes() > 1) {
                    all.add(anyOrder ? FoldLoops.alongInAnyOrder(code) : RunFold.build(code, scratch));
                }
            }
            if (gathering instanceof Gathering.Scan) {
                all.add(ScanLoops.build(code, scratch, anyOrder));
            }
        });
        return all;
    }

    private static List<Body> bodies(KernelForms forms) {
        List<Body> bodies = new ArrayList<>(List.of(forms.general().body(), forms.interior()));
        if (forms.general().gathering() instanceof Gathering.Combining combining) {
            bodies.add(combining.operator().body());
        }
        return bodies;
    }
}
