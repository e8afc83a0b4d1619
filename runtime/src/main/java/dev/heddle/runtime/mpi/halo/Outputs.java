package dev.heddle.runtime.mpi.halo;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.Placement;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The outputs of a traversal that keeps the indices which are cut. A part writes in place the cells that its process owns. */
public final class Outputs {
    private final Exchange delivery;
    private final int[] kept;

    /** For each of this process's parts, views with the true subscripts of which only that part's cells need exist. */
    private final IdentityHashMap<Box, List<@Nullable View>> targets = new IdentityHashMap<>();

    public Outputs(Node node, Traversal traversal, Scratch scratch) {
        delivery = new Exchange(node);
        kept = traversal.launch().descriptor().keptIndices();
        for (int process = 0; process < node.processes(); process++) {
            boolean own = process == node.rank();
            for (Box part : traversal.parts(process)) {
                Box box = written(traversal.launch().within(part));
                Box spanned = Boxes.of(kept.length, axis -> traversal.origin(part, kept[axis]), box::upper);
                // Only the first axis of a view may start outside its grid, and only if it is the grid's first too.
                Box inRows = kept[0] == 0 ? Rows.of(box, 0).in(spanned, 0) : spanned;
                List<@Nullable View> views = new ArrayList<>();
                for (View output : traversal.launch().outputs()) {
                    if (output == null
                            || SplitStorage.isOwned(output.slice(startsRows(output) ? inRows : spanned), process)) {
                        views.add(output == null || !own ? null : SplitStorage.local(output));
                        continue;
                    }
                    View relay = own ? scratch.box(output.type(), inRows) : null;
                    delivery.push(process, relay == null ? null : relay.slice(box), output.slice(box));
                    views.add(relay);
                }
                if (own) {
                    targets.put(part, views);
                }
            }
        }
    }

    /** A stencil, or a reduction, scan or sweep along indices that are not cut. */
    public static void traverse(Node node, Traversal traversal) {
        try (Scratch scratch = new Scratch(node)) {
            Outputs outputs = new Outputs(node, traversal, scratch);
            traversal.run(
                    scratch,
                    outputs,
                    part -> node.agreement().write(() -> node.local().run(part.launch(outputs.of(part)))));
            outputs.deliver();
        }
    }

    /** The cells of the outputs that a launch writes, if they have any of its indices. */
    public static Box written(Launch launch) {
        int[] kept = launch.descriptor().keptIndices();
        Box space = launch.space();
        return Boxes.of(kept.length, axis -> space.lower(kept[axis]), axis -> space.upper(kept[axis]));
    }

    /** As the part's kernel subscripts them. */
    public List<@Nullable View> of(Traversal.Part part) {
        Box box = Boxes.of(
                kept.length,
                axis -> part.frame().shift(kept[axis]),
                axis -> part.box().upper(kept[axis]));
        List<@Nullable View> views = new ArrayList<>(Objects.requireNonNull(targets.get(part.box())));
        views.replaceAll(view -> view == null ? null : view.slice(box));
        return views;
    }

    /** Makes sure now of the memory for computing some parts and delivering them. */
    public void reserve(Backend local, List<Traversal.Part> parts) {
        local.reserve(parts.stream().map(part -> part.launch(of(part))).toList(), false);
        delivery.reserve();
    }

    /** Takes the other cells to their owners. */
    public void deliver() {
        delivery.run();
    }

    private static boolean startsRows(View output) {
        return Placement.of(output).map(placement -> placement.axis(0) == 0).orElse(true);
    }
}
