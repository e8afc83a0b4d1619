package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.host.NestedArray;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The cells of a grid or view on a device, and whether they are still open. */
public final class Cells {
    private final DeviceHandle device;
    private final View view;

    /** Null for the cells that own the storage. A view keeps its parent, and so the storage, reachable. */
    private final @Nullable Cells parent;

    private final AtomicBoolean closed = new AtomicBoolean();

    private Cells(DeviceHandle device, View view, @Nullable Cells parent) {
        this.device = device;
        this.view = view;
        this.parent = parent;
    }

    /** Takes over new storage. The caller holds the device's lock. */
    static Cells owning(DeviceHandle device, View view) {
        Cells cells = new Cells(device, view, null);
        device.owner.watch(cells);
        return cells;
    }

    DeviceHandle device() {
        return device;
    }

    /** The layout, whether or not the cells are open. */
    public View view() {
        return view;
    }

    /** The layout of cells that must be open. */
    public View openView() {
        device.owner.requireOpen();
        if (!isOpen()) {
            throw new IllegalStateException(this + " " + whyClosed());
        }
        return view;
    }

    /** Some of these cells, in another layout. */
    public Cells part(View part) {
        return new Cells(device, part, this);
    }

    public void fill(long bits) {
        ifAny(backend -> backend.fill(view, bits));
    }

    public void upload(HostCells source) {
        ifAny(backend -> backend.upload(source, view));
    }

    public void download(HostCells target) {
        locked(backend -> {
            if (view.isEmpty()) {
                backend.synchronize();
            } else {
                backend.download(view, target);
            }
        });
    }

    /** Copies cells of the same type and shape from any device. */
    public void copyFrom(Cells source) {
        if (source.device == device) {
            try {
                locked(backend -> device.owner.dispatcher().copy(source.openView(), view));
            } finally {
                Reference.reachabilityFence(source);
            }
        } else {
            NestedArray relay = NestedArray.newLike(source.view);
            source.download(relay);
            upload(relay);
        }
    }

    public void close() {
        if (!closed.getAndSet(true) && parent == null) {
            device.owner.free(view.storage());
        }
    }

    @Override
    public String toString() {
        return "Grid<" + ArrayType.of(view) + "> " + Arrays.toString(view.shape()) + " on " + device.owner.name();
    }

    String whyClosed() {
        return closed.get() ? "is closed" : "is a view of a closed grid";
    }

    boolean isOpen() {
        for (Cells cells = this; cells != null; cells = cells.parent) {
            if (cells.closed.get()) {
                return false;
            }
        }
        return true;
    }

    private void ifAny(Consumer<Backend> action) {
        locked(view.isEmpty() ? backend -> {} : action);
    }

    private void locked(Consumer<Backend> action) {
        DeviceOwner owner = device.owner.enter();
        try {
            openView();
            action.accept(owner.backend());
        } finally {
            Reference.reachabilityFence(this);
            owner.exit();
        }
    }
}
