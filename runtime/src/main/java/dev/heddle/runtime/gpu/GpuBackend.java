package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.Addresses;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.SlowPath;
import dev.heddle.runtime.gpu.fold.MergePlan;
import dev.heddle.runtime.gpu.fold.PlacementPlan;
import dev.heddle.runtime.gpu.fold.ReducePlan;
import dev.heddle.runtime.gpu.fold.ScanPlan;
import dev.heddle.runtime.gpu.launch.Kernels;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.PlanCache;
import dev.heddle.runtime.gpu.launch.Profile;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.memory.BoxCopier;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.stencil.StencilObstacles;
import dev.heddle.runtime.gpu.stencil.StencilPlan;
import dev.heddle.runtime.gpu.stencil.Steps;
import dev.heddle.runtime.gpu.stencil.SweepPlan;
import dev.heddle.runtime.gpu.stream.GpuStream;
import dev.heddle.runtime.gpu.stream.Streams;
import dev.heddle.runtime.tuning.Causes;
import dev.heddle.runtime.tuning.Chains;
import dev.heddle.runtime.tuning.Steering;
import dev.heddle.runtime.tuning.Tunable;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** A GPU behind any driver. Each thread's work goes to a queue of its own, so nothing waits unless it returns data. */
final class GpuBackend implements Tunable {
    private static final PlanCache.Planner<Plan> REDUCTIONS = (kernel, launch, steps) -> ReducePlan.of(kernel, launch);
    private static final PlanCache.Planner<Plan> SCANS = (kernel, launch, steps) -> ScanPlan.of(kernel, launch);
    private static final PlanCache.Planner<Plan> MERGES = (kernel, launch, steps) -> MergePlan.of(kernel, launch);

    private final String name;
    private final String model;
    private final Profile profile;
    private final Steering steering = new Steering();
    private final Context context;
    private final DeviceMemory memory;
    private final Kernels kernels;
    private final Streams streams;
    private final boolean replays;

    GpuBackend(String kind, int ordinal, Context context, boolean mayReplay) {
        String product = " (" + context.properties().name() + ")";
        this.name = kind + ":" + ordinal + product;
        this.model = kind + product;
        this.profile = Profile.of(context.properties());
        this.context = context;
        this.memory = new DeviceMemory(name, context);
        this.kernels = new Kernels(name, context, memory, steering);
        this.streams = new Streams(context, memory, kernels);
        this.replays = context.hasGraphs() && mayReplay;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isConcurrent() {
        return true;
    }

    @Override
    public Storage allocate(ElementType type, int[] shape, boolean zeroed) {
        try (GpuStream stream = streams.enter()) {
            return stream.allocate(type, shape, zeroed);
        }
    }

    /** By the time of its first call, the grids that the batch has closed before it have given up their buffers. */
    @Override
    public Storage allocateLater(ElementType type, int[] shape, boolean zeroed) {
        Storage deferred = memory.deferGrid(type, shape, zeroed);
        return deferred != null ? deferred : allocate(type, shape, zeroed);
    }

    @Override
    public void free(Storage storage) {
        GpuStorage own = (GpuStorage) storage;
        if (!own.isDeferred()) {
            memory.release(own.buffer(), own.uses().all());
        }
    }

    @Override
    public Optional<Addresses> addresses() {
        return context.hasAddresses()
                ? Optional.of(new GpuAddresses(
                        context, streams, BoxCopier.compile(context).orElse(null)))
                : Optional.empty();
    }

    @Override
    public void fill(View target, long bits) {
        try (GpuStream stream = streams.enter()) {
            stream.fill(target, bits);
        }
    }

    @Override
    public void copy(View source, View target) {
        try (GpuStream stream = streams.enter()) {
            stream.copy(source, target);
        }
    }

    @Override
    public void upload(HostCells source, View target) {
        try (GpuStream stream = streams.enter()) {
            stream.upload(source, target);
        }
    }

    @Override
    public void download(View source, HostCells target) {
        try (GpuStream stream = streams.enter()) {
            stream.download(source, target);
        }
    }

    @Override
    public void run(Launch call) {
        LoadedKernel kernel = kernels.load(call.kernel());
        try (GpuStream stream = streams.enter()) {
            stream.run(kernel, call, 0, (launcher, launch, temporaries, copies) -> {
                switch (call.descriptor().kind()) {
                    case STENCIL, FORWARD_SWEEP, REVERSE_SWEEP -> launcher.run(kernel, StencilPlan.PLANNER, launch);
                    case REDUCE -> launcher.run(kernel, REDUCTIONS, launch);
                    case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> launcher.run(kernel, SCANS, launch);
                    case HISTOGRAM, SCATTER -> {
                        if (call.descriptor().placing().isListed()) {
                            launcher.run(kernel, MERGES, launch);
                        } else {
                            launcher.run(
                                    kernel,
                                    new PlacementPlan(kernel, temporaries, copies).of(launch, context.properties()));
                        }
                    }
                    case FILTER -> throw new IllegalArgumentException("A filter has no outputs");
                }
            });
        }
    }

    @Override
    public void scanFrom(List<View> before, Launch call) {
        LoadedKernel kernel = kernels.load(call.kernel());
        try (GpuStream stream = streams.enter()) {
            stream.run(kernel, call, 0, (launcher, launch, temporaries, copies) -> {
                List<View> totals = before.stream().map(stream::read).toList();
                launcher.run(
                        kernel,
                        call.descriptor().kind().isSweep()
                                ? SweepPlan.continuing(kernel, launch, totals, temporaries, copies)
                                : ScanPlan.continuing(kernel, launch, totals, temporaries, copies));
            });
        }
    }

    @Override
    public void filter(Launch call, IntFunction<View> result) {
        new Filtering(this, streams, kernels.load(call.kernel()), call).run(result);
    }

    @Override
    public long[] reduce(Launch call) {
        LoadedKernel kernel = kernels.load(call.kernel());
        try (GpuStream stream = streams.enter()) {
            return stream.reduce(kernel, call, REDUCTIONS);
        }
    }

    @Override
    public void steps(Launch call, int steps) {
        LoadedKernel kernel = kernels.load(call.kernel());
        try (GpuStream stream = streams.enter()) {
            stream.run(
                    kernel,
                    call,
                    steps,
                    (launcher, launch, temporaries, copies) ->
                            new Steps(launcher, kernel, copies, temporaries, launch, steps).run());
        }
    }

    @Override
    public Optional<Command.Failed> runAll(List<Command> commands, Chains chains) {
        return replays ? streams.replay(commands, chains) : Tunable.super.runAll(commands, chains);
    }

    @Override
    public void synchronize() {
        try (GpuStream stream = streams.enter()) {
            stream.synchronize();
        }
    }

    @Override
    public Steering steering() {
        return steering;
    }

    @Override
    public String model() {
        return model;
    }

    @Override
    public String profile(ElementType type) {
        return profile.describe(type);
    }

    @Override
    public List<String> schedules(Launch launch, int steps) {
        return Strategy.candidates(
                kernels.load(launch.kernel()), launch.descriptor().kind(), steps);
    }

    @Override
    public void explain(Launch launch, int steps, String schedule, Causes causes) {
        causes.addNoted(SlowPath.Calls.GPU);
        if (steps > 1) {
            causes.addNoted(SlowPath.Calls.GPU_STEPS);
        }
        StencilObstacles.explain(kernels.load(launch.kernel()), launch.on(GpuStorage::placed), steps, schedule, causes);
    }

    @Override
    public boolean warmsUp() {
        return false;
    }

    @Override
    public void prepare(Launch launch) {
        kernels.load(launch.kernel());
    }

    @Override
    public void await() {
        try (GpuStream stream = streams.enter()) {
            stream.timeline().queue().synchronize();
        }
    }

    @Override
    public void close() {
        try (context) {
            streams.finish();
        }
    }
}
