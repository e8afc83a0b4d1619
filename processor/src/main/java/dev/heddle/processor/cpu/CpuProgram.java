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
import dev.heddle.processor.ir.loop.LoopStmt;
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
import java.util.stream.Stream;

/**
 * A kernel as loop IR for the CPU.
 *
 * @param descriptions what the runtime knows of each entry
 */
public record CpuProgram(
        List<LoopEntry> entries, List<CpuModule.Entry> descriptions, int scratch, SlowPaths slowPaths) {
    /** What a schedule makes of a kernel. */
    record Scheduled(CpuModule.Schedule schedule, CpuModule.Gang gang, CpuModule.Cost cost, List<Stmt> statements) {
        /** The runtime does not choose among an operator's entries by their cost. */
        static Scheduled ofOperator(CpuModule.Schedule schedule, int lanes, int rows, List<Stmt> statements) {
            return new Scheduled(
                    schedule, new CpuModule.Gang(-1, lanes, -1, rows), new CpuModule.Cost(0, 0), statements);
        }
    }

    /** What an element does, which holds for the JVM form too. */
    public static CpuModule.Element element(KernelForms forms) {
        List<Body> bodies = bodies(forms);
        return new CpuModule.Element(
                bodies.stream()
                        .mapToInt(body -> Pinning.cost(body.statements()))
                        .max()
                        .orElseThrow(),
                bodies.stream().anyMatch(body -> Walk.any(body.statements(), Stmt.Loop.class::isInstance)),
                VectorRows.mayJoinRows(forms));
    }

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
                                        + " keeps the whole kernel in its JVM form, since only the JVM has its own bits of it. Call PortableMath, or mark the kernel @FastMath.");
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
        KernelCode kernel = forms.general().gathering() instanceof Gathering.Merge
                ? KernelCode.listing(forms, Boundaries.branching())
                : new KernelCode(forms, Boundaries.branching());
        Scratch scratch = new Scratch(kernel.parameters());
        Pinning pinning = new Pinning(scratch);
        List<LoopEntry> entries = new ArrayList<>();
        List<CpuModule.Entry> descriptions = new ArrayList<>();

        for (Scheduled scheduled : schedules(kernel, scratch)) {
            List<Stmt> statements = pinning.rewrite(UnusedValues.remove(scheduled.statements()));
            Map<Argument, Ambient> arguments = kernel.parameters().usedBy(statements);
            List<Ambient> parameters = new ArrayList<>(arguments.values());
            if (LoopStmt.Pause.isReachedBy(statements)) {
                parameters.add(Pinning.HOST);
            }
            entries.add(new LoopEntry(
                    name + "_" + scheduled.schedule().name().toLowerCase(Locale.ROOT), 1, 1, parameters, statements));
            descriptions.add(new CpuModule.Entry(
                    scheduled.schedule(), scheduled.gang(), scheduled.cost(), List.copyOf(arguments.keySet())));
        }
        LoopChecker.check(entries);

        return new CpuProgram(List.copyOf(entries), List.copyOf(descriptions), scratch.longs(), kernel.slowPaths());
    }

    private static List<Scheduled> schedules(KernelCode kernel, Scratch scratch) {
        Gathering gathering = kernel.forms().general().gathering();
        Optional<OperatorCode> operator = gathering instanceof Gathering.Combining combining
                ? Optional.of(new OperatorCode(kernel, combining.operator()))
                : Optional.empty();
        Delivery delivery = new Delivery(kernel.parameters(), gathering, operator);
        if (gathering instanceof Gathering.Sweep sweep) {
            return SweepLoops.schedules(kernel, scratch, delivery, sweep);
        }
        List<Scheduled> all = elementSchedules(kernel, scratch, delivery);
        boolean anyOrder = kernel.forms().general().combinesInAnyOrder();
        operator.ifPresent(code -> {
            if (gathering instanceof Gathering.Merge merge) {
                all.add(MergeLoops.direct(code, merge.coordinates()));
                all.add(MergeLoops.sifting(code, merge.coordinates(), scratch));
                return;
            }
            all.add(FoldLoops.combine(code));
            if (!(gathering instanceof Gathering.Histogram)) {
                all.add(FoldLoops.across(code, scratch));
                if (code.isLight()) {
                    all.add(anyOrder ? FoldLoops.alongInAnyOrder(code) : RunFold.build(code, scratch));
                } else if (code.lanes() > 1) {
                    all.add(PairFold.ofValues(code, scratch));
                    if (gathering instanceof Gathering.Reduce) {
                        PairFold.ofElements(
                                        code,
                                        scratch,
                                        kernel.forms().general().body().results())
                                .ifPresent(all::add);
                    }
                } else {
                    kernel.slowPaths()
                            .at(
                                    Lines.in(code.body().statements()),
                                    "The operator combines one pair of values at a time, since it has too many components or statements for vectors, or mostly reads arrays at computed places.");
                }
            }
            if (gathering instanceof Gathering.Scan) {
                all.add(ScanLoops.build(code, scratch, anyOrder));
            }
        });
        return all;
    }

    private static List<Scheduled> elementSchedules(KernelCode kernel, Scratch scratch, Delivery delivery) {
        KernelForms forms = kernel.forms();
        ElementLoops elements = new ElementLoops(kernel, delivery);
        List<Scheduled> all = new ArrayList<>(List.of(elements.general()));
        Optional<Scheduled> strided = forms.taps().isEmpty() ? Optional.empty() : Optional.of(elements.strided());
        GangSchedules gangs = new GangSchedules(
                kernel, scratch, delivery, strided.orElse(all.get(0)).cost().dense());
        Optional<Scheduled> vector = VectorRows.build(kernel, scratch);
        SlowPaths alongRows = new SlowPaths();
        Optional<Scheduled> masked = vector.isPresent() ? Optional.empty() : gangs.along(alongRows);
        Stream.of(masked.or(() -> strided), vector).flatMap(Optional::stream).forEach(all::add);
        if (vector.isEmpty() || (VectorRows.hasChannels(forms) && !VectorRows.mayJoinRows(forms))) {
            gangs.across().ifPresent(all::add);
        }
        SlowPaths inLanes = new SlowPaths();
        Optional<Scheduled> fold = delivery.gathering() instanceof Gathering.Reduce reduce
                ? gangs.fold(reduce, inLanes)
                : Optional.empty();
        fold.ifPresent(all::add);
        // A kernel is slow only where both of its ways are.
        if (fold.isEmpty() || !inLanes.notes().isEmpty()) {
            kernel.slowPaths().addAll(alongRows);
        }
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
