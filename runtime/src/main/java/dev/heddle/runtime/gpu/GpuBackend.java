package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.SlowPath;
import dev.heddle.runtime.gpu.fold.PlacementPlan;
import dev.heddle.runtime.gpu.fold.ReducePlan;
import dev.heddle.runtime.gpu.fold.ScanPlan;
import dev.heddle.runtime.gpu.launch.Launcher;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Profile;
import dev.heddle.runtime.gpu.launch.Status;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.Transfers;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import dev.heddle.runtime.gpu.stencil.StencilObstacles;
import dev.heddle.runtime.gpu.stencil.StencilPlan;
import dev.heddle.runtime.gpu.stencil.Steps;
import dev.heddle.runtime.tuning.Causes;
import dev.heddle.runtime.tuning.Steering;
import dev.heddle.runtime.tuning.Tunable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A GPU behind any driver. All work goes to the context's one queue, so nothing waits unless it returns data. */
final class GpuBackend implements Tunable {
    private final String name;
    private final String model;
    private final Profile profile;
    private final Steering steering = new Steering();
    private final Context context;
    private final DeviceMemory memory;
    private final ViewCopies copies;
    private final Transfers transfers;
    private final Status status;
    private final Launcher launcher;

    GpuBackend(String kind, int ordinal, Context context) {
        String product = " (" + context.properties().name() + ")";
        this.name = kind + ":" + ordinal + product;
        this.model = kind + product;
        this.profile = Profile.of(context.properties());
        this.context = context;
        this.memory = new DeviceMemory(name, context);
        this.copies = new ViewCopies(context, memory);
        this.transfers = new Transfers(context, memory, copies);
        this.status = new Status(context, memory);
        this.launcher = new Launcher(name, context, memory, status, steering);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Storage allocate(ElementType type, int[] shape, boolean zeroed) {
        GpuStorage storage = memory.allocateGrid(type, shape);
        try {
            if (zeroed) {
                context.fill(storage.buffer(), 0, storage.buffer().bytes(), Integer.BYTES, 0);
            }
            return storage;
        } catch (RuntimeException e) {
            free(storage);
            throw e;
        }
    }

    @Override
    public void free(Storage storage) {
        memory.release(((GpuStorage) storage).buffer());
    }

    @Override
    public void fill(View target, long bits) {
        copies.fill(placed(target), bits);
    }

    @Override
    public void copy(View source, View target) {
        admit(target);
        copies.copy(placed(source), placed(target));
    }

    @Override
    public void upload(HostCells source, View target) {
        transfers.upload(source, placed(target));
    }

    @Override
    public void download(View source, HostCells target) {
        status.throwFailure();
        transfers.download(placed(source), target);
    }

    @Override
    public void run(Launch call) {
        Launch launch = placed(call);
        LoadedKernel kernel = launcher.load(launch.kernel());
        switch (launch.descriptor().kind()) {
            case STENCIL -> launcher.run(StencilPlan.of(kernel, launch));
            case REDUCE -> launcher.run(ReducePlan.of(kernel, launch));
            case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> launcher.run(ScanPlan.of(kernel, launch, context.properties()));
            case HISTOGRAM, SCATTER -> {
                try (Temporaries temporaries = new Temporaries(memory)) {
                    launcher.run(new PlacementPlan(kernel, temporaries, copies).of(launch, context.properties()));
                }
            }
        }
    }

    @Override
    public void scanFrom(List<View> before, Launch launch) {
        try (Temporaries temporaries = new Temporaries(memory)) {
            launcher.run(ScanPlan.continuing(
                    launcher.load(launch.kernel()),
                    placed(launch),
                    before.stream().map(this::placed).toList(),
                    temporaries,
                    copies));
        }
    }

    @Override
    public long[] reduce(Launch call) {
        Launch launch = placed(call);
        List<ElementType> types = launch.descriptor().results().stream()
                .map(KernelDescriptor.Result::type)
                .toList();
        LoadedKernel kernel = launcher.load(launch.kernel());
        launcher.run(ReducePlan.of(kernel, launch.with(launch.arrays(), launch.scalars(), status.resultCells(types))));
        return status.awaitResults(types);
    }

    @Override
    public void steps(Launch launch, int steps) {
        try (Temporaries temporaries = new Temporaries(memory)) {
            new Steps(launcher, copies, temporaries, placed(launch), steps).run();
        }
    }

    @Override
    public void synchronize() {
        context.synchronize();
        status.throwFailure();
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
                launcher.load(launch.kernel()), launch.descriptor().kind(), steps);
    }

    @Override
    public void explain(Launch launch, int steps, String schedule, Causes causes) {
        causes.addNoted(SlowPath.Calls.GPU);
        if (steps > 1) {
            causes.addNoted(SlowPath.Calls.GPU_STEPS);
        }
        StencilObstacles.explain(launcher.load(launch.kernel()), placed(launch), steps, schedule, causes);
    }

    @Override
    public boolean warmsUp() {
        return false;
    }

    @Override
    public void prepare(Launch launch) {
        launcher.load(launch.kernel());
    }

    @Override
    public void await() {
        context.synchronize();
    }

    @Override
    public void close() {
        try (context) {
            status.throwFailure();
        }
    }

    private Launch placed(Launch launch) {
        launch.arrays().forEach(this::admit);
        launch.outputs().stream().filter(Objects::nonNull).forEach(this::admit);
        List<@Nullable View> outputs = new ArrayList<>();
        launch.outputs().forEach(output -> outputs.add(output == null ? null : GpuStorage.placed(output)));
        List<View> arrays = launch.arrays().stream().map(GpuStorage::placed).toList();
        return launch.with(arrays, launch.scalars(), outputs);
    }

    private View placed(View view) {
        admit(view);
        return GpuStorage.placed(view);
    }

    /** Only a reshaped view can straddle the padding. */
    private void admit(View view) {
        if (!view.isEmpty() && !GpuStorage.of(view).padding().suits(view)) {
            copies.pack(GpuStorage.of(view));
        }
    }
}
