package dev.heddle.runtime.cpu;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.binary.NativeCode;
import dev.heddle.runtime.cpu.chain.BatchRunner;
import dev.heddle.runtime.cpu.chain.Engine;
import dev.heddle.runtime.cpu.fold.Filters;
import dev.heddle.runtime.cpu.fold.Placements;
import dev.heddle.runtime.cpu.fold.Reduction;
import dev.heddle.runtime.cpu.fold.Scans;
import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Processor;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.CpuKernel;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.StencilPass;
import dev.heddle.runtime.cpu.rows.SweepPass;
import dev.heddle.runtime.cpu.steps.Spares;
import dev.heddle.runtime.cpu.steps.Stepper;
import dev.heddle.runtime.cpu.storage.Copies;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.cpu.timetile.SteeredTiles;
import dev.heddle.runtime.cpu.timetile.TileObstacles;
import dev.heddle.runtime.cpu.wavefront.Wavefront;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.SlowPath;
import dev.heddle.runtime.spi.cpu.KernelFault;
import dev.heddle.runtime.spi.cpu.Strip;
import dev.heddle.runtime.tuning.Causes;
import dev.heddle.runtime.tuning.Chains;
import dev.heddle.runtime.tuning.Steering;
import dev.heddle.runtime.tuning.Tunable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs each call to its end before it returns, so there is never anything to wait for. */
final class CpuBackend implements Tunable, Engine {
    private final CpuSettings settings;
    private final Steering steering = new Steering();
    private final Lanes lanes;
    private final Spares spares;

    private final Map<CompiledKernel, CpuKernel> kernels = new ConcurrentHashMap<>();
    private final Set<HeapStorage> live = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final Map<Storage, Sites> sites = Collections.synchronizedMap(new WeakHashMap<>());

    CpuBackend(CpuSettings settings) {
        this.settings = settings;

        this.spares = new Spares(settings.chunkCells());
        this.lanes = new Lanes(settings, steering, spares);
    }

    @Override
    public String name() {
        if (!settings.optimised()) {
            return "reference (unoptimised, 1 thread)";
        }
        return "cpu (" + settings.threads() + (settings.threads() == 1 ? " thread" : " threads") + ")";
    }

    @Override
    public boolean isConcurrent() {
        return true;
    }

    @Override
    public Storage allocate(ElementType type, int[] shape, boolean zeroed) {
        View spare = zeroed ? null : spares.take(type, shape);
        HeapStorage storage =
                spare != null ? (HeapStorage) spare.storage() : new HeapStorage(type, shape, settings.chunkCells());
        live.add(storage);
        return storage;
    }

    @Override
    public Storage allocateLater(ElementType type, int[] shape, boolean zeroed) {
        HeapStorage storage = HeapStorage.deferred(type, shape, settings.chunkCells(), zeroed);
        live.add(storage);
        return storage;
    }

    @Override
    public void free(Storage storage) {
        live.remove((HeapStorage) storage);
        ((HeapStorage) storage).release();
    }

    @Override
    public void recycle(View temporary) {
        live.remove((HeapStorage) temporary.storage());
        spares.keep(temporary);
    }

    @Override
    public boolean isGarbageCollected() {
        return true;
    }

    @Override
    public void fill(View target, long bits) {
        try (Lanes.Lane lane = lanes.take()) {
            Copies.fill(lane.workers, target, bits);
        }
    }

    @Override
    public void copy(View source, View target) {
        try (Lanes.Lane lane = lanes.take()) {
            Copies.copy(lane.workers, source, target);
        }
    }

    /** Where most of a grid moves, the rest moves the other way, and the two trade their memory. */
    @Override
    public void move(View temporary, View target, Box cells) {
        Heap.requireReserve();
        if (cells.size() > target.size() / 2 && HeapStorage.isAllOf(temporary) && HeapStorage.isAllOf(target)) {
            List<View> kept = target.around(cells);
            List<View> gaps = temporary.around(cells);
            for (int slab = 0; slab < kept.size(); slab++) {
                copy(kept.get(slab), gaps.get(slab));
            }
            ((HeapStorage) target.storage()).swap((HeapStorage) temporary.storage());
        } else {
            Tunable.super.move(temporary, target, cells);
        }
    }

    @Override
    public void upload(HostCells source, View target) {
        try (Lanes.Lane lane = lanes.take()) {
            Copies.upload(lane.workers, source, target);
        }
    }

    @Override
    public void download(View source, HostCells target) {
        try (Lanes.Lane lane = lanes.take()) {
            Copies.download(lane.workers, source, target);
        }
    }

    @Override
    public void run(Launch launch) {
        Job job = job(launch);
        try (Lanes.Lane lane = lanes.take()) {
            Workers workers = lane.workers;
            if (!launch.mayWriteItsArrays()) {
                run(workers, job);
                return;
            }
            Heap.requireReserve();
            long starts = workers.starts();
            try {
                run(workers, job);
            } catch (OutOfMemoryError e) {
                DeviceMemoryException failure =
                        Heap.exhausted(launch.descriptor().name(), e);
                throw workers.starts() == starts ? failure : failure.asPartway();
            }
        } catch (KernelFault fault) {
            throw launch.failure(fault.report());
        }
    }

    @Override
    public void run(Workers workers, Job job) {
        long start = workers.workNanos();
        switch (job.descriptor.kind()) {
            case STENCIL -> {
                if (job.isNative && !job.overwritesGuessedBytes) {
                    Wavefront.run(workers, job);
                } else {
                    StencilPass.run(workers, job);
                }
            }
            case FORWARD_SWEEP, REVERSE_SWEEP -> SweepPass.run(workers, job, List.of());
            case REDUCE -> {
                if (job.foldsInLanes()) {
                    Wavefront.run(workers, job);
                } else {
                    new Reduction(workers, job).run();
                }
            }
            case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> Scans.run(workers, job, null);
            case HISTOGRAM -> Placements.histogram(workers, job);
            case SCATTER -> Placements.scatter(workers, job);
            case FILTER -> throw new IllegalArgumentException("A filter has no outputs");
        }
        Effort.record(job, workers.workNanos() - start);
    }

    @Override
    public void scanFrom(List<View> before, Launch launch) {
        before.forEach(HeapStorage::admit);
        List<HeapView> rows = before.stream().map(HeapView::new).toList();
        Strip totals = new Strip(rows.size());
        for (int result = 0; result < rows.size(); result++) {
            rows.get(result).bind(totals, result, rows.get(result).view().offset());
        }
        try (Lanes.Lane lane = lanes.take()) {
            if (launch.descriptor().kind().isSweep()) {
                SweepPass.run(lane.workers, job(launch), rows);
            } else {
                Scans.run(lane.workers, job(launch), totals);
            }
        } catch (KernelFault fault) {
            throw launch.failure(fault.report());
        }
    }

    @Override
    public void filter(Launch launch, IntFunction<View> result) {
        Job job = job(launch);
        try (Lanes.Lane lane = lanes.take()) {
            long start = lane.workers.workNanos();
            Filters.run(lane.workers, job, result);
            Effort.record(job, lane.workers.workNanos() - start);
        } catch (KernelFault fault) {
            throw launch.failure(fault.report());
        }
    }

    @Override
    public long[] reduce(Launch launch) {
        List<HeapStorage> totals = new ArrayList<>();
        List<@Nullable View> outputs = new ArrayList<>();
        for (KernelDescriptor.Result result : launch.descriptor().results()) {
            HeapStorage total = new HeapStorage(result.type(), new int[] {1}, 1);
            totals.add(total);
            outputs.add(View.dense(total, 1));
        }
        run(launch.with(launch.arrays(), launch.scalars(), outputs));
        long[] bits = new long[totals.size()];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = totals.get(i).firstCell();
        }
        return bits;
    }

    @Override
    public void steps(Launch launch, int steps) {
        try (Lanes.Lane lane = lanes.take()) {
            lane.stepper.run(job(launch), steps);
        } catch (KernelFault fault) {
            throw launch.failure(fault.report());
        }
    }

    @Override
    public boolean gainsFromHolding(Command first) {
        return BatchRunner.mayGainFrom(first, settings);
    }

    /** Where an array lies is known only once a kernel has loaded the bridge. */
    @Override
    public void noteHeld(Command command) {
        if (command instanceof Command.OfKernel kernel) {
            load(kernel.launch().kernel());
            kernel.read().forEach(HeapStorage::realign);
        }
    }

    @Override
    public Optional<Command.Failed> runAll(List<Command> commands, Chains chains) {
        try (Lanes.Lane lane = lanes.take()) {
            return lane.batches(this).run(commands, chains);
        }
    }

    @Override
    public void reserve(List<Launch> launches, boolean forSteps) {
        List<Job> jobs = launches.stream().map(this::job).toList();
        try (Lanes.Lane lane = lanes.take()) {
            jobs.stream().filter(job -> job.isNative).forEach(job -> job.calls(lane.workers.own()));
            if (forSteps) {
                lane.stepper.reserve(jobs);
            }
        }
    }

    @Override
    public void noteSites(Storage table, Sites known) {
        sites.put(table, known);
    }

    @Override
    public @Nullable Sites sites(Storage table) {
        return sites.get(table);
    }

    @Override
    public void synchronize() {}

    @Override
    public void close() {
        live.forEach(HeapStorage::release);
        live.clear();
        kernels.clear();
        spares.release();
        lanes.close();
    }

    @Override
    public Steering steering() {
        return steering;
    }

    @Override
    public String model() {
        return name() + " " + Processor.model();
    }

    @Override
    public String profile(ElementType type) {
        return settings.optimised()
                ? "derived from the threads and " + (Caches.BYTES_PER_THREAD >> 10)
                        + " KiB of cache a thread, with costs measured on Zen 3 and Zen 4"
                : "fixed";
    }

    @Override
    public List<String> schedules(Launch launch, int steps) {
        return steps <= 1 || launch.descriptor().kind().isSweep()
                ? List.of()
                : Stepper.takesWavefronts(job(launch)) ? List.of("direct", "temporal") : SteeredTiles.SCHEDULES;
    }

    @Override
    public boolean warmsUp() {
        return true;
    }

    @Override
    public void prepare(Launch launch) {
        job(launch);
    }

    @Override
    public void await() {}

    @Override
    public String form(CompiledKernel kernel) {
        return settings.optimised() ? load(kernel).code().form() : "";
    }

    @Override
    public String form(Launch launch) {
        return settings.optimised() ? code(job(launch)).form() : "";
    }

    @Override
    public void explain(Launch launch, int steps, String schedule, Causes causes) {
        if (!settings.optimised()) {
            return;
        }
        Job job = job(launch);
        boolean noted = causes.addNoted(job.isNative ? SlowPath.Calls.NATIVE : SlowPath.Calls.JVM);
        if (!noted && code(job) instanceof NativeCode.Absent absent) {
            causes.add(("It runs in its slower JVM form, since " + absent.reason() + ". " + absent.remedy()).strip());
        }
        // Vectors leave no gaps in the channels of pixels.
        boolean inVectors = job.lead != null
                && job.lead.entry().schedule() == CpuModule.Schedule.VECTOR
                && job.descriptor.slicing().isPresent();
        for (int array = 0; !inVectors && array < launch.arrays().size(); array++) {
            KernelDescriptor.Array declared = launch.descriptor().arrays().get(array);
            if (declared.access() != KernelDescriptor.Access.NONE) {
                addGaps(declared.name(), launch.arrays().get(array), causes);
            }
        }
        for (View output : launch.outputs()) {
            if (output != null && !inVectors && !launch.arrays().contains(output)) {
                addGaps("an output", output, causes);
            }
        }
        if (steps > 1
                && schedule.equals("direct")
                && !launch.descriptor().kind().isSweep()) {
            TileObstacles.explain(job, steps, causes);
        }
    }

    private static void addGaps(String name, View view, Causes causes) {
        if (!view.hasDenseRows()) {
            causes.add("Rows are not moved as whole vectors, since those of " + name
                    + " have gaps. Copy the view into a grid of its own if it is used often.");
        }
    }

    private static NativeCode code(Job job) {
        return job.kernel.code() instanceof NativeCode.Loaded && !job.isNative
                ? new NativeCode.Absent(
                        "a grid lies in several arrays", "Keep each grid under 2^31 cells, with its padding.")
                : job.kernel.code();
    }

    private Job job(Launch launch) {
        CpuKernel kernel = load(launch.kernel());
        for (View array : launch.arrays()) {
            HeapStorage.admit(array);
        }
        for (View output : launch.outputs()) {
            if (output != null) {
                HeapStorage.admit(output);
            }
        }
        return new Job(kernel, launch);
    }

    @Override
    public CpuKernel load(CompiledKernel compiled) {
        CpuKernel kernel = kernels.get(compiled);
        if (kernel == null) {
            kernel = new CpuKernel(compiled, settings);
            kernel = Objects.requireNonNullElse(kernels.putIfAbsent(compiled, kernel), kernel);
        }
        return kernel;
    }
}
