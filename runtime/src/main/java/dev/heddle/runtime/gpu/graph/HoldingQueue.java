package dev.heddle.runtime.gpu.graph;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import dev.heddle.runtime.driver.Pinned;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the launches of a batch back until it is clear which of them repeat. Any other command, and any wait, first issues
 * them to the driver, on whichever thread it comes. Those that the driver fails to take stay held.
 */
public final class HoldingQueue implements CommandQueue {
    /** The most that one graph launches. */
    public static final int MOST_NODES = Repeats.MOST_NODES;

    /** Enough to see the longest sequence twice. */
    private static final int MOST_HELD = 2 * MOST_NODES;

    private static final long NO_CALL = Long.MAX_VALUE;

    private final CommandQueue driver;
    private final @Nullable Replayer replayer;
    private final ReplayTally tally;
    private final List<KernelLaunch> held = new ArrayList<>();

    /** The number of the call that each belongs to. */
    private final List<Long> calls = new ArrayList<>();

    /** A function's first launch is not held: that is the one which may lack memory for its threads' stacks. */
    private final Set<EntryPoint> launched = Collections.newSetFromMap(new IdentityHashMap<>());

    private volatile long firstHeldCall = NO_CALL;
    private long holdingCall = NO_CALL;

    public HoldingQueue(CommandQueue driver, ReplayTally tally) {
        this.driver = driver;
        this.replayer = driver instanceof GraphQueue graphs ? new Replayer(graphs, tally) : null;
        this.tally = tally;
    }

    /** Says whether the launches of the call that begins may be held. */
    public void begin(long call, boolean mayHold) {
        holdingCall = mayHold && replayer != null ? call : NO_CALL;
    }

    /** The driver has all the work that was queued by the calls before this one. */
    public long firstHeldCall() {
        return firstHeldCall;
    }

    /** Gives the driver all that is held. */
    public void issue() {
        if (firstHeldCall != NO_CALL) {
            synchronized (this) {
                while (!held.isEmpty()) {
                    issueFirst(false);
                }
            }
        }
    }

    /** An event that follows only what has been issued. */
    public Event newEventAhead() {
        return driver.newEvent();
    }

    /** A download that follows only what has been issued. */
    public synchronized void downloadAhead(Buffer source, Pinned target, int bytes) {
        driver.download(source, 0, target, bytes);
    }

    @Override
    public void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
        if (holdingCall != NO_CALL && launched.contains(point)) {
            hold(new KernelLaunch(point, blocks, threads, arguments.copy()));
            return;
        }
        issue();
        driver.launch(point, blocks, threads, arguments);
        if (holdingCall != NO_CALL) {
            launched.add(point);
        }
    }

    @Override
    public void fill(Buffer target, long offset, long bytes, int width, long bits) {
        issue();
        driver.fill(target, offset, bytes, width, bits);
    }

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        issue();
        driver.copy(source, sourceOffset, target, targetOffset, bytes);
    }

    @Override
    public void copyRows(Rows source, Rows target, long rowBytes, long rows) {
        issue();
        driver.copyRows(source, target, rowBytes, rows);
    }

    @Override
    public Pinned pin(int bytes) {
        return driver.pin(bytes);
    }

    @Override
    public void upload(Pinned source, Buffer target, long offset, int bytes) {
        issue();
        driver.upload(source, target, offset, bytes);
    }

    @Override
    public void download(Buffer source, long offset, Pinned target, int bytes) {
        issue();
        driver.download(source, offset, target, bytes);
    }

    @Override
    public Event newEvent() {
        Event event = driver.newEvent();
        return new Event() {
            @Override
            public void record() {
                issue();
                event.record();
            }

            @Override
            public void await() {
                event.await();
            }
        };
    }

    @Override
    public void synchronize() {
        issue();
        driver.synchronize();
    }

    /** Makes room first, so that a launch which throws has not been taken. */
    private synchronized void hold(KernelLaunch launch) {
        if (held.size() == MOST_HELD) {
            issueFirst(true);
        }
        held.add(launch);
        calls.add(holdingCall);
        firstHeldCall = calls.get(0);
    }

    private void issueFirst(boolean goesOn) {
        Replayer.Stretch stretch = Objects.requireNonNull(replayer).next(held, goesOn);
        int issued = 0;
        try {
            if (stretch.graph() != null) {
                stretch.graph().launch();
                issued = stretch.launches();
                tally.replayed(issued);
            }
            for (; issued < stretch.launches(); issued++) {
                KernelLaunch launch = held.get(issued);
                driver.launch(launch.point(), launch.blocks(), launch.threads(), launch.arguments());
            }
        } finally {
            held.subList(0, issued).clear();
            calls.subList(0, issued).clear();
            firstHeldCall = calls.isEmpty() ? NO_CALL : calls.get(0);
        }
    }
}
