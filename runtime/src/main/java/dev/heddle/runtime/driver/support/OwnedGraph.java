package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The part of a graph that no vendor shapes: its handles are released once, even if it was only half built. */
public abstract class OwnedGraph implements GraphQueue.Graph {
    private final OwningContext context;
    private final Deque<Runnable> releases = new ArrayDeque<>();

    protected OwnedGraph(OwningContext context) {
        this.context = context;
    }

    /** Makes the vendor's graph and its executable form. The first must last too, since updates name its nodes. */
    protected abstract void build(List<KernelLaunch> launches);

    /** Has {@link #destroy} release something, before whatever was acquired earlier. */
    protected final void onDestroy(Runnable release) {
        releases.push(release);
    }

    final void instantiate(List<KernelLaunch> launches) {
        context.enter();
        context.graphs.add(this);
        try {
            build(launches);
        } catch (RuntimeException e) {
            destroy();
            throw e;
        }
    }

    @Override
    public final void destroy() {
        context.enter();
        if (context.graphs.remove(this)) {
            OwningContext.release(List.copyOf(releases));
        }
    }
}
