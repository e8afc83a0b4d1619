package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A scatter. Each process stores into a copy of the outputs, and the owner of a cell takes it from one that changed it.
 * A store that changes nothing goes unseen, which is as if another had collided with it.
 */
public final class Scattering {
    private final Node node;
    private final Traversal traversal;
    private final List<View> kept = new ArrayList<>();
    private final List<ElementType> types;
    private final int length;

    /** Refuses outputs that are too large. */
    public Scattering(Node node, Traversal traversal) {
        this.node = node;
        this.traversal = traversal;
        traversal.launch().outputs().stream().filter(Objects::nonNull).forEach(kept::add);
        types = kept.stream().map(View::type).toList();
        length = length(traversal.launch());
        Reads.requireSmall(
                traversal.launch(),
                node.settings(),
                "the output of length " + length,
                Values.bytes(types, length),
                "any element may be stored anywhere in it");
        Partials.requireSendable(traversal.launch(), length);
    }

    /** Of a histogram's or scatter's outputs, or 0 if all are discarded. */
    static int length(Launch launch) {
        return launch.outputs().stream()
                .filter(Objects::nonNull)
                .mapToInt(output -> output.extent(0))
                .findFirst()
                .orElse(0);
    }

    public void run() {
        try (Scratch scratch = new Scratch(node)) {
            List<View> copies = kept.stream()
                    .map(output -> SplitStorage.of(output).replicas().copyOf(output, node))
                    .toList();
            List<@Nullable View> outputs = new ArrayList<>(traversal.launch().outputs());
            outputs.replaceAll(output -> output == null ? null : copies.get(kept.indexOf(output)));
            Runnable store = () -> traversal.run(scratch, part -> node.local().run(part.launch(outputs)));
            if (kept.isEmpty()) {
                store.run();
                return;
            }
            Partials partials = new Partials(node, new ArrayList<>(kept), Boxes.all(length));
            Rows own = partials.cells(node.rank());
            Values original = own.isEmpty()
                    ? new Values(types, 0)
                    : Values.download(
                            node.local(),
                            copies.stream().map(copy -> own.sliceOf(copy, 0)).toList());
            store.run();
            List<List<Values>> versions = Partials.exchange(
                    node,
                    types,
                    List.of(Values.download(node.local(), copies)),
                    process -> 1,
                    (sender, receiver) -> partials.cells(receiver));
            partials.store(scratch, () -> {
                Values merged = original.slice(new Rows(0, own.count()));
                versions.forEach(version -> merged.takeChanges(original, version.get(0)));
                return merged;
            });
        }
    }
}
