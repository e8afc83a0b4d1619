package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Result;
import dev.heddle.runtime.gpu.graph.ReplayTally;
import dev.heddle.runtime.gpu.launch.Kernels;
import dev.heddle.runtime.gpu.launch.Launcher;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.PlanCache;
import dev.heddle.runtime.gpu.launch.Status;
import dev.heddle.runtime.gpu.memory.BoxCopier;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.Transfers;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import dev.heddle.runtime.gpu.order.Timeline;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A queue with all that one thread needs to fill it. A thread enters it, makes one call, and closes it.
 */
public final class GpuStream implements AutoCloseable {

    /** Of a copy from the host, the slowest kind. */
    private static final double BYTES_PER_SECOND = 1e10;

    private final Timeline timeline;
    private final DeviceMemory memory;
    private final ViewCopies copies;
    private final Transfers transfers;
    private final Temporaries temporaries;
    private final Status status;
    private final Launcher launcher;
    private final UntoldFailures untold;
    private final FailureLog log;
    private final Checkpoint checkpoint;
    private final GridAccess access;

    /** Held during a call, and by a thread that is taking the stream over. */
    private final ReentrantLock inUse = new ReentrantLock();

    private volatile Thread owner = Thread.currentThread();
    private boolean inBatch;

    /** Whether the current call may become part of a graph. */
    private boolean mayRepeat;

    /** It starts out entered. */
    GpuStream(
            Context context,
            DeviceMemory memory,
            Kernels kernels,
            UntoldFailures untold,
            ReplayTally tally,
            Function<Timeline, GpuStream> streams) {
        this.timeline = new Timeline(context.openQueue(), tally);
        this.memory = memory;
        this.copies = new ViewCopies(timeline, memory);
        this.transfers = new Transfers(timeline, memory, copies);
        this.temporaries = new Temporaries(memory, timeline);
        this.status = new Status(timeline, memory);
        this.launcher = new Launcher(context.properties(), timeline, memory, kernels, status);
        this.untold = untold;
        this.log = new FailureLog(untold);
        this.checkpoint = new Checkpoint(timeline, status, log);
        this.access = new GridAccess(
                timeline, copies, temporaries, write -> follow(streams.apply(write.timeline()), write.number()));
        inUse.lock();
    }

    /** Queues the work of a kernel call, whose views are {@linkplain GpuStorage#placed placed}. */
    public interface Work {
        void queue(Launcher launcher, Launch placed, Temporaries temporaries, ViewCopies copies);
    }

    public GpuStorage allocate(ElementType type, int[] shape, boolean zeroed) {
        begin(0);
        GpuStorage storage = memory.allocateGrid(type, shape, timeline);
        storage.uses().write(timeline.current());
        try {
            if (zeroed) {
                timeline.queue().fill(storage.buffer(), 0, storage.buffer().bytes(), Integer.BYTES, 0);
            }
            return storage;
        } catch (RuntimeException e) {
            memory.release(storage.buffer(), storage.uses().all());
            throw e;
        }
    }

    public void fill(View target, long bits) {
        supply(target);
        begin(seconds(target));
        View placed = access.write(target);
        logged(new Effect.FromHost(target), () -> copies.fill(placed, bits));
    }

    public void upload(HostCells source, View target) {
        supply(target);
        begin(seconds(target));
        View placed = access.write(target);
        logged(new Effect.FromHost(target), () -> transfers.upload(source, placed));
    }

    public void copy(View source, View target) {
        copy(source, target, null);
    }

    /** With a kernel, if there is one and it suits the views. */
    public void copy(View source, View target, @Nullable BoxCopier copier) {
        supply(source);
        supply(target);
        begin(seconds(target));
        View read = access.admit(source);
        View placed = access.write(target);
        View from = GpuStorage.placed(read);
        logged(
                new Effect.Copy(target),
                copier != null && BoxCopier.suits(from, placed)
                        ? () -> copier.copy(timeline.queue(), from, placed)
                        : () -> copies.copy(from, placed));
    }

    public void download(View source, HostCells target) {
        if (log.isInDoubt(timeline.current().number())) {
            settle();
        }
        untold.throwOwn();
        supply(source);
        begin(seconds(source));
        transfers.download(GpuStorage.placed(access.admit(source)), target);
        noteSettled();
    }

    /**
     * Runs a kernel.
     *
     * @param steps 0 unless the call is {@code Steps}
     */
    public void run(LoadedKernel kernel, Launch call, int steps, Work work) {
        Launch placed = begin(kernel, call, steps);
        boolean overwrites = steps == 0 && call.descriptor().kind() != KernelDescriptor.Kind.SCATTER;
        logged(new Effect.Run(call, overwrites), () -> work.queue(launcher, placed, temporaries, copies));
    }

    /** A view for the work of the current call to read. */
    public View read(View view) {
        return GpuStorage.placed(access.admit(view));
    }

    public long[] reduce(LoadedKernel kernel, Launch call, PlanCache.Planner<Plan> planner) {
        Launch placed = begin(kernel, call, 0);
        List<Result> results = call.descriptor().results();
        Plan plan = launcher.plans().get(planner, kernel, placed, 0);
        log.add(timeline.current().number(), new Effect.Run(call, false), status, mayRepeat);
        launcher.run(kernel, plan, placed.with(placed.arrays(), placed.scalars(), status.resultCells(results, plan)));
        ByteBuffer bytes = status.awaitResults(results.size(), plan);
        log.conclude(timeline.current().number(), bytes);
        noteSettled();
        untold.throwOwn();
        return Status.results(bytes, results);
    }

    public void synchronize() {
        settle();
        untold.throwOwn();
    }

    /** Waits for the queue, and finds any failure without throwing it. */
    void settle() {
        long last = timeline.current().number();
        if (log.isInDoubt(last)) {
            log.conclude(last, status.fetchReport(status));
        } else {
            timeline.queue().synchronize();
        }
        noteSettled();
    }

    @Override
    public void close() {
        try {
            temporaries.close();
        } finally {
            timeline.end();
            inUse.unlock();
        }
    }

    public Timeline timeline() {
        return timeline;
    }

    /** Says whether the call that has entered comes from a batch. */
    void setInBatch(boolean inBatch) {
        this.inBatch = inBatch;
    }

    boolean enterIfOwn() {
        if (!owner.equals(Thread.currentThread())) {
            return false;
        }
        inUse.lock();
        return leaveUnless(owner.equals(Thread.currentThread()));
    }

    /** Enters another thread's stream for good, if that is not in a call and has no work left, or may be waited for. */
    boolean takeOver(boolean mayWait) {
        if (!inUse.tryLock()) {
            return false;
        }
        try {
            if (mayWait) {
                settle();
            }
            if (timeline.isIdle() && !log.isInDoubt(timeline.current().number())) {
                owner = Thread.currentThread();
            }
        } finally {
            leaveUnless(owner.equals(Thread.currentThread()));
        }
        return owner.equals(Thread.currentThread());
    }

    private boolean leaveUnless(boolean stays) {
        if (!stays) {
            inUse.unlock();
        }
        return stays;
    }

    /** Gives a deferred grid its memory, in a call of its own that other threads can wait for. */
    private void supply(@Nullable View view) {
        if (view != null && view.storage().isDeferred()) {
            GpuStorage.of(view).supply(grid -> {
                GpuStorage made = allocate(grid.type(), grid.shape(), grid.zeroed());
                timeline.end();
                return made;
            });
        }
    }

    private void begin(double seconds) {
        begin(seconds, inBatch);
    }

    private void begin(double seconds, boolean mayRepeat) {
        this.mayRepeat = mayRepeat;
        checkpoint.advanceIfDue();
        timeline.begin(seconds, mayRepeat);
    }

    private Launch begin(LoadedKernel kernel, Launch call, int steps) {
        for (int i = 0; i < call.arrays().size(); i++) {
            supply(call.arrays().get(i));
        }
        for (int i = 0; i < call.outputs().size(); i++) {
            supply(call.outputs().get(i));
        }
        double seconds = kernel.seconds(call, Math.max(1, steps));
        begin(seconds, inBatch && kernel.suitsGraph(seconds));
        launcher.begin(kernel, call);
        return access.launch(call);
    }

    private void logged(Effect effect, Runnable queueing) {
        log.add(timeline.current().number(), effect, status, mayRepeat);
        queueing.run();
        log.apply(effect);
    }

    private void noteSettled() {
        checkpoint.noteSettled();
        timeline.noteDone(timeline.current().number());
    }

    /** Waits for a call of another stream, and finds out whether it, or one before it, has failed. */
    private void follow(GpuStream other, long call) {
        other.timeline.await(call);
        if (!other.log.isInDoubt(call)) {
            return;
        }
        ByteBuffer report = status.fetchReport(other.status);
        // A later call with the same site numbers may still be writing the report.
        long suspect = Math.min(other.log.lastSuspect(call, report), other.timeline.lastIssued());
        if (suspect > call) {
            other.timeline.await(suspect);
            report = status.fetchReport(other.status);
        }
        other.log.conclude(call, report);
    }

    private static double seconds(View moved) {
        return (double) moved.size() * moved.type().bytes() / BYTES_PER_SECOND;
    }
}
