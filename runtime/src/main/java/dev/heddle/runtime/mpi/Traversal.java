package dev.heddle.runtime.mpi;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.backend.Windows;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.format.Split.Band;
import dev.heddle.runtime.mpi.Reads.Halo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a kernel over its index space, whose first index is shared out among the processes. A process cuts its
 * share into an interior, which reads the grids where they lie while the halos travel, and a thin rim at either end,
 * which reads copies.
 */
final class Traversal {
    private final Node node;
    private final Reads reads;
    private final Launch launch;
    private final Cuts cuts;
    private final int before;
    private final int lookahead;
    private final List<List<Rows>> partsByProcess;

    /** Rows of the index space, with the arguments that this process has for them. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Part(Launch whole, Rows rows, Windows windows, List<View> arrays, long[] scalars) {
        /** The true first index minus the one that the kernel is given. */
        int shift() {
            return windows.shift();
        }

        /** For some of its rows. An output that has the first index among its axes must count it as the kernel does. */
        Launch launch(Rows some, List<@Nullable View> outputs) {
            return new Launch(
                    whole.kernel(), arrays, scalars, outputs, shifted(some).across(whole.space()), windows);
        }

        Rows shifted(Rows some) {
            return new Rows(some.from() - shift(), some.to() - shift());
        }
    }

    Traversal(Node node, Reads reads) {
        this(node, reads, 0);
    }

    /** Lets every part be run on so many more rows, as far as the space goes. */
    Traversal(Node node, Reads reads, int lookahead) {
        this.node = node;
        this.reads = reads;
        this.launch = reads.launch();
        this.lookahead = lookahead;
        before = reads.halos().stream().mapToInt(Halo::before).max().orElse(0);
        cuts = cuts();
        partsByProcess =
                IntStream.range(0, node.processes()).mapToObj(this::cutShare).toList();
    }

    /** Whether the first axis of the outputs follows the first index. */
    static boolean keepsRows(KernelDescriptor kernel) {
        int[] kept = kernel.keptIndices();
        return kept.length > 0 && kept[0] == 0;
    }

    Launch launch() {
        return launch;
    }

    Rows share(int process) {
        return cuts.of(process);
    }

    List<Rows> parts(int process) {
        return partsByProcess.get(process);
    }

    /** Where the halos' windows start for a part. */
    int origin(Rows part) {
        return Math.max(0, part.from() - before);
    }

    /** Fetches what this process reads, hands over each of its parts as soon as that is there, and returns them in order. */
    List<Part> run(Scratch scratch, Consumer<Part> action) {
        return run(scratch, null, action);
    }

    /** The same for an action that writes the outputs, of which this takes the memory first if the launch reads them. */
    List<Part> run(Scratch scratch, @Nullable RowOutputs written, Consumer<Part> action) {
        List<View> gathered = reads.gather(node, scratch);
        Exchange halos = new Exchange(node);
        List<Part> parts = new ArrayList<>();
        List<Part> ready = new ArrayList<>();
        List<Part> waiting = new ArrayList<>();
        for (int process = 0; process < node.processes(); process++) {
            for (Rows rows : parts(process)) {
                int origin = origin(rows);
                List<View> arrays = new ArrayList<>(gathered);
                boolean inPlace = true;
                for (Halo halo : reads.halos()) {
                    Window window = window(halo, rows, origin);
                    inPlace &= window.isHeldBy(process);
                    arrays.set(halo.array(), window.supply(halos, process, node, scratch));
                }
                for (Band band : reads.roaming()) {
                    Window window = reads.window(band, lookingAhead(rows));
                    inPlace &= window.isHeldBy(process);
                    arrays.set(band.array(), window.supply(halos, process, node, scratch));
                }
                if (process == node.rank()) {
                    Windows windows = reads.windows(origin, lookingAhead(rows), 0);
                    Part part =
                            new Part(launch, rows, windows, arrays, reads.scalars(arrays, origin, lookingAhead(rows)));
                    parts.add(part);
                    (inPlace ? ready : waiting).add(part);
                }
            }
        }
        Box space = launch.space();
        long cells =
                ready.stream().mapToLong(part -> part.rows.across(space).size()).sum();
        boolean overwrites = written != null && launch.mayWriteItsArrays();
        if (written != null && overwrites) {
            written.reserve(node.local(), parts);
        }
        halos.runDuring(cells, overwrites, () -> ready.forEach(action));
        waiting.forEach(action);
        return parts;
    }

    private Window window(Halo halo, Rows rows, int origin) {
        return Window.forReading(
                reads.array(halo),
                halo.axis(),
                reads.sides(halo),
                origin,
                new Rows(rows.from() - halo.before(), lookingAhead(rows).to() + halo.after()));
    }

    private Rows lookingAhead(Rows rows) {
        return new Rows(rows.from(), (int) Math.min(launch.space().upper(0), (long) rows.to() + lookahead));
    }

    /** Follows an output, or else the largest array that spans most of the rows. */
    private Cuts cuts() {
        Rows rows = Rows.of(launch.space());
        View output = keepsRows(launch.descriptor())
                ? launch.outputs().stream().filter(Objects::nonNull).findFirst().orElse(null)
                : null;
        if (output != null) {
            return Cuts.following(output, 0, rows, node.processes());
        }
        return reads.halos().stream()
                .filter(halo -> reads.array(halo).extent(halo.axis()) > rows.to() - rows.count() / 8 - 2)
                .max(Comparator.comparingLong(halo -> reads.array(halo).size()))
                .map(halo -> Cuts.following(reads.array(halo), halo.axis(), rows, node.processes()))
                .orElseGet(() -> Cuts.even(rows, node.processes()));
    }

    private List<Rows> cutShare(int process) {
        Rows share = cuts.of(process);
        List<Rows> inPlace = new ArrayList<>();
        for (Halo halo : reads.halos()) {
            View array = reads.array(halo);
            Sides sides = reads.sides(halo);
            Rows owned = SplitStorage.ownedRows(array, halo.axis(), process);
            boolean hasStart = owned.from() == 0 && !(sides.areBoth(Edge.WRAP) && halo.before() > 0);
            boolean hasEnd =
                    owned.to() == array.extent(halo.axis()) && !(Window.copiesBeyondEnd(sides) && halo.after() > 0);
            inPlace.add(new Rows(
                    hasStart ? 0 : owned.from() + before, hasEnd ? share.to() : owned.to() - halo.after() - lookahead));
        }
        for (Band band : reads.roaming()) {
            inPlace.add(servedInPlace(band, share, process));
        }
        Rows interior = share;
        for (Rows served : inPlace) {
            // An array that lies otherwise is copied anyway, and should not stop the others from being read in place.
            interior = served.within(share).count() * 2 > share.count() ? interior.within(served) : interior;
        }
        return share.cutAround(interior.isEmpty() ? share : interior);
    }

    /** A share without the rims, each a power of two deep, that read rows of other processes. */
    private Rows servedInPlace(Band band, Rows share, int process) {
        int middle = share.from() + share.count() / 2;
        Predicate<Rows> isServed =
                rows -> reads.window(band, lookingAhead(rows)).isHeldBy(process);
        if (share.isEmpty() || !isServed.test(new Rows(middle, middle + 1))) {
            return new Rows(0, 0);
        }
        int from = share.from();
        for (int rim = 1; !isServed.test(new Rows(from, middle + 1)); rim *= 2) {
            from = (int) Math.min(middle, (long) share.from() + rim);
        }
        int to = share.to();
        for (int rim = 1; !isServed.test(new Rows(middle, to)); rim *= 2) {
            to = (int) Math.max(middle + 1, (long) share.to() - rim);
        }
        return new Rows(from, to);
    }
}
