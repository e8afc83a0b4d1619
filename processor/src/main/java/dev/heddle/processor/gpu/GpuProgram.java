package dev.heddle.processor.gpu;

import dev.heddle.processor.gpu.fold.FilterSchedule;
import dev.heddle.processor.gpu.fold.HistogramSchedule;
import dev.heddle.processor.gpu.fold.MergeSchedule;
import dev.heddle.processor.gpu.fold.PartitionSchedule;
import dev.heddle.processor.gpu.fold.ReduceSchedule;
import dev.heddle.processor.gpu.fold.ScanSchedule;
import dev.heddle.processor.gpu.fold.ScatterSchedule;
import dev.heddle.processor.gpu.reuse.TiledSchedule;
import dev.heddle.processor.gpu.stencil.GeneralStencil;
import dev.heddle.processor.gpu.stencil.PatchStencil;
import dev.heddle.processor.gpu.stencil.ShortRowStencil;
import dev.heddle.processor.gpu.stencil.StreamStencil;
import dev.heddle.processor.gpu.steps.BrickStencil;
import dev.heddle.processor.gpu.steps.ResidentStencil;
import dev.heddle.processor.gpu.steps.StepBody;
import dev.heddle.processor.gpu.steps.Stepping;
import dev.heddle.processor.gpu.steps.TemporalStencil;
import dev.heddle.processor.gpu.sweep.GeneralSweep;
import dev.heddle.processor.gpu.sweep.StagedSweep;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.thread.WithoutWarps;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopChecker;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.UnusedValues;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Declined;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Need;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A kernel as loop IR.
 *
 * @param name a C identifier, with which the name of every entry starts
 * @param descriptions what the host knows of each entry
 * @param passedOn per result, the array whose own cell it always is, or else -1
 * @param declined for each schedule of the kernel's kind that has no entry, the reason
 */
public record GpuProgram(
        String name,
        boolean fastMath,
        List<Variants> entries,
        List<Entry> descriptions,
        List<Need> needs,
        List<Integer> passedOn,
        List<Declined> declined) {
    /** An entry, and what a target without warps runs in its place if that differs. */
    public record Variants(LoopEntry usual, Optional<LoopEntry> withoutWarps) {}

    public static GpuProgram of(KernelForms forms, Stepping stepping, String name) {
        KernelCode kernel = new KernelCode(forms, Boundaries.branchless());
        boolean fastMath = forms.general().fastMath();
        Map<LoopFunction, Survey> functions = new HashMap<>();
        Set<Need> needs = EnumSet.noneOf(Need.class);
        List<Variants> entries = new ArrayList<>();
        List<Entry> descriptions = new ArrayList<>();
        List<Declined> declined = new ArrayList<>();
        for (Map.Entry<Schedule, Offer> offer : offers(kernel, stepping).entrySet()) {
            if (!(offer.getValue() instanceof Scheduled scheduled)) {
                declined.add(new Declined(offer.getKey(), ((Offer.Declined) offer.getValue()).reason()));
                continue;
            }
            List<Stmt> statements = UnusedValues.remove(scheduled.statements());
            Survey survey = new Survey(new Body(statements, List.of()), fastMath, functions);
            Map<Argument, Ambient> parameters = kernel.parameters().among(survey.ambients());
            String function = name + "_" + scheduled.schedule().name().toLowerCase(Locale.ROOT);
            Entry entry = new Entry(
                    function,
                    scheduled.schedule(),
                    withPacking(
                            withLocalBytes(scheduled.sizes(), survey.localBytes()), List.copyOf(parameters.values())),
                    scheduled.slot(),
                    scheduled.fusion(),
                    List.copyOf(parameters.keySet()));
            descriptions.add(entry);
            LoopEntry usual = new LoopEntry(
                    function,
                    entry.size(Size.THREADS),
                    entry.sizes().getOrDefault(Size.RESIDENT_BLOCKS, 0),
                    List.copyOf(parameters.values()),
                    statements);
            Optional<LoopEntry> withoutWarps = survey.shuffles() || survey.asksToWait()
                    ? Optional.of(WithoutWarps.lower(usual, survey.asksToWait()))
                    : Optional.empty();
            entries.add(new Variants(usual, withoutWarps));
            // Only a device without warps may lack something.
            needs.addAll(withoutWarps
                    .map(lowered -> new Survey(new Body(lowered.statements(), List.of()), fastMath, functions))
                    .orElse(survey)
                    .needs());
            if (usual.parameters().stream().anyMatch(parameter -> parameter.type() == Type.DOUBLE)) {
                needs.add(Need.DOUBLE);
            }
        }
        LoopChecker.check(entries.stream().map(Variants::usual).toList());
        return new GpuProgram(
                name,
                fastMath,
                List.copyOf(entries),
                List.copyOf(descriptions),
                List.copyOf(needs),
                passedOn(forms),
                List.copyOf(declined));
    }

    /** The last of an entry's parameters, if it has too many for OpenCL and those are all numbers. */
    public static List<Ambient> packed(List<Ambient> parameters) {
        List<Ambient> last =
                parameters.subList(Math.min(GpuModule.DIRECT_ARGUMENTS, parameters.size()), parameters.size());
        return last.size() > 1 && last.stream().noneMatch(Memory.class::isInstance) ? last : List.of();
    }

    private static Map<Size, Integer> withPacking(Map<Size, Integer> sizes, List<Ambient> parameters) {
        Map<Size, Integer> all = new EnumMap<>(sizes);
        if (!packed(parameters).isEmpty()) {
            all.put(Size.PACKS_ARGUMENTS, 1);
        }
        return all;
    }

    private static Map<Size, Integer> withLocalBytes(Map<Size, Integer> sizes, long bytes) {
        Map<Size, Integer> all = new EnumMap<>(sizes);
        if (bytes > 0) {
            all.put(Size.LOCAL_BYTES, (int) Math.min(bytes, Integer.MAX_VALUE));
        }
        return all;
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

    private static Map<Schedule, Offer> offers(KernelCode kernel, Stepping stepping) {
        Gathering gathering = kernel.forms().general().gathering();
        if (gathering instanceof Gathering.Reduce reduce) {
            return new EnumMap<>(Map.of(
                    Schedule.REDUCE,
                    ReduceSchedule.build(kernel, reduce),
                    Schedule.TILED,
                    TiledSchedule.ofReduction(kernel, reduce)));
        } else if (gathering instanceof Gathering.Scan scan) {
            return Map.of(Schedule.SCAN, ScanSchedule.build(kernel, scan));
        } else if (gathering instanceof Gathering.Sweep sweep) {
            return new EnumMap<>(Map.of(
                    Schedule.GENERAL,
                    GeneralSweep.build(kernel, sweep),
                    Schedule.STAGED,
                    StagedSweep.build(kernel, sweep)));
        } else if (gathering instanceof Gathering.Histogram histogram) {
            return Map.of(Schedule.HISTOGRAM, HistogramSchedule.build(kernel, histogram.operator()));
        } else if (gathering instanceof Gathering.Merge merge && !merge.stores()) {
            return kernel.forms().general().combinesInAnyOrder()
                    ? Map.of(Schedule.HISTOGRAM, HistogramSchedule.build(kernel, merge.operator()))
                    : new EnumMap<>(Map.of(
                            Schedule.PARTITION,
                            PartitionSchedule.build(kernel),
                            Schedule.MERGE,
                            MergeSchedule.build(kernel, merge),
                            Schedule.SERIAL,
                            MergeSchedule.serial(kernel, merge)));
        } else if (gathering instanceof Gathering.Filter) {
            return new EnumMap<>(Map.of(
                    Schedule.MARK, FilterSchedule.mark(kernel), Schedule.COMPACT, FilterSchedule.compact(kernel)));
        } else if (gathering instanceof Gathering.Scatter || gathering instanceof Gathering.Merge) {
            return Map.of(Schedule.SCATTER, ScatterSchedule.build(kernel));
        }
        Optional<StepBody> step = StepBody.of(kernel, stepping);
        String noSteps =
                stepping.states().isEmpty() ? "It serves Steps, and no array is a @State." : StepBody.IRREGULAR;
        Map<Schedule, Offer> offers = new EnumMap<>(Schedule.class);
        offers.put(Schedule.GENERAL, GeneralStencil.build(kernel));
        offers.put(Schedule.STRIDED, PatchStencil.strided(kernel));
        offers.put(Schedule.DIRECT, PatchStencil.direct(kernel));
        offers.put(Schedule.SHUFFLE, PatchStencil.shuffle(kernel));
        offers.put(Schedule.STREAM, StreamStencil.stream(kernel));
        offers.put(Schedule.VECTOR_SCATTER, StreamStencil.scatter(kernel));
        offers.put(Schedule.SHORT_ROWS, ShortRowStencil.build(kernel));
        offers.put(Schedule.TILED, TiledSchedule.ofStencil(kernel));
        offers.put(Schedule.BRICKS, Offer.orDeclined(step.map(body -> BrickStencil.build(kernel, body)), noSteps));
        offers.put(Schedule.TEMPORAL, Offer.orDeclined(step.map(body -> TemporalStencil.build(kernel, body)), noSteps));
        offers.put(Schedule.RESIDENT, Offer.orDeclined(step.map(body -> ResidentStencil.build(kernel, body)), noSteps));
        return offers;
    }
}
