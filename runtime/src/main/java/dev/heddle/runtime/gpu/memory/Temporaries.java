package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.Padding;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.ArrayList;
import java.util.List;

/** Memory for the span of one call. It can be given back as soon as the work that uses it is queued. */
public final class Temporaries implements AutoCloseable {
    private final DeviceMemory memory;
    private final Timeline timeline;
    private final List<GpuStorage> held = new ArrayList<>();

    public Temporaries(DeviceMemory memory, Timeline timeline) {
        this.timeline = timeline;
        this.memory = memory;
    }

    public GpuStorage storage(ElementType type, long size) {
        return hold(memory.allocate(type, size, Padding.NONE, timeline));
    }

    /** A placed grid with the type and shape of a view. */
    public View like(View view) {
        int[] shape = view.shape();
        return GpuStorage.placed(View.dense(hold(memory.allocateGrid(view.type(), shape, timeline)), shape));
    }

    /** The same without padding. */
    View packedLike(View view) {
        return View.dense(storage(view.type(), view.size()), view.shape());
    }

    /** Gives back all that it holds, and can be used again. */
    @Override
    public void close() {
        for (int i = 0; i < held.size(); i++) {
            memory.release(held.get(i).buffer(), List.of(timeline.current()));
        }
        held.clear();
    }

    private GpuStorage hold(GpuStorage storage) {
        held.add(storage);
        return storage;
    }
}
