package dev.heddle.runtime.gpu.order;

import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.gpu.graph.HoldingQueue;
import dev.heddle.runtime.gpu.graph.ReplayTally;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the calls on one queue, so that another thread can wait for one of them and not for those after it.
 *
 * <p>An event after every call would slow down the many programs that have one thread. So there is one only where the work
 * since the last would take a millisecond, which is then the most that a wait is too long by. None splits a graph.
 */
public final class Timeline {
    private static final double UNMARKED_SECONDS = 1e-3;

    /** An event that follows the calls up to a number. */
    private record Mark(long through, CommandQueue.Event event) {}

    private final HoldingQueue queue;
    private final Deque<Mark> marks = new ArrayDeque<>();
    private final Deque<CommandQueue.Event> spare = new ArrayDeque<>();
    private QueuedCall current = new QueuedCall(this, 0);
    private double unmarkedSeconds;
    private volatile long ended;
    private volatile long done;

    public Timeline(CommandQueue queue, ReplayTally tally) {
        this.queue = new HoldingQueue(queue, tally);
    }

    public HoldingQueue queue() {
        return queue;
    }

    /**
     * Begins a call that may keep the device busy for so long.
     *
     * @param mayHold whether its launches may wait to be part of a graph
     */
    public void begin(double seconds, boolean mayHold) {
        unmarkedSeconds = isIdle() ? seconds : unmarkedSeconds + seconds;
        if (unmarkedSeconds > UNMARKED_SECONDS && !isIdle()) {
            if (!mayHold) {
                queue.issue();
            }
            long issued = lastIssued();
            markAfter(issued);
            unmarkedSeconds = issued == ended ? seconds : unmarkedSeconds;
        }
        current = new QueuedCall(this, ended + 1);
        queue.begin(current.number(), mayHold);
    }

    /** The last call that has ended and of which the driver has all. */
    public long lastIssued() {
        long last = ended;
        return Math.min(last, queue.firstHeldCall() - 1);
    }

    /** The call that began last. */
    public QueuedCall current() {
        return current;
    }

    /** All the work of the current call is queued. */
    public void end() {
        ended = current.number();
    }

    public boolean isIdle() {
        return isDone(ended);
    }

    boolean isDone(long call) {
        return call <= done;
    }

    /** Waits, on any thread, for a call that has ended. */
    public void await(long call) {
        if (call > lastIssued()) {
            queue.issue();
        }
        Mark mark = markAfter(call);
        if (mark != null) {
            mark.event().await();
            noteDone(mark.through());
        }
    }

    /** Hears that the device has finished the calls up to this one. */
    public synchronized void noteDone(long call) {
        done = Math.max(done, call);
        while (!marks.isEmpty() && isDone(marks.getFirst().through())) {
            spare.push(marks.removeFirst().event());
        }
    }

    /** The first mark after an issued call, which is a new one if need be; or null if the call is done. */
    private synchronized @Nullable Mark markAfter(long call) {
        if (isDone(call)) {
            return null;
        }

        for (Mark mark : marks) {
            if (mark.through() >= call) {
                return mark;
            }
        }
        Mark mark = new Mark(lastIssued(), spare.isEmpty() ? queue.newEventAhead() : spare.pop());
        mark.event().record();
        marks.addLast(mark);
        return mark;
    }
}
