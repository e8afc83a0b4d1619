package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.halo.Outputs;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A reduction along an index that is cut, or a histogram: each process folds its {@link Subtrees}, and those are merged. If an
 * inner index is cut and the order counts, each row along that has subtrees of its own.
 */
public final class Folding {
    private final Node node;
    private final Traversal traversal;
    private final Launch launch;
    private final List<ElementType> types;

    /** The cells of the outputs that are written. */
    private final Box written;

    /** The last that is cut. */
    private final int index;

    private record Total(Box elements, Values values) {}

    /** Refuses partial results that are too large. */
    public Folding(Node node, Traversal traversal) {
        this.node = node;
        this.traversal = traversal;
        this.launch = traversal.launch();
        types = Values.resultTypes(launch.descriptor());
        index = IntStream.range(0, launch.space().rank())
                .filter(any -> traversal.shares().count(any) > 1)
                .max()
                .orElse(0);
        if (isHistogram()) {
            written = Boxes.all(Scattering.length(launch));
            Reads.requireSmall(
                    launch,
                    node.settings(),
                    "the " + written.size() + " bins",
                    Values.bytes(types, written.size()),
                    "any element may go to any bin");
        } else {
            written = launch.descriptor().keptIndices().length == 0 ? Boxes.all(1) : Outputs.written(launch);
        }
        Partials.requireSendable(launch, written.size());
    }

    public void intoOutputs() {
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
    public long[] total() {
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
                    .map(elements -> Values.read(types, 1, bytes))
                    .toList());
        }
        Values total = merge(all);
        return IntStream.range(0, types.size())
                .mapToLong(component -> total.bits(component, 0))
                .toArray();
    }

    private List<Box> subtrees(int process) {
        return subtrees(traversal.shares().of(process));
    }

    /** In row-major order. */
    private List<Box> subtrees(Box box) {
        if (box.isEmpty() || Subtrees.isFree(launch)) {
            return box.isEmpty() ? List.of() : List.of(box);
        }
        Stream<Box> rows = Stream.of(box);
        for (int outer = 0; outer < index; outer++) {
            int axis = outer;
            rows = rows.flatMap(some ->
                    IntStream.range(box.lower(axis), box.upper(axis)).mapToObj(at -> some.with(axis, at, at + 1)));
        }
        List<Rows> alongRow = Subtrees.cut(launch, index, Rows.of(box, index));
        return rows.flatMap(row -> alongRow.stream().map(some -> some.in(row, index)))
                .toList();
    }

    /** All launches are queued before the first total is fetched. */
    private List<Values> foldShare(Scratch scratch) {
        Map<Box, List<View>> folded = new TreeMap<>(Boxes::compare);
        traversal.run(scratch, part -> {
            for (Box elements : subtrees(part.box())) {
                List<View> totals = newTotals(scratch);
                List<@Nullable View> outputs = new ArrayList<>(totals);
                outputs.replaceAll(output -> written.isEmpty() ? null : output);
                node.local().run(part.launch(elements, outputs));
                folded.put(
                        elements,
                        totals.stream().map(view -> view.slice(written)).toList());
            }
        });
        if (written.isEmpty()) {
            return List.of();
        }
        List<Total> own = new ArrayList<>();
        folded.forEach((elements, views) -> own.add(new Total(elements, Values.download(node.local(), views))));
        return merged(own, index).stream().map(Total::values).toList();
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
        List<Total> totals = new ArrayList<>();
        for (int process = 0; process < byProcess.size(); process++) {
            Iterator<Box> subtrees = subtrees(process).iterator();
            byProcess.get(process).forEach(values -> totals.add(new Total(subtrees.next(), values)));
        }
        totals.sort(Comparator.comparing(Total::elements, Boxes::compare));
        List<Total> left = totals;
        for (int along = index; along >= 0; along--) {
            left = merged(left, along);
        }
        return left.get(0).values;
    }

    /** Merges the siblings along an index, in each row by itself. The totals are in row-major order. */
    private List<Total> merged(List<Total> totals, int along) {
        List<Total> merged = new ArrayList<>();
        for (int next = 0; next < totals.size(); ) {
            Box row = totals.get(next).elements;
            Subtrees tree = new Subtrees(launch, along);
            for (; next < totals.size() && areInOneRow(row, totals.get(next).elements, along); next++) {
                tree.add(Rows.of(totals.get(next).elements, along), totals.get(next).values);
            }
            tree.forEach((rows, values) -> merged.add(new Total(rows.in(row, along), values)));
        }
        return merged;
    }

    private boolean areInOneRow(Box one, Box other, int along) {
        return Subtrees.isFree(launch)
                || IntStream.range(0, along).allMatch(outer -> one.lower(outer) == other.lower(outer));
    }

    private boolean isHistogram() {
        return launch.descriptor().kind() == Kind.HISTOGRAM;
    }
}
