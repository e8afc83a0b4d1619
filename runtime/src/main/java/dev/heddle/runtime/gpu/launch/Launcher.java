package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queues passes on one queue, through one argument list that every launch reuses. */
public final class Launcher {
    private final DeviceProperties.Limits limits;
    private final Timeline timeline;
    private final CommandQueue queue;
    private final DeviceMemory memory;
    private final Kernels kernels;
    private final Status status;
    private final PlanCache plans = new PlanCache();
    private final Watchdog watchdog = new Watchdog();
    private final Arguments arguments = new Arguments();
    private @Nullable Buffer locks;

    public Launcher(DeviceProperties device, Timeline timeline, DeviceMemory memory, Kernels kernels, Status status) {
        this.limits = device.limits();
        this.timeline = timeline;
        this.queue = timeline.queue();
        this.memory = memory;
        this.kernels = kernels;
        this.status = status;
    }

    /** Comes before the passes of each call. */
    public void begin(LoadedKernel kernel, Launch call) {
        if (kernel.isWatched()) {
            watchdog.begin(call);
        }
    }

    public PlanCache plans() {
        return plans;
    }

    /** Runs the plan that is known for such a launch, or a new one. */
    public void run(LoadedKernel kernel, PlanCache.Planner<Plan> planner, Launch launch) {
        run(kernel, plans.get(planner, kernel, launch, 0), launch);
    }

    /** Runs each pass on the launch that it was made for. */
    public void run(LoadedKernel kernel, Plan plan) {
        run(kernel, plan, null);
    }

    /** Runs them on another, if one is given, which is laid out like theirs. */
    public void run(LoadedKernel kernel, Plan plan, @Nullable Launch launch) {
        Plan.Partials partials = plan.partials();
        if (partials.bytes() == 0 || partials.prepared() != null) {
            runPasses(kernel, plan, launch, partials.prepared());
            return;
        }
        Buffer buffer = memory.allocate(partials.bytes(), timeline);
        try {
            if (partials.zeroed()) {
                queue.fill(buffer, 0, partials.bytes(), Integer.BYTES, 0);
            }
            runPasses(kernel, plan, launch, buffer);
        } finally {
            memory.release(buffer, List.of(timeline.current()));
        }
    }

    public void run(LoadedKernel kernel, Pass pass) {
        run(kernel, pass, pass.launch(), null);
    }

    private void runPasses(LoadedKernel kernel, Plan plan, @Nullable Launch launch, @Nullable Buffer partials) {
        for (int i = 0; i < plan.passes().size(); i++) {
            Pass pass = plan.passes()
                    .get(i)
                    .set(Kind.PARTIALS_CAPACITY, plan.partials().cells());
            run(kernel, pass, launch != null ? launch : pass.launch(), partials);
        }
    }

    /** Makes no garbage, not even an iterator. */
    private void run(LoadedKernel kernel, Pass pass, Launch launch, @Nullable Buffer partials) {
        pass.set(Kind.FIRST_SITE, status.firstSite());
        if (!kernel.mayOutlastWatchdog(launch, pass.steps())) {
            launchBlocks(pass, launch, partials, 0, pass.blocks());
            return;
        }
        double seconds = kernel.seconds(launch, pass.steps());
        for (long first = 0, end; first < pass.tiles(); first = end) {
            end = Math.min(pass.tiles(), first + watchdog.tiles(kernel, pass, seconds));
            boolean isTimed = Double.isInfinite(seconds) && end < pass.tiles();
            if (isTimed) {
                queue.synchronize();
            }
            long start = System.nanoTime();
            // Blocks that take several tiles stop at the count.
            launchBlocks(pass.set(Kind.TILE_COUNT, end), launch, partials, first, Math.min(end, first + pass.blocks()));
            if (isTimed) {
                queue.synchronize();
                watchdog.took(kernel, pass, end - first, System.nanoTime() - start + 1);
            }
        }
    }

    private void launchBlocks(Pass pass, Launch launch, @Nullable Buffer partials, long from, long to) {
        List<Argument> taken = pass.callable().entry().arguments();
        long most = Math.min(
                limits.blocks().x(),
                limits.threadsPerAxis() / pass.callable().threads().x());
        for (long first = from; first < to; first += most) {
            pass.set(Kind.FIRST_BLOCK, first);
            arguments.clear();
            for (int i = 0; i < taken.size(); i++) {
                add(taken.get(i), pass, launch, partials);
            }
            launch(pass, (int) Math.min(most, to - first));
        }
    }

    private void launch(Pass pass, int blocks) {
        while (true) {
            try {
                queue.launch(
                        pass.callable().point(),
                        pass.grid(blocks),
                        pass.callable().threads(),
                        arguments);
                return;
            } catch (DriverException e) {
                kernels.makeRoom(pass.launch().kernel(), e);
            }
        }
    }

    private void add(Argument argument, Pass pass, Launch launch, @Nullable Buffer partials) {
        int of = argument.of();
        switch (argument.kind()) {
            case ARRAY ->
                arguments.addBuffer(GpuStorage.of(launch.arrays().get(of)).buffer());
            case ARRAY_OFFSET -> arguments.addLong(launch.arrays().get(of).offset());
            case ARRAY_STRIDE -> arguments.addLong(launch.arrays().get(of).stride(argument.axis()));
            case ARRAY_EXTENT -> arguments.addInt(launch.arrays().get(of).extent(argument.axis()));
            case SCALAR, WIDE_SCALAR ->
                arguments.add(launch.scalars()[of], argument.kind().bytes());
            case FIRST_ROW -> arguments.addInt(launch.windows().firstOutputRow());
            case OUTPUT, OUTPUT_OFFSET, OUTPUT_STRIDE, OUTPUT_EXTENT, OUTPUT_KEPT ->
                addOutput(argument, launch.outputs().get(of));
            case FAILURE -> arguments.addBuffer(status.failureWord());
            case FAILURE_COPY -> arguments.addBuffer(status.failureCopy());
            case PARTIALS -> arguments.addBuffer(partials);
            case LOCKS -> arguments.addBuffer(locks());
            default -> arguments.add(pass.get(argument), argument.kind().bytes());
        }
    }

    private void addOutput(Argument argument, @Nullable View output) {
        switch (argument.kind()) {
            case OUTPUT ->
                arguments.addBuffer(
                        output == null ? null : GpuStorage.of(output).buffer());
            case OUTPUT_OFFSET -> arguments.addLong(output == null ? 0 : output.offset());
            case OUTPUT_STRIDE -> arguments.addLong(output == null ? 0 : output.stride(argument.axis()));
            case OUTPUT_EXTENT -> arguments.addInt(output == null ? 0 : output.extent(argument.axis()));
            default -> arguments.addInt(output == null ? 0 : 1);
        }
    }

    private Buffer locks() {
        if (locks == null) {
            Buffer buffer = memory.allocate((long) Argument.LOCK_COUNT * Integer.BYTES, timeline);
            queue.fill(buffer, 0, buffer.bytes(), Integer.BYTES, 0);
            locks = buffer;
        }
        return locks;
    }
}
