package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A reduction along the first index, or a histogram: each process folds its {@link Subtrees}, and those are merged. */
final class Folding {
    private final Node node;
    private final Traversal traversal;
    private final Launch launch;
    private final List<ElementType> types;

    /** The cells of the outputs that are written. */
    private final Box written;

    /** Refuses partial results that are too large. */
    Folding(Node node, Traversal traversal) {
        this.node = node;
        this.traversal = traversal;
        this.launch = traversal.launch();
        types = Values.resultTypes(launch.descriptor());
        if (isHistogram()) {
            written = Cuts.all(new int[] {Scattering.length(launch)});
            Reads.requireSmall(
                    launch,
                    node.settings(),
                    "the " + written.size() + " bins",
                    Values.bytes(types, written.size()),
                    "any element may go to any bin");
        } else {
            written = launch.descriptor().keptIndices().length == 0
                    ? Cuts.all(new int[] {1})
                    : RowOutputs.written(launch);
        }
        Partials.requireSendable(launch, written.size());
    }

    void intoOutputs() {
        try (Scratch scratch = new Scratch(node)) {
            List<Values> own = foldShare(scratch);
            if (launch.outputs().stream().anyMatch(Objects::nonNull)) {
                Partials partials = new Partials(node, launch.outputs(), written);
                List<List<Values>> all = Partials.exchange(
                        node,
                        types,
                        own,
                        peer -> subtrees(peer).size(),
                        (sender, receiver) -> partials.cells(receiver));
                partials.store(scratch, () -> merge(all));
            }
        }
    }

    /** The bits of each component of a reduction over all indices. Every process merges all the subtrees itself. */
    long[] total() {
        int most = IntStream.range(0, node.processes())
                .map(process -> subtrees(process).size())
                .max()
                .orElseThrow();
        ByteBuffer own = ByteBuffer.allocate((int) Values.bytes(types, most));
        try (Scratch scratch = new Scratch(node)) {
            foldShare(scratch).forEach(values -> values.write(new Rows(0, 1), own));
        }
        List<List<Values>> all = new ArrayList<>();
        node.agreement().compare();
        for (byte[] block : node.world().allGatherTotals(own.array())) {
            ByteBuffer bytes = ByteBuffer.wrap(block);
            all.add(subtrees(all.size()).stream()
                    .map(rows -> Values.read(types, 1, bytes))
                    .toList());
        }
        Values total = merge(all);
        return IntStream.range(0, types.size())
                .mapToLong(component -> total.bits(component, 0))
                .toArray();
    }

    private List<Rows> subtrees(int process) {
        return Subtrees.cut(launch, traversal.share(process));
    }

    /** All launches are queued before the first total is fetched. */
    private List<Values> foldShare(Scratch scratch) {
        Map<Rows, List<View>> folded = new TreeMap<>(Comparator.comparingInt(Rows::from));
        traversal.run(scratch, part -> {
            for (Rows rows : Subtrees.cut(launch, part.rows())) {
                List<View> totals = newTotals(scratch);
                List<@Nullable View> outputs = new ArrayList<>(totals);
                outputs.replaceAll(output -> written.isEmpty() ? null : output);
                node.local().run(part.launch(rows, outputs));
                folded.put(
                        rows, totals.stream().map(view -> view.slice(written)).toList());
            }
        });
        if (written.isEmpty()) {
            return List.of();
        }
        Subtrees own = new Subtrees(launch);
        folded.forEach((rows, views) -> own.add(rows, Values.download(node.local(), views)));
        return own.totals();
    }

    private List<View> newTotals(Scratch scratch) {
        int[] shape = IntStream.range(0, written.rank()).map(written::upper).toArray();
        List<View> totals = new ArrayList<>();
        for (KernelDescriptor.Result result : launch.descriptor().results()) {
            View total = scratch.grid(result.type(), shape);
            if (isHistogram() && !total.isEmpty()) {
                node.local().fill(total, result.identity());
            }
            totals.add(total);
        }
        return totals;
    }

    private Values merge(List<List<Values>> byProcess) {
        Subtrees tree = new Subtrees(launch);
        for (int process = 0; process < byProcess.size(); process++) {
            tree.addAll(traversal.share(process), byProcess.get(process));
        }
        return tree.total();
    }

    private boolean isHistogram() {
        return launch.descriptor().kind() == Kind.HISTOGRAM;
    }
}
