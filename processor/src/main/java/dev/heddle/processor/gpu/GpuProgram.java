package dev.heddle.processor.gpu;

import dev.heddle.processor.ir.Ambient;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.ThreadEntry;
import dev.heddle.runtime.format.GpuArgument;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Need;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A kernel as thread-level IR.
 *
 * @param name a C identifier, with which the name of every entry starts
 * @param descriptions what the host knows of each entry
 */
public record GpuProgram(
        String name, boolean fastMath, List<ThreadEntry> entries, List<Entry> descriptions, List<Need> needs) {
    public static GpuProgram of(KernelForms forms, String name) {
        KernelCode kernel = new KernelCode(forms);
        List<ThreadEntry> entries = new ArrayList<>();
        List<Entry> descriptions = new ArrayList<>();
        for (Scheduled scheduled : schedules(kernel)) {
            List<Stmt> statements = UnusedValues.remove(scheduled.statements());
            Map<GpuArgument, Ambient> parameters = kernel.parameters().usedBy(statements);
            String function = name + "_" + scheduled.schedule().name().toLowerCase(Locale.ROOT);
            Entry entry = new Entry(
                    function,
                    scheduled.schedule(),
                    scheduled.sizes(),
                    scheduled.slot(),
                    List.copyOf(parameters.keySet()));
            descriptions.add(entry);
            entries.add(
                    new ThreadEntry(function, entry.size(Size.THREADS), List.copyOf(parameters.values()), statements));
        }
        boolean fastMath = forms.general().fastMath();
        return new GpuProgram(
                name, fastMath, List.copyOf(entries), List.copyOf(descriptions), Needs.of(entries, fastMath));
    }

    private static List<Scheduled> schedules(KernelCode kernel) {
        Gathering gathering = kernel.forms().general().gathering();
        if (gathering instanceof Gathering.Reduce reduce) {
            return List.of(ReduceSchedule.build(kernel, reduce));
        } else if (gathering instanceof Gathering.Scan scan) {
            return List.of(ScanSchedule.build(kernel, scan));
        } else if (gathering instanceof Gathering.Histogram histogram) {
            return List.of(HistogramSchedule.build(kernel, histogram));
        } else if (gathering instanceof Gathering.Scatter) {
            return List.of(ScatterSchedule.build(kernel));
        }
        return Stream.of(
                        Optional.of(GeneralStencil.build(kernel)),
                        PatchStencil.strided(kernel),
                        PatchStencil.direct(kernel))
                .flatMap(Optional::stream)
                .toList();
    }
}
