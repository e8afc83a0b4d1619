package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Spoilage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.host.NestedArray;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The cells of a grid or view on a device, and whether they are still open. */
public final class Cells {
    private final DeviceHandle device;
    private final View view;

    /** The cells that own the storage, which a view keeps reachable. */
    private final Cells root;

    // A grid and its views share these.
    final Usage usage;
    final Spoilage spoilage;
    private final Lineage lineage;

    /** Its place in the lineage, which guards it. */
    Lineage.@Nullable Bracket bracket;

    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean orphaned;

    private Cells(DeviceHandle device, View view, @Nullable Cells parent) {
        this.device = device;
        this.view = view;
        root = parent == null ? this : parent.root;
        usage = parent == null ? new Usage() : parent.usage;
        spoilage = parent == null ? new Spoilage() : parent.spoilage;
        lineage = parent == null ? new Lineage() : parent.lineage;
    }

    /** Takes over new storage. The caller has entered the device. */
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
        Cells child = new Cells(device, part, this);
        if (root != this) {
            lineage.add(this, child);
        }
        return child;
    }

    /** Says where the kernels that take these cells as their first array touch their fields. */
    void noteSites(Sites sites) {
        Claim claim = device.owner.enter(1, this);
        try {
            device.owner.backend().noteSites(openView().storage(), sites);
        } finally {
            device.owner.exit(claim);
        }
    }

    public void fill(long bits) {
        overwrite(backend -> backend.fill(view, bits), this);
    }

    public void upload(HostCells source) {
        overwrite(backend -> backend.upload(source, view), this);
    }

    public void download(HostCells target) {
        DeviceOwner owner = device.owner;
        Claim claim = owner.enter(0, this);
        try {
            requireReadable();
            if (view.isEmpty()) {
                owner.backend().synchronize();
            } else {
                owner.backend().download(view, target);
            }
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted("a copy of " + this, e);
        } finally {
            owner.exit(claim);
        }
    }

    /** An array on the host with their type and shape. */
    public NestedArray newArray() {
        Claim claim = device.owner.enter(0);
        try {
            openView();
            return device.owner.backend().onHost(() -> NestedArray.newLike(view));
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted("a copy of " + this, e);
        } finally {
            device.owner.exit(claim);
        }
    }

    /** Copies cells of the same type and shape from any device. */
    public void copyFrom(Cells source) {
        if (source.device == device) {
            overwrite(backend -> device.owner.dispatcher().copy(source.view, view), this, source);
        } else {
            NestedArray relay = (device.owner.backend().processes() > 1 ? this : source).newArray();
            source.download(relay);
            upload(relay);
        }
    }

    public void close() {
        if (closed.getAndSet(true)) {
            return;
        } else if (root == this) {
            device.owner.free(this);
        } else {
            lineage.closeViewsOf(this);
        }
    }

    @Override
    public String toString() {
        return "Grid<" + ArrayType.of(view) + "> " + Arrays.toString(view.shape()) + " on " + device.owner.name();
    }

    boolean isUsableOn(DeviceHandle user) {
        return device == user && isOpen();
    }

    /** Why they cannot be an argument of a call on a device. */
    RuntimeException refusal(DeviceHandle user, String argument) {
        return device == user
                ? new IllegalStateException(argument + " " + whyClosed())
                : new IllegalArgumentException(argument + " is a grid of another device, " + device.owner.name()
                        + "; bring it over with device.copyOf(grid)");
    }

    private String whyClosed() {
        return closed.get() ? "is closed" : "is a view of a closed grid";
    }

    boolean isOpen() {
        return !closed.get() && !orphaned && !root.closed.get();
    }

    /** Closes a view along with one that it was made from. */
    void orphan() {
        orphaned = true;
    }

    private void requireReadable() {
        openView();
        spoilage.requireSound(view);
    }

    /** Takes these cells, and after them any that the action reads. */
    private void overwrite(Consumer<Backend> action, Cells... grids) {
        DeviceOwner owner = device.owner;
        Claim claim = owner.enter(1, grids);
        try {
            openView();
            for (int read = 1; read < grids.length; read++) {
                grids[read].requireReadable();
            }
            if (!view.isEmpty()) {
                action.accept(owner.backend());
                spoilage.overwrite(view);
            }
        } catch (DeviceMemoryException | OutOfMemoryError e) {
            RuntimeException failure = Heap.explained("a write to " + this, e);
            spoilage.addThrown(
                    view, Arrays.stream(grids).skip(1).map(Cells::view).toList(), failure);
            throw failure;
        } finally {
            owner.exit(claim);
        }
    }
}
