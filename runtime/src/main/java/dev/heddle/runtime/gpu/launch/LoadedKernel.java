package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.gpu.graph.HoldingQueue;
import dev.heddle.runtime.tuning.Steering;
import dev.heddle.runtime.tuning.Tunable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A kernel's module on one device. */
public final class LoadedKernel {
    /**
     * An entry that the device can launch.
     *
     * @param residentBlocks how many of its blocks the whole device runs at once
     */
    public record Callable(Entry entry, EntryPoint point, Dim3 threads, int residentBlocks) {}

    private static final System.Logger LOG = System.getLogger(LoadedKernel.class.getName());

    private final Map<Schedule, Callable> entries = new EnumMap<>(Schedule.class);
    private final Footprint footprint;
    private final Steering steering;
    private final boolean onGpu;
    private final boolean blocksMayWait;
    private final boolean needsSingleBlock;
    private final int multiprocessors;
    private final Profile profile;
    private final boolean watched;
    private final double elementSeconds;

    /**
     * Loads the module.
     *
     * @throws IllegalStateException if the device cannot run the kernel, or not with Java's results
     */
    LoadedKernel(String device, Context context, CompiledKernel kernel, Steering steering) {
        this.steering = steering;
        KernelDescriptor descriptor = kernel.descriptor();
        DeviceProperties properties = context.properties();
        onGpu = properties.gpu();
        blocksMayWait = properties.warpWidth() > 0;
        multiprocessors = properties.multiprocessors();
        profile = Profile.of(properties);
        watched = properties.watchdog();
        elementSeconds = Estimates.elementSeconds(descriptor, multiprocessors, profile);
        Demands.check(device, properties, descriptor);
        Program program = context.load(kernel);
        for (Entry entry : descriptor.gpu().entries()) {
            EntryPoint point = program.entryPoint(entry.function());
            int threads = entry.size(Size.THREADS);
            if (Demands.isOptional(entry)
                    && (!Demands.argumentsFit(entry, properties) || threads > point.maxThreadsPerBlock())) {
                continue;
            } else if (threads > point.maxThreadsPerBlock()) {
                throw Demands.refusal(
                        device,
                        descriptor,
                        "it needs blocks of " + threads + " threads, and the device allows "
                                + point.maxThreadsPerBlock());
            }
            int resident = Math.max(1, point.residentBlocks(threads) * properties.multiprocessors());
            entries.put(entry.schedule(), new Callable(entry, point, Dim3.of(threads), resident));
        }
        if (onGpu) {
            passOverSpills(descriptor);
        }
        needsSingleBlock = descriptor.gpu().entries().stream().anyMatch(entry -> entry.takes(Argument.Kind.LOCKS))
                && !program.fencesDevice();
        footprint = new Footprint(descriptor);
    }

    private void passOverSpills(KernelDescriptor descriptor) {
        List<Callable> loaded = List.copyOf(entries.values());
        EntryPoint fallback = loaded.stream()
                .filter(callable -> !Demands.isOptional(callable.entry()))
                .findFirst()
                .orElseThrow()
                .point();
        for (Callable callable : loaded) {
            if (Demands.spills(callable.entry(), callable.point(), fallback)) {
                entries.remove(callable.entry().schedule());
                LOG.log(
                        System.Logger.Level.DEBUG,
                        () -> descriptor.name() + " passes over "
                                + callable.entry().function() + " since its registers spill");
            }
        }
    }

    /** An entry that only some kernels of this kind have. */
    @Nullable
    public Callable find(Schedule schedule) {
        return entries.get(schedule);
    }

    public Callable get(Schedule schedule) {
        return Objects.requireNonNull(entries.get(schedule));
    }

    /** The device's. */
    public Steering steering() {
        return steering;
    }

    /** A processor that stands in for a GPU runs a block's threads in loops, which every barrier or shuffle cuts. */
    public boolean threadsShareCheaply() {
        return onGpu;
    }

    /** OpenCL does not promise that a block which another waits for ever runs. */
    public boolean blocksMayWait() {
        return blocksMayWait;
    }

    /** Whether it takes locks that would not hold between blocks. */
    public boolean needsSingleBlock() {
        return needsSingleBlock;
    }

    /** A generous estimate, which is infinite where the descriptor allows none. */
    public double seconds(Launch launch, int steps) {
        return elementSeconds * (double) launch.space().size() * steps;
    }

    boolean isWatched() {
        return watched;
    }

    /** Whether so many steps in one pass must be cut into launches. */
    public boolean mayOutlastWatchdog(Launch launch, int steps) {
        return watched && seconds(launch, steps) > Watchdog.LAUNCH_SECONDS;
    }

    /** A watchdog may time a graph as one launch, so under one only calls that are known to be brief join a graph. */
    public boolean suitsGraph(double seconds) {
        return !watched || seconds * HoldingQueue.MOST_NODES <= Watchdog.LAUNCH_SECONDS;
    }

    public Estimates estimates(Launch launch) {
        return new Estimates(multiprocessors, profile, Tunable.elementType(launch));
    }

    public int multiprocessors() {
        return multiprocessors;
    }

    public Footprint footprint() {
        return footprint;
    }
}
