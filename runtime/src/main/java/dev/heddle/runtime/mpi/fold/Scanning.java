package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.halo.Outputs;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A scan along the first index, in two passes. Each process first scans its {@link Subtrees} apart, for their totals,
 * and sends those to the processes after it. It then scans each again, from the total of all that comes before.
 */
public final class Scanning {
    private final Node node;
    private final Launch launch;
    private final Traversal traversal;
    private final List<ElementType> types;
    private final boolean exclusive;
    private final int rowCells;
    private final Map<Rows, Values> totals = new TreeMap<>(Comparator.comparingInt(Rows::from));

    /** Refuses rows that are too large. */
    public Scanning(Node node, Reads reads) {
        this.node = node;
        launch = reads.launch();
        types = Values.resultTypes(launch.descriptor());
        exclusive = launch.descriptor().kind() == Kind.EXCLUSIVE_SCAN;
        // An exclusive scan gives the total of some rows in the row after them.
        traversal = new Traversal(node, reads, exclusive ? 1 : 0);
        long cells = launch.space().with(0, 0, 1).size();
        Partials.requireSendable(launch, cells);
        rowCells = (int) cells;
    }

    public void run() {
        try (Scratch scratch = new Scratch(node)) {
            Outputs outputs = new Outputs(node, traversal, scratch);
            List<Traversal.Part> parts = traversal.run(scratch, this::findTotals);
            Subtrees earlier = exchangeTotals();
            List<Runnable> scans = new ArrayList<>();
            for (Traversal.Part part : parts) {
                for (Rows rows : Subtrees.cut(launch, 0, Rows.of(part.box(), 0))) {
                    scans.addAll(
                            prepare(part.launch(rows.in(part.box(), 0), outputs.of(part)), rows, earlier, scratch));
                }
            }
            if (launch.mayWriteItsArrays()) {
                outputs.reserve(node.local(), parts);
                node.agreement().commit();
            }
            scans.forEach(node.agreement()::write);
            outputs.deliver();
        }
    }

    private void findTotals(Traversal.Part part) {
        for (Rows rows : Subtrees.cut(launch, 0, Rows.of(part.box(), 0))) {
            if (rows.to() == launch.space().upper(0) && !mendsLastRow(rows)) {
                continue;
            }
            Box scanned = part.box().with(0, rows.from(), rows.to() + (exclusive ? 1 : 0));
            Box space = part.frame().shifted(scanned);
            try (Scratch scratch = new Scratch(node)) {
                List<View> running = types.stream()
                        .map(type -> scratch.lastRows(type, space))
                        .toList();
                node.local().run(part.launch(scanned, new ArrayList<>(running)));
                totals.put(
                        rows,
                        Values.download(
                                node.local(),
                                running.stream()
                                        .map(view -> lastRow(view, space))
                                        .toList()));
            }
        }
    }

    /** The subtrees of all rows before this process's. */
    private Subtrees exchangeTotals() {
        Subtrees own = new Subtrees(launch, 0);
        totals.forEach(own::add);
        List<List<Values>> received = Partials.exchange(
                node,
                types,
                own.totals(),
                process -> Subtrees.cut(launch, 0, traversal.shares().rows(process))
                        .size(),
                (sender, receiver) -> new Rows(
                        0,
                        sender < receiver && !traversal.shares().rows(receiver).isEmpty() ? rowCells : 0));
        Subtrees earlier = new Subtrees(launch, 0);
        for (int process = 0; process < node.rank(); process++) {
            earlier.addAll(traversal.shares().rows(process), received.get(process));
        }
        return earlier;
    }

    /** Takes the memory for scanning a subtree, and gives the writes that are left to do. */
    private List<Runnable> prepare(Launch block, Rows rows, Subtrees earlier, Scratch scratch) {
        Backend local = node.local();
        List<Runnable> writes = new ArrayList<>();
        if (rows.from() == launch.space().lower(0)) {
            writes.add(() -> local.run(block));
        } else {
            List<View> before =
                    types.stream().map(type -> scratch.grid(type, rowCells)).toList();
            earlier.total().upload(local, before);
            writes.add(() -> local.scanFrom(before, block));
        }
        Values total = totals.get(rows);
        if (total != null) {
            earlier.add(rows, total);
        }
        if (mendsLastRow(rows)) {
            List<@Nullable View> lastRows = new ArrayList<>(block.outputs());
            lastRows.replaceAll(output -> output == null ? null : lastRow(output, block.space()));
            Values through = earlier.total();
            writes.add(() -> through.upload(local, lastRows));
        }
        return writes;
    }

    /** The total through a whole block merges that with its earlier siblings first, which the device knows nothing of. */
    private boolean mendsLastRow(Rows rows) {
        return !exclusive
                && !Subtrees.isFree(launch)
                && rows.from() > launch.space().lower(0);
    }

    private static View lastRow(View view, Box space) {
        return view.slice(space.with(0, space.upper(0) - 1, space.upper(0)));
    }
}
