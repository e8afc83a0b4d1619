package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Decides which grids are cut {@linkplain SplitStorage in layers}, and cuts a grid anew when a call needs that. */
final class Layers {
    private final Node node;

    /** Makes a call of all processes, with a fingerprint. */
    private final BiConsumer<Long, Runnable> call;

    Layers(Node node, BiConsumer<Long, Runnable> call) {
        this.node = node;
        this.call = call;
    }

    /** Readies a view's grid for it. */
    void admit(View view) {
        SplitStorage storage = SplitStorage.of(view);
        if (storage.isLayered() && !storage.mayLayer(view)) {
            cut(storage, 0);
        }
    }

    /** The same for the components of a grid of records, so that one process holds all of a cell. */
    void admitAlike(List<View> components) {
        components.forEach(this::admit);
        List<SplitStorage> all = components.stream().map(SplitStorage::of).toList();
        if (!all.stream().allMatch(SplitStorage::isLayered)) {
            all.stream().filter(SplitStorage::isLayered).forEach(storage -> cut(storage, 0));
        }
    }

    /** A new grid that is to be a copy of one in layers is cut like that. */
    void admitCopy(View source, View target) {
        SplitStorage storage = SplitStorage.of(target);
        if (storage.start != SplitStorage.Start.WRITTEN
                && SplitStorage.of(source).isLayered()
                && Arrays.equals(storage.shape(), SplitStorage.of(source).shape())
                && storage.mayLayer(target)) {
            layer(storage);
        }
        admit(source);
        admit(target);
    }

    void admit(Launch launch) {
        List<View> slices = new ArrayList<>();
        List<View> views = new ArrayList<>(launch.arrays());
        launch.outputs().stream().filter(Objects::nonNull).forEach(views::add);
        if (launch.descriptor().slicing().isPresent()) {
            IntStream.range(0, views.size())
                    .filter(position -> position >= launch.arrays().size()
                            || launch.descriptor()
                                    .slice(position)
                                    .filter(slice -> !slice.isRest())
                                    .isPresent())
                    .forEach(position -> slices.add(views.get(position)));
        }
        for (View slice : slices) {
            SplitStorage storage = SplitStorage.of(slice);
            if (storage.isInOneLayer(slice)
                    && views.stream().allMatch(view -> view.storage() != storage || storage.mayLayer(view))) {
                layer(storage);
            }
        }
        views.forEach(this::admit);
    }

    private void layer(SplitStorage storage) {
        if (!storage.isLayered() && node.processes() > 1 && storage.size() > 0) {
            cut(storage, 1);
        }
    }

    /** The grid stays as it was unless all processes succeed. */
    private void cut(SplitStorage storage, int axis) {
        int[] shape = storage.shape();
        List<SplitStorage> made = new ArrayList<>();
        try {
            call.accept(storage.number(), () -> {
                made.add(new SplitStorage(
                        node,
                        0,
                        storage.type(),
                        shape,
                        axis,
                        share -> node.local()
                                .allocate(storage.type(), share, storage.start == SplitStorage.Start.ZEROS)));
                if (storage.start == SplitStorage.Start.WRITTEN) {
                    Exchange.copying(node, List.of(View.dense(storage, shape)), List.of(View.dense(made.get(0), shape)))
                            .run();
                }
            });
            storage.trade(made.get(0));
        } finally {
            made.forEach(spare -> spare.free(node.local()));
        }
    }
}
