package dev.heddle.processor.gpu;

import dev.heddle.processor.gpu.steps.Stepping;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.SlowPaths;
import dev.heddle.processor.passes.analysis.Lines;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import java.util.List;
import java.util.function.Predicate;

/** Finds the lines that keep a kernel from a GPU's faster schedules. */
public final class Obstacles {
    private Obstacles() {}

    public static SlowPaths toAnyCall(KernelForms forms, GpuModule module) {
        SlowPaths paths = new SlowPaths();
        addLocalArrays(forms.general().body(), paths);
        if (forms.general().gathering() instanceof Gathering.Combining combining) {
            addLocalArrays(combining.operator().body(), paths);
        }
        module.declined().stream()
                .filter(declined -> declined.schedule() == Schedule.STAGED)
                .forEach(declined -> paths.ofKernel(declined.reason()));
        if (module.entries().stream().noneMatch(entry -> entry.schedule() == Schedule.TILED)) {
            module.declined().stream()
                    .filter(declined -> declined.schedule() == Schedule.DIRECT)
                    .forEach(declined -> addSingleCells(forms, declined.reason(), paths));
        }
        return paths;
    }

    public static SlowPaths toSteps(KernelForms forms, Stepping stepping) {
        SlowPaths paths = new SlowPaths();
        String effect = "Each step is a launch of its own, since ";
        if (forms.general().gathering() instanceof Gathering.Sweep) {
            return paths;
        }
        Lines lines = Lines.in(forms.guarded().statements());
        for (Stmt.Read read : gathers(forms, stepping.states()::contains)) {
            paths.at(
                    lines,
                    read,
                    effect + "this read of the state " + read.array().name()
                            + " is not at constant offsets from the indices.");
        }
        int rank = forms.general().indices().size();
        forms.taps().stream()
                .filter(tap -> stepping.states().contains(tap.array()) && !Offsets.followsIndices(tap, rank))
                .forEach(tap -> paths.ofKernel(effect + "the state "
                        + tap.array().name() + " is not always subscripted with the indices in their order."));
        return paths;
    }

    private static void addLocalArrays(Body body, SlowPaths paths) {
        Lines lines = Lines.in(body.statements());
        for (Stmt.Declare declare : Walk.all(Stmt.Declare.class, body.statements())) {
            paths.at(
                    lines,
                    declare,
                    "The local array " + declare.array().name() + " may live in memory, since not all its subscripts"
                            + " are constants. With short loops of constant length it would be in registers.");
        }
    }

    private static void addSingleCells(KernelForms forms, String reason, SlowPaths paths) {
        String effect = "Threads load and store single cells, not vectors. ";
        List<Stmt.Read> gathers = gathers(forms, Array.Parameter.class::isInstance);
        if (gathers.isEmpty() || !forms.taps().isEmpty()) {
            paths.ofKernel(effect + reason);
            return;
        }
        Lines lines = Lines.in(forms.guarded().statements());
        for (Stmt.Read read : gathers) {
            paths.at(
                    lines,
                    read,
                    effect + "They would need a read at constant offsets from the indices, and this one of "
                            + read.array().name() + " is not.");
        }
    }

    private static List<Stmt.Read> gathers(KernelForms forms, Predicate<Array> ofArray) {
        return Walk.all(Stmt.Read.class, forms.guarded().statements()).stream()
                .filter(read -> ofArray.test(read.array()))
                .toList();
    }
}
