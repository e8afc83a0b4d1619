package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Spoilage;
import dev.heddle.runtime.backend.View;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One primitive of each cell of a grid or view, and whether it is still open. A grid of primitives has just one. */
final class Component {
    private final DeviceHandle device;
    private final View view;

    /** The one that owns the storage, which a view keeps reachable. */
    private final Component root;

    // A grid and its views share these.
    final Usage usage;
    final Spoilage spoilage;
    private final Lineage lineage;

    /** Its place in the lineage, which guards it. */
    Lineage.@Nullable Bracket bracket;

    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean orphaned;

    private Component(DeviceHandle device, View view, @Nullable Component parent) {
        this.device = device;
        this.view = view;
        root = parent == null ? this : parent.root;
        usage = parent == null ? new Usage() : parent.usage;
        spoilage = parent == null ? new Spoilage() : parent.spoilage;
        lineage = parent == null ? new Lineage() : parent.lineage;
    }

    /** Takes over new storage. The caller has entered the device. */
    static Component owning(DeviceHandle device, View view) {
        Component component = new Component(device, view, null);
        device.owner.watch(component);
        return component;
    }

    DeviceHandle device() {
        return device;
    }

    /** The layout, whether or not it is open. */
    View view() {
        return view;
    }

    /** Some of its cells, in another layout. */
    Component part(View part) {
        Component child = new Component(device, part, this);
        if (root != this) {
            lineage.add(this, child);
        }
        return child;
    }

    void close() {
        if (closed.getAndSet(true)) {
            return;
        } else if (root == this) {
            device.owner.free(this);
        } else {
            lineage.closeViewsOf(this);
        }
    }

    boolean isUsableOn(DeviceHandle user) {
        return device == user && isOpen();
    }

    /** Why it cannot be an argument of a call on a device. */
    RuntimeException refusal(DeviceHandle user, String argument) {
        return device == user
                ? new IllegalStateException(argument + (closed.get() ? " is closed" : " is a view of a closed grid"))
                : new IllegalArgumentException(argument + " is a grid of another device, " + device.owner.name()
                        + "; bring it over with device.copyOf(grid)");
    }

    boolean isOpen() {
        return !closed.get() && !orphaned && !root.closed.get();
    }

    /** Closes a view along with one that it was made from. */
    void orphan() {
        orphaned = true;
    }
}
