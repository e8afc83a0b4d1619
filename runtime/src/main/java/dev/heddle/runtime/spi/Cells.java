package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Share;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.host.NestedArray;
import dev.heddle.runtime.host.RecordType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cells of a grid or view on a device: a {@link Component} of one shape for each of their primitives. A call claims
 * all of those at once, so no thread sees half of another's write.
 */
public final class Cells {
    private final DeviceHandle device;
    final ArrayType type;
    final Component[] components;

    Cells(ArrayType type, Component... components) {
        this.device = components[0].device();
        this.type = type;
        this.components = components;
    }

    DeviceHandle device() {
        return device;
    }

    public ArrayType type() {
        return type;
    }

    /** The layout of the first component of cells that must be open. */
    public View openView() {
        device.owner.requireOpen();
        for (Component component : components) {
            if (!component.isOpen()) {
                throw component.refusal(device, toString());
            }
        }
        return components[0].view();
    }

    /** Some of these cells, in another layout. */
    public Cells part(UnaryOperator<View> layout) {
        Component[] parts = new Component[components.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = components[i].part(layout.apply(components[i].view()));
        }
        int rank = parts[0].view().rank();
        return new Cells(rank == type.rank() ? type : new ArrayType(type.cell(), rank), parts);
    }

    /** A view of one member of records. */
    public Cells member(RecordType.Member member) {
        ArrayType held = new ArrayType(member.cell(), type.rank());
        return new Cells(
                held,
                Stream.of(components)
                        .skip(member.offset())
                        .limit(held.elements().size())
                        .map(component -> component.part(component.view()))
                        .toArray(Component[]::new));
    }

    /** Says where the kernels that take these cells as their first array touch their fields. */
    void noteSites(Sites sites) {
        Claim claim = device.owner.enter(components.length, components);
        try {
            device.owner.backend().noteSites(openView().storage(), sites);
        } finally {
            device.owner.exit(claim);
        }
    }

    /** Takes what gives the bits of a value in each type, or refuses it. */
    public void fill(ToLongFunction<ElementType> value) {
        openView();
        long[] bits = type.elements().stream().mapToLong(value).toArray();
        overwrite(each(i -> device.owner.backend().fill(view(i), bits[i])));
    }

    /** Takes a source for each component. */
    public void upload(List<? extends HostCells> sources) {
        overwrite(each(i -> device.owner.backend().upload(sources.get(i), view(i))));
    }

    /** Takes a target for each component. */
    public void download(List<? extends HostCells> targets) {
        DeviceOwner owner = device.owner;
        Claim claim = owner.enter(0, components);
        try {
            requireReadable();
            if (view(0).isEmpty()) {
                owner.backend().synchronize();
                return;
            }
            for (int i = 0; i < components.length; i++) {
                owner.backend().download(view(i), targets.get(i));
            }
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted("a copy of " + this, e);
        } finally {
            owner.exit(claim);
        }
    }

    /** As {@link Backend#onEachProcess}. Work that writes must set every cell, and is left out if there is none. */
    List<String> onEachProcess(String call, boolean writes, Function<Share, String> work) {
        DeviceOwner owner = device.owner;
        if (writes) {
            List<String> answers = new ArrayList<>();
            overwrite(() -> answers.addAll(owner.backend().onEachProcess(call, views(), true, work)));
            return answers;
        }
        Claim claim = owner.enter(0, components);
        try {
            requireReadable();
            return owner.backend().onEachProcess(call, views(), false, work);
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted("a copy of " + this, e);
        } finally {
            owner.exit(claim);
        }
    }

    /** For each component, an array on the host with its type and shape. */
    public List<NestedArray> newArrays() {
        return onHost(() -> Stream.of(components)
                .map(component -> NestedArray.newLike(component.view()))
                .toList());
    }

    /** Takes host memory for a copy of these cells. */
    public <T> T onHost(Supplier<T> allocation) {
        Claim claim = device.owner.enter(0);
        try {
            openView();
            return device.owner.backend().onHost(allocation);
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted("a copy of " + this, e);
        } finally {
            device.owner.exit(claim);
        }
    }

    /** Copies cells of the same type and shape from any device. */
    public void copyFrom(Cells source) {
        if (source.device == device) {
            overwrite(() -> device.owner.dispatcher().copy(source.views(), views()), source);
        } else {
            List<NestedArray> relay = (device.owner.backend().processes() > 1 ? this : source).newArrays();
            source.download(relay);
            upload(relay);
        }
    }

    public void close() {
        for (Component component : components) {
            component.close();
        }
    }

    @Override
    public String toString() {
        return "Grid<" + type + "> " + Arrays.toString(view(0).shape()) + " on " + device.owner.name();
    }

    private View view(int component) {
        return components[component].view();
    }

    private List<View> views() {
        return Stream.of(components).map(Component::view).toList();
    }

    private Runnable each(IntConsumer action) {
        return () -> IntStream.range(0, components.length).forEach(action);
    }

    private void requireReadable() {
        openView();
        for (Component component : components) {
            component.spoilage.requireSound(component.view());
        }
    }

    /** Runs an action that writes all of these cells, and reads those of any source. */
    private void overwrite(Runnable action, Cells... sources) {
        DeviceOwner owner = device.owner;
        int count = components.length;
        Component[] claimed = Arrays.copyOf(components, (1 + sources.length) * count);
        for (int source = 0; source < sources.length; source++) {
            System.arraycopy(sources[source].components, 0, claimed, (1 + source) * count, count);
        }
        Claim claim = owner.enter(count, claimed);
        try {
            openView();
            for (Cells source : sources) {
                source.requireReadable();
            }
            if (!view(0).isEmpty()) {
                action.run();
                for (Component component : components) {
                    component.spoilage.overwrite(component.view());
                }
            }
        } catch (DeviceMemoryException | OutOfMemoryError e) {
            RuntimeException failure = Heap.explained("a write to " + this, e);
            List<View> read =
                    Stream.of(claimed).skip(count).map(Component::view).toList();
            for (Component component : components) {
                component.spoilage.addThrown(component.view(), read, failure);
            }
            throw failure;
        } finally {
            owner.exit(claim);
        }
    }
}
