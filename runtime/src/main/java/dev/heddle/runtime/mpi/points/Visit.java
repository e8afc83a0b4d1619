package dev.heddle.runtime.mpi.points;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Replicas;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call of a kernel with {@link Sites}. */
public record Visit(Launch launch, Sites sites) {
    public static Optional<Visit> of(Launch launch) {
        return launch.arrays().stream()
                .limit(1)
                .flatMap(table -> Stream.ofNullable(SplitStorage.of(table).sites()))
                .map(sites -> new Visit(launch, sites))
                .findFirst();
    }

    public View field() {
        return sites.field(launch);
    }

    /** Whether it reads the field, and writes the series. */
    public boolean samples() {
        return sites.field() != Sites.OUTPUT;
    }

    public boolean knowsSeries() {
        return sites.series() != Sites.UNKNOWN;
    }

    /** The row of it that the call takes. */
    public View series() {
        return samples()
                ? Objects.requireNonNull(launch.outputs().get(0))
                : launch.arrays().get(sites.series());
    }

    /** All that it reads but the field and the series. */
    public List<View> tables() {
        return IntStream.range(0, launch.arrays().size())
                .filter(this::isTable)
                .mapToObj(launch.arrays()::get)
                .toList();
    }

    /** Has every process get a copy of the tables, unless it has one. */
    public void shareTables(Node node) {
        tables().forEach(table -> SplitStorage.of(table).replicas().copyOf(table, node));
    }

    /**
     * One launch for the elements whose anchors lie in a box, if there are any. The tables have been shared.
     *
     * @param cells gives a box of the field in this process's memory
     * @param row this process's version of the series' row
     */
    public Optional<Launch> within(Box anchors, Function<Box, View> cells, @Nullable View row, Node node) {
        List<Box> runs = sites.within(anchors);
        if (runs.isEmpty()) {
            return Optional.empty();
        }
        Box place = sites.touched(field(), runs);
        int count = runs.stream().mapToInt(run -> run.extent(0)).sum();
        List<Rows> picked = runs.stream().map(run -> Rows.of(run, 0)).toList();
        List<View> arrays = new ArrayList<>();
        for (View view : launch.arrays()) {
            int array = arrays.size();
            if (!isTable(array)) {
                arrays.add(array == sites.field() ? cells.apply(place) : Objects.requireNonNull(row));
                continue;
            }
            Replicas replicas = SplitStorage.of(view).replicas();
            View table = replicas.copyOf(view, node);
            arrays.add(
                    view.extent(0) != sites.anchors().length
                            ? table
                            : replicas.excerpt(picked, () -> {
                                View rows = pick(table, runs, count, node);
                                if (array == 0) {
                                    node.local().noteSites(rows.storage(), sites.of(runs, place));
                                }
                                return rows;
                            }));
        }
        long[] corner = new long[place.rank()];
        Arrays.setAll(corner, place::lower);
        List<@Nullable View> outputs = new ArrayList<>();
        outputs.add(samples() ? Objects.requireNonNull(row) : cells.apply(place));
        return Optional.of(new Launch(launch.kernel(), arrays, corner, outputs, Boxes.all(count)));
    }

    private boolean isTable(int array) {
        return array != sites.field() && array != sites.series();
    }

    private static View pick(View table, List<Box> runs, int count, Node node) {
        int[] shape = table.shape();
        shape[0] = count;
        View rows = node.allocate(table.type(), shape);
        int at = 0;
        for (Box run : runs) {
            node.local().copy(Rows.of(run, 0).sliceOf(table, 0), rows.slice(0, at, at + run.extent(0), 1));
            at += run.extent(0);
        }
        return rows;
    }
}
