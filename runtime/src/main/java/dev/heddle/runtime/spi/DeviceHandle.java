package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The part of a device that launchers use. */
public abstract class DeviceHandle {
    final DeviceOwner owner;

    protected DeviceHandle(Backend backend) {
        owner = new DeviceOwner(backend);
    }

    /** Gives cells the public type of a grid. */
    protected abstract GridHandle wrap(Cells cells);

    protected final String deviceName() {
        return owner.name();
    }

    protected final int processNumber() {
        return owner.backend().process();
    }

    protected final int processCount() {
        return owner.backend().processes();
    }

    protected final Cells allocate(ArrayType type, int[] shape, boolean zeroed) {
        List<Component> components = new ArrayList<>();
        try {
            for (ElementType element : type.elements()) {
                components.add(allocate(element, shape, zeroed));
            }
            return new Cells(type, components.toArray(Component[]::new));
        } catch (OutOfMemoryError e) {
            components.forEach(Component::close);
            throw Heap.exhausted("a grid of " + type + " " + Arrays.toString(shape), e);
        } catch (RuntimeException e) {
            components.forEach(Component::close);
            throw e;
        }
    }

    private Component allocate(ElementType type, int[] shape, boolean zeroed) {
        Claim claim = owner.enter(0);
        try {
            return Component.owning(this, owner.allocate(type, shape, zeroed));
        } finally {
            owner.exit(claim);
        }
    }

    protected final void awaitQueuedWork() {
        Claim claim = owner.enter(0);
        try {
            owner.backend().synchronize();
        } finally {
            owner.exit(claim);
        }
    }

    /** Gives what ends it. */
    protected final Runnable beginBatch() {
        owner.beginBatch();
        return owner::endBatch;
    }

    protected final void closeBackend() {
        owner.close();
    }
}
