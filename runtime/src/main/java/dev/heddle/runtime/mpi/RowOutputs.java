package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outputs of a traversal that keeps its first index. A part writes in place the rows that its process owns. */
final class RowOutputs {
    private final Exchange delivery;

    /** For each of this process's parts, views with the true subscripts of which only that part's rows exist. */
    private final Map<Rows, List<@Nullable View>> targets = new HashMap<>();

    RowOutputs(Node node, Traversal traversal, Scratch scratch) {
        delivery = new Exchange(node);
        Box written = written(traversal.launch());
        for (int process = 0; process < node.processes(); process++) {
            boolean own = process == node.rank();
            for (Rows rows : traversal.parts(process)) {
                Box box = rows.across(written);
                List<@Nullable View> views = new ArrayList<>();
                for (View output : traversal.launch().outputs()) {
                    // A view that starts in another layer would cost its grid the padding between them.
                    boolean layered = output != null && SplitStorage.of(output).isLayered();
                    Box spanned = layered ? new Rows(traversal.origin(rows), rows.to()).across(written) : box;
                    if (output == null || SplitStorage.isOwned(output.slice(spanned), process)) {
                        views.add(output == null ? null : SplitStorage.local(output));
                        continue;
                    }
                    int[] shape = output.shape();
                    shape[0] = rows.to();
                    View relay = own ? scratch.lastRows(output.type(), shape, rows.count()) : null;
                    delivery.push(process, relay == null ? null : relay.slice(box), output.slice(box));
                    views.add(relay);
                }
                if (own) {
                    targets.put(rows, views);
                }
            }
        }
    }

    /** A stencil, or a reduction, scan or sweep along other indices than the first. */
    static void traverse(Node node, Traversal traversal) {
        try (Scratch scratch = new Scratch(node)) {
            RowOutputs outputs = new RowOutputs(node, traversal, scratch);
            traversal.run(
                    scratch,
                    outputs,
                    part -> node.agreement().write(() -> node.local().run(part.launch(part.rows(), outputs.of(part)))));
            outputs.deliver();
        }
    }

    /** The cells of the outputs that a launch writes, if they have any of its indices. */
    static Box written(Launch launch) {
        int[] kept = launch.descriptor().keptIndices();
        return new Box(
                Arrays.stream(kept).map(launch.space()::lower).toArray(),
                Arrays.stream(kept).map(launch.space()::upper).toArray());
    }

    /** As the part's kernel subscripts them. */
    List<@Nullable View> of(Traversal.Part part) {
        List<@Nullable View> views = new ArrayList<>(targets.getOrDefault(part.rows(), List.of()));
        views.replaceAll(view ->
                view == null ? null : view.slice(0, part.shift(), part.rows().to(), 1));
        return views;
    }

    /** Makes sure now of the memory for computing some parts and delivering them. */
    void reserve(Backend local, List<Traversal.Part> parts) {
        local.reserve(
                parts.stream().map(part -> part.launch(part.rows(), of(part))).toList(), false);
        delivery.reserve();
    }

    /** Takes the other rows to their owners. */
    void deliver() {
        delivery.run();
    }
}
