package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.backend.Windows;
import dev.heddle.runtime.cpu.HostOperator;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.format.KernelDescriptor.Order;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.Layouts;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.Shares;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.grid.Use;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import dev.heddle.runtime.mpi.link.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A scatter with an operator or several coordinates. Whichever is smaller travels: its arrays, or its outputs. */
public final class Merging {
    private final Node node;
    private final Launch launch;

    /** Empty if they have no cells. */
    private final List<View> outputs;

    private Merging(Node node, Launch launch) {
        this.node = node;
        this.launch = launch;
        outputs = launch.outputs().stream().filter(Objects::nonNull).toList();
    }

    /** Readies the call's grids for it. */
    public static void arrange(Node node, Reads reads, Layouts layouts) {
        Merging merging = new Merging(node, reads.launch());
        if (!merging.sendsArrays()) {
            reads.arrange(layouts);
        } else {
            Box all = Boxes.all(merging.outputs.get(0).shape());
            layouts.arrange(
                    merging.outputs.stream().map(Use::whole).toList(),
                    reads.launch().arrays(),
                    all,
                    1,
                    false);
        }
    }

    /** Refuses a call whose arrays and outputs are both too large. */
    public static Runnable plan(Node node, Reads reads) {
        Launch launch = reads.launch();
        Merging merging = new Merging(node, launch);
        if (merging.sendsArrays()) {
            return merging::atOwners;
        }
        long written = merging.writtenBytes();
        Traversal traversal = new Traversal(node, reads);
        for (View output : merging.outputs) {
            Reads.requireSmall(
                    launch,
                    node.settings(),
                    "the output " + Arrays.toString(output.shape()),
                    written,
                    "any element may go anywhere in it, and its arrays are too large to send instead");
        }
        boolean anyOrder = launch.descriptor().order() == Order.ANY && written > 0 && written <= Messages.MAX_BYTES;
        return anyOrder ? () -> merging.sideBySide(traversal) : () -> merging.inTurn(traversal);
    }

    private boolean sendsArrays() {
        long read = 0;
        long largest = 0;
        for (int array = 0; array < launch.arrays().size(); array++) {
            long bytes = isRead(array) ? bytes(launch.arrays().get(array)) : 0;
            read += bytes;
            largest = Math.max(largest, bytes);
        }
        long written = writtenBytes();
        long limit = node.settings().gatherBytes();
        return written > 0 && largest <= limit && (read <= written || written > limit);
    }

    private long writtenBytes() {
        return outputs.stream().mapToLong(Merging::bytes).sum();
    }

    /** Every process goes through all the elements, and keeps those that fall into its own rows. */
    private void atOwners() {
        try (Scratch scratch = new Scratch(node)) {
            List<View> arrays = new ArrayList<>();
            for (View array : launch.arrays()) {
                arrays.add(
                        isRead(arrays.size())
                                ? SplitStorage.of(array).replicas().copyOf(array, node)
                                : scratch.shapeOf(array));
            }
            View first = outputs.get(0);
            Shares shares = Shares.following(Use.whole(first), Boxes.all(first.shape()), 1, node);
            Windows own =
                    new Windows(List.of(), List.of(), shares.rows(node.rank()).from());
            update(
                    scratch,
                    shares::rows,
                    cells -> node.local()
                            .run(new Launch(launch.kernel(), arrays, launch.scalars(), cells, launch.space(), own)));
        }
    }

    /** The outputs go from process to process, each of which merges its share of the elements. */
    private void inTurn(Traversal traversal) {
        try (Scratch scratch = new Scratch(node)) {
            List<Traversal.Part> parts = traversal.run(scratch, part -> {});
            Consumer<List<@Nullable View>> merge =
                    cells -> parts.forEach(part -> node.local().run(part.launch(cells)));
            if (outputs.isEmpty()) {
                merge.accept(launch.outputs());
                return;
            }
            for (int process = 0; process < node.processes(); process++) {
                int turn = process;
                int rows = traversal.shares().of(turn).isEmpty()
                        ? 0
                        : outputs.get(0).extent(0);
                update(scratch, other -> new Rows(0, other == turn ? rows : 0), merge);
            }
        }
    }

    /**
     * Each process merges its share into a version of its own, and the owner of a cell merges the versions. The first starts
     * from what the outputs hold, and the others from the identity.
     */
    private void sideBySide(Traversal traversal) {
        try (Scratch scratch = new Scratch(node)) {
            List<View> version = new ArrayList<>();
            Exchange fetch = new Exchange(node);
            for (View output : outputs) {
                View cells = scratch.grid(output.type(), output.shape());
                fetch.pull(0, output, node.rank() == 0 ? cells : null);
                if (node.rank() > 0) {
                    node.local()
                            .fill(
                                    cells,
                                    launch.descriptor()
                                            .results()
                                            .get(version.size())
                                            .identity());
                }
                version.add(cells);
            }
            fetch.run();
            traversal.run(scratch, part -> node.local().run(part.launch(new ArrayList<>(version))));
            Partials partials = new Partials(
                    node, launch.outputs(), Boxes.all(outputs.get(0).shape()));
            List<List<Values>> versions = Partials.exchange(
                    node,
                    Values.resultTypes(launch.descriptor()),
                    List.of(Values.download(node.local(), version)),
                    process -> 1,
                    (sender, receiver) -> partials.cells(receiver));
            partials.store(
                    scratch,
                    () -> versions.stream()
                            .flatMap(List::stream)
                            .reduce(this::combine)
                            .orElseThrow());
        }
    }

    /** A built-in operator cannot fail. */
    private Values combine(Values left, Values right) {
        HostOperator.combine(launch.kernel(), left.strip(), right.strip(), left.strip(), left.count());
        return left;
    }

    /** Has each process change some rows of the outputs: where they lie if it owns them, and else in a copy. */
    private void update(Scratch scratch, IntFunction<Rows> rowsOf, Consumer<List<@Nullable View>> change) {
        Exchange fetch = new Exchange(node);
        Exchange giveBack = new Exchange(node);
        List<@Nullable View> own = new ArrayList<>();
        for (int process = 0; process < node.processes(); process++) {
            Rows rows = rowsOf.apply(process);
            for (View output : rows.isEmpty() ? List.<View>of() : outputs) {
                View cells = rows.sliceOf(output, 0);
                boolean inPlace = SplitStorage.isOwned(cells, process);
                View local = null;
                if (process == node.rank()) {
                    local = inPlace ? SplitStorage.local(cells) : scratch.grid(cells.type(), cells.shape());
                    own.add(local);
                }
                if (!inPlace) {
                    fetch.pull(process, cells, local);
                    giveBack.push(process, local, cells);
                }
            }
        }
        fetch.run();
        if (!own.isEmpty()) {
            change.accept(own);
        }
        giveBack.run();
    }

    private boolean isRead(int array) {
        return launch.descriptor().arrays().get(array).access() != Access.NONE;
    }

    private static long bytes(View view) {
        return view.size() * view.type().bytes();
    }
}
