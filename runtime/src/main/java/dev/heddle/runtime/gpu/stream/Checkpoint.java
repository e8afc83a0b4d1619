package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.gpu.launch.Status;
import dev.heddle.runtime.gpu.order.Timeline;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the log and the events of a thread that never waits. Every so many calls it queues a copy of the failure report, and
 * reads the copy that it queued the time before. So the device always has those calls still to do, or has run out by itself.
 */
final class Checkpoint {
    private static final int CALLS_APART = 1024;

    private final Timeline timeline;
    private final Status status;
    private final FailureLog log;
    private CommandQueue.@Nullable Event passed;
    private @Nullable ByteBuffer report;

    /** The last call before the event. */
    private long through;

    private long due = CALLS_APART;

    Checkpoint(Timeline timeline, Status status, FailureLog log) {
        this.timeline = timeline;
        this.status = status;
        this.log = log;
    }

    /** Comes between calls. */
    void advanceIfDue() {
        if (timeline.current().number() < due) {
            return;
        }
        CommandQueue.Event event = passed != null ? passed : timeline.queue().newEventAhead();
        passed = event;
        if (through > 0) {
            event.await();
            if (report != null) {
                log.conclude(through, report);
            }
            timeline.noteDone(through);
            through = 0;
        }
        long issued = timeline.lastIssued();
        report = log.isInDoubt(issued) ? status.requestReport() : null;
        event.record();
        through = issued;
        due = timeline.current().number() + CALLS_APART;
    }

    /** Hears that the thread has waited for all its calls, and found their failures. */
    void noteSettled() {
        through = 0;
        due = timeline.current().number() + CALLS_APART;
    }
}
