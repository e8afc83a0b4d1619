package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.cpu.HostOperator;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.mpi.grid.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The upper levels of the promised tree along one index. Every aligned power of two of rows is a subtree, which
 * any device folds alike, so the cuts between processes do not show in the result. Totals are added in the order of
 * their rows, and each is merged with its sibling as soon as both are there.
 */
final class Subtrees {
    private final Launch launch;
    private final int index;

    private final List<Total> totals = new ArrayList<>();

    private record Total(Rows rows, Values values) {}

    Subtrees(Launch launch, int index) {
        this.launch = launch;
        this.index = index;
    }

    /** The fewest subtrees that some rows consist of, which is also what adding them leaves. */
    static List<Rows> cut(Launch launch, int index, Rows rows) {
        List<Rows> subtrees = new ArrayList<>();
        for (int from = rows.from(); from < rows.to(); ) {
            int most = alignment(launch, index, from);
            int left = rows.to() - from;
            boolean takesRest = isFree(launch) || (endsTree(launch, index, rows.to()) && left <= most);
            int count = takesRest ? left : Math.min(most, Integer.highestOneBit(left));
            subtrees.add(new Rows(from, from + count));
            from += count;
        }
        return subtrees;
    }

    /** Whether any grouping will do. */
    static boolean isFree(Launch launch) {
        KernelDescriptor kernel = launch.descriptor();
        return kernel.order() == KernelDescriptor.Order.ANY || kernel.kind() == Kind.HISTOGRAM;
    }

    void add(Rows rows, Values values) {
        Total total = new Total(rows, values);
        while (!totals.isEmpty() && areSiblings(totals.get(totals.size() - 1).rows, total.rows)) {
            Total left = totals.remove(totals.size() - 1);
            total = new Total(new Rows(left.rows.from(), total.rows.to()), combine(left.values, total.values));
        }
        totals.add(total);
    }

    /** Adds a total for each subtree that {@link #cut} gives. */
    void addAll(Rows rows, List<Values> values) {
        List<Rows> subtrees = cut(launch, index, rows);
        for (int i = 0; i < values.size(); i++) {
            add(subtrees.get(i), values.get(i));
        }
    }

    void forEach(BiConsumer<Rows, Values> action) {
        totals.forEach(total -> action.accept(total.rows, total.values));
    }

    List<Values> totals() {
        return totals.stream().map(Total::values).toList();
    }

    /** The totals combined left to right, as a scan does. Of a whole tree only one is left. */
    Values total() {
        return totals().stream().reduce(this::combine).orElseThrow();
    }

    private boolean areSiblings(Rows left, Rows right) {
        int size = alignment(launch, index, right.from());
        return isFree(launch)
                || (left.count() == size && (right.count() == size || endsTree(launch, index, right.to())));
    }

    private Values combine(Values left, Values right) {
        Values total = new Values(left.types(), left.count());
        HostOperator.combine(launch.kernel(), left.strip(), right.strip(), total.strip(), total.count());
        return total;
    }

    /** The most rows that a subtree which starts here can have. */
    private static int alignment(Launch launch, int index, int row) {
        int position = row - launch.space().lower(index);
        return position == 0 ? Integer.MAX_VALUE : Integer.lowestOneBit(position);
    }

    /** The last subtree of a reduction may be short. A scan has whole blocks only. */
    private static boolean endsTree(Launch launch, int index, int row) {
        return launch.descriptor().kind() == Kind.REDUCE
                && row == launch.space().upper(index);
    }
}
