package dev.heddle.processor.gpu;

import dev.heddle.processor.ir.Ambient;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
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
 * @param passedOn per result, the array whose own cell it always is, or else -1
 */
public record GpuProgram(
        String name,
        boolean fastMath,
        List<ThreadEntry> entries,
        List<Entry> descriptions,
        List<Need> needs,
        List<Integer> passedOn) {
    public static GpuProgram of(KernelForms forms, Stepping stepping, String name) {
        KernelCode kernel = new KernelCode(forms);
        List<ThreadEntry> entries = new ArrayList<>();
        List<Entry> descriptions = new ArrayList<>();
        for (Scheduled scheduled : schedules(kernel, stepping)) {
            List<Stmt> statements = UnusedValues.remove(scheduled.statements());
            Map<GpuArgument, Ambient> parameters = kernel.parameters().usedBy(statements);
            String function = name + "_" + scheduled.schedule().name().toLowerCase(Locale.ROOT);
            Entry entry = new Entry(
                    function,
                    scheduled.schedule(),
                    scheduled.sizes(),
                    scheduled.slot(),
                    scheduled.fusion(),
                    List.copyOf(parameters.keySet()));
            descriptions.add(entry);
            entries.add(new ThreadEntry(
                    function,
                    entry.size(Size.THREADS),
                    entry.size(Size.RESIDENT_BLOCKS),
                    List.copyOf(parameters.values()),
                    statements));
        }
        boolean fastMath = forms.general().fastMath();
        return new GpuProgram(
                name,
                fastMath,
                List.copyOf(entries),
                List.copyOf(descriptions),
                Needs.of(entries, fastMath),
                passedOn(forms));
    }

    private static List<Integer> passedOn(KernelForms forms) {
        int rank = forms.general().indices().size();
        return forms.guarded().results().stream()
                .map(result -> result instanceof Tap tap
                                && tap.array().rank() == rank
                                && tap.equals(Offsets.tap(tap.array(), Offsets.none(rank)))
                        ? tap.array().position()
                        : -1)
                .toList();
    }

    private static List<Scheduled> schedules(KernelCode kernel, Stepping stepping) {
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
        Optional<StepBody> step = StepBody.of(kernel, stepping);
        return Stream.of(
                        Optional.of(GeneralStencil.build(kernel)),
                        PatchStencil.strided(kernel),
                        PatchStencil.direct(kernel),
                        PatchStencil.shuffle(kernel),
                        StreamStencil.stream(kernel),
                        StreamStencil.scatter(kernel),
                        step.flatMap(body -> BrickStencil.build(kernel, body)),
                        step.flatMap(body -> TemporalStencil.build(kernel, body)),
                        step.flatMap(body -> ResidentStencil.build(kernel, body)))
                .flatMap(Optional::stream)
                .toList();
    }
}
