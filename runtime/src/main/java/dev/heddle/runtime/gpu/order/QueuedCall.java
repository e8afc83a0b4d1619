package dev.heddle.runtime.gpu.order;

/** One call of a back end, by its place among those of a queue. */
public record QueuedCall(Timeline timeline, long number) {
    /** False may be out of date: only a wait finds out. */
    public boolean isDone() {
        return timeline.isDone(number);
    }

    /** Whether work that is queued there from now on comes after this. */
    public boolean precedes(Timeline queue) {
        return timeline.equals(queue) || isDone();
    }
}
