package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import dev.heddle.runtime.gpu.order.QueuedCall;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Readies the grids of one stream's current call: it waits for other streams' calls on them, and places their views. */
final class GridAccess {
    private final Timeline timeline;
    private final ViewCopies copies;
    private final Temporaries temporaries;
    private final Consumer<QueuedCall> follower;

    /**
     * Takes the stream's parts.
     *
     * @param follower waits for a write on another stream, and has it spoil its cells if it failed
     */
    GridAccess(Timeline timeline, ViewCopies copies, Temporaries temporaries, Consumer<QueuedCall> follower) {
        this.timeline = timeline;
        this.copies = copies;
        this.temporaries = temporaries;
        this.follower = follower;
    }

    /** Placing comes last, since one view may have the padding taken from under another. */
    Launch launch(Launch call) {
        List<View> arrays = new ArrayList<>(call.arrays().size());
        boolean padded = false;
        for (int i = 0; i < call.arrays().size(); i++) {
            padded |= isPadded(call.arrays().get(i));
            arrays.add(admit(call.arrays().get(i)));
        }
        for (int i = 0; i < call.outputs().size(); i++) {
            View output = call.outputs().get(i);
            if (output != null) {
                padded |= isPadded(output);
                admitToWrite(output);
            }
        }
        return padded ? call.with(arrays, call.scalars(), call.outputs()).on(GpuStorage::placed) : call;
    }

    View write(View view) {
        admitToWrite(view);
        return GpuStorage.placed(view);
    }

    /** The view to read in place of one, still to be placed. */
    View admit(View view) {
        GpuStorage storage = GpuStorage.of(view);
        followLastWrite(storage);
        storage.spoilage().requireSound(view);
        storage.uses().read(timeline.current());
        if (isSuited(view)) {
            return view;
        }
        // Only a reshaped view straddles the padding. That goes for good, unless other threads are reading the grid.
        GpuStorage packed = copies.packed(storage, temporaries);
        storage.ifAlone(() -> {
            storage.uses().write(timeline.current());
            storage.swap(packed);
        });
        return isSuited(view) ? view : view.at(packed, view.offset());
    }

    private void admitToWrite(View view) {
        GpuStorage storage = GpuStorage.of(view);
        followLastWrite(storage);
        storage.uses().write(timeline.current());
        if (!isSuited(view)) {
            storage.swap(copies.packed(storage, temporaries));
        }
    }

    private void followLastWrite(GpuStorage storage) {
        QueuedCall write = storage.uses().lastWrite();
        if (write != null && !write.timeline().equals(timeline)) {
            follower.accept(write);
        }
    }

    private static boolean isPadded(View view) {
        return !GpuStorage.of(view).padding().isNone();
    }

    private static boolean isSuited(View view) {
        return !isPadded(view)
                || view.isEmpty()
                || GpuStorage.of(view).padding().suits(view);
    }
}
