package dev.heddle.runtime.mpi;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.backend.Windows;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Split.Band;
import dev.heddle.runtime.mpi.Reads.Halo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code Steps} with one exchange for each time tile.
 *
 * <p>A process sends the rows at the ends of its share, as many as a tile's steps reach. While they travel it steps its
 * share in place, which goes wrong from each cut inwards, as far as the halo is deep. Those rows are then made good
 * from a strip of three halos: the neighbour's, their own old values, and those next to them. So a grid needs no spare
 * rows, and the wrapped device sees ordinary launches that it can fuse as it likes.
 */
final class DeepSteps {
    /** The cell updates that would fit in the time of one exchange of small halos. */
    private static final double EXCHANGE_IN_CELLS = 200_000;

    private static final int DEEPEST_CHOSEN = 64;

    private final Node node;
    private final Reads reads;
    private final Launch launch;
    private final KernelDescriptor kernel;
    private final int extent;
    private final int reach;
    private final boolean wraps;
    private final Cuts cuts;

    /** Rows to advance, with this process's arguments for the wider window that they depend on. */
    private record Part(Rows rows, Rows window, List<View> arrays) {}

    private DeepSteps(Node node, Reads reads) {
        this.node = node;
        this.reads = reads;
        launch = reads.launch();
        kernel = launch.descriptor();
        View first = Objects.requireNonNull(launch.outputs().get(0));
        extent = first.extent(0);
        reach = reads.halos().stream().mapToInt(Halo::reach).max().orElse(0);
        wraps = reads.halos().stream()
                .anyMatch(band -> band.reach() > 0 && reads.sides(band).areBoth(Edge.WRAP));
        cuts = Cuts.following(first, 0, Rows.of(launch.space()), node.processes());
    }

    /** Empty where the states and coefficients cannot all be cut to the same rows. */
    static Optional<DeepSteps> of(Node node, Reads reads) {
        return Optional.of(new DeepSteps(node, reads)).filter(DeepSteps::applies);
    }

    void run(int steps) {
        int tiles = (steps - 1) / deepest(steps) + 1;
        int halo = ((steps - 1) / tiles + 1) * reach;
        try (Scratch scratch = new Scratch(node)) {
            List<View> gathered = reads.gather(node, scratch);
            Exchange coefficients = new Exchange(node);
            Exchange halos = new Exchange(node);
            Exchange results = new Exchange(node);
            List<Part> inPlace = new ArrayList<>();
            List<Part> strips = new ArrayList<>();
            for (int process = 0; process < node.processes(); process++) {
                Rows share = cuts.of(process);
                Rows interior = interior(process, halo);
                for (Rows rows : share.cutAround(interior.isEmpty() ? share : interior)) {
                    Part part = new Part(rows, widened(rows, halo), new ArrayList<>(gathered));
                    boolean isStrip = !rows.equals(interior);
                    for (Halo band : reads.halos()) {
                        Window window = Window.wrapping(reads.array(band), band.axis(), part.window);
                        View supplied = isStrip && isState(band)
                                ? window.copy(halos, process, node, scratch)
                                : window.supply(coefficients, process, node, scratch);
                        part.arrays.set(band.array(), supplied);
                        if (isStrip && isState(band)) {
                            View good = process == node.rank()
                                    ? relative(rows, part).sliceOf(supplied, 0)
                                    : null;
                            results.push(process, good, rows.sliceOf(reads.array(band), 0));
                        }
                    }
                    for (Band band : reads.roaming()) {
                        part.arrays.set(
                                band.array(),
                                reads.window(band, computed(part.window)).supply(coefficients, process, node, scratch));
                    }
                    if (process == node.rank()) {
                        (isStrip ? strips : inPlace).add(part);
                    }
                }
            }
            coefficients.run();
            results.reserve();
            node.local()
                    .reserve(
                            Stream.concat(inPlace.stream(), strips.stream())
                                    .map(part -> launch(part, stepped(part), 0))
                                    .toList(),
                            true);
            long cells = cuts.of(node.rank()).across(launch.space()).size();
            for (int tile = 0, done = 0; tile < tiles; tile++) {
                int first = done;
                int depth = (steps - done) / (tiles - tile);
                halos.runDuring(cells * depth, true, () -> inPlace.forEach(part -> advance(part, first, depth)));
                strips.forEach(part -> advance(part, first, depth));
                results.run();
                done += depth;
            }
        }
    }

    private boolean applies() {
        boolean applies = reads.movesIndex()
                && kernel.sweptIndex() != 0
                && extent + 2L * MpiSettings.MAX_DEPTH * reach <= Integer.MAX_VALUE
                && !(wraps && !reads.roaming().isEmpty())
                && reads.halos().stream()
                                .filter(band -> isState(band) && band.axis() == 0)
                                .count()
                        == kernel.results().size()
                && !(wraps && (launch.space().extent(0) < extent || reach > extent))
                && !(wraps
                        && kernel.split().origin().isPresent()
                        && kernel.split().period().isEmpty());
        for (Halo band : reads.halos()) {
            applies &= reads.array(band).extent(band.axis()) == extent
                    && !reads.array(band).isEmpty()
                    && !(wraps && band.reach() > 0 && !reads.sides(band).areBoth(Edge.WRAP));
        }
        return applies;
    }

    /**
     * A tile costs about one more step, for its trip to memory, and an exchange. Each of its steps costs three halos at
     * every cut. The sum is least where the two are equal.
     */
    private int deepest(int steps) {
        if (reach == 0) {
            return steps;
        }
        double rows = Math.max(1.0, (double) launch.space().extent(0) / node.processes());
        double perTile =
                1 + EXCHANGE_IN_CELLS * node.processes() / launch.space().size();
        int ends = wraps || node.processes() > 2 ? 2 : 1;
        double best = Math.sqrt(perTile * rows / (3.0 * ends * reach));
        int chosen = (int) Math.min(DEEPEST_CHOSEN, Math.min(best, rows / reach));
        int depth = node.settings().depth() > 0 ? node.settings().depth() : chosen;
        return Math.max(1, wraps ? Math.min(depth, extent / reach) : depth);
    }

    /** The rows whose whole window a process owns, or none if they are too few to be worth a launch. */
    private Rows interior(int process, int halo) {
        Rows interior = cuts.of(process);
        for (Halo band : reads.halos()) {
            if (isState(band)) {
                Rows owned = SplitStorage.ownedRows(reads.array(band), 0, process);
                interior = interior.within(new Rows(
                        owned.from() == 0 && !wraps ? 0 : owned.from() + halo,
                        owned.to() == extent && !wraps ? extent : owned.to() - halo));
            }
        }
        return interior.count() >= halo ? interior : new Rows(0, 0);
    }

    private void advance(Part part, int first, int depth) {
        if (toleratesStaleRows()) {
            node.agreement().write(() -> node.local().steps(launch(part, stepped(part), first), depth));
        } else {
            for (int step = 0; step < depth; step++) {
                Launch single = launch(part, widened(part.rows, (depth - 1 - step) * reach), first + step);
                node.agreement().write(() -> node.local().steps(single, 1));
            }
        }
    }

    /** The rows of a part's window that take every step, where stale ones do no harm. */
    private Rows stepped(Part part) {
        int margin = toleratesFalseEdges() ? 0 : reach;
        Rows window = part.window;
        return new Rows(
                window.from() + (wraps || window.from() > 0 ? margin : 0),
                window.to() - (wraps || window.to() < extent ? margin : 0));
    }

    private Launch launch(Part part, Rows rows, int first) {
        long[] scalars = reads.scalars(part.arrays, part.window.from(), computed(part.window));
        kernel.split().period().ifPresent(scalar -> scalars[scalar] = wraps ? extent : 0);
        kernel.advance(scalars, first, scalars);
        List<@Nullable View> states = new ArrayList<>();
        kernel.results()
                .forEach(result -> states.add(part.arrays.get(result.state().orElseThrow())));
        Box space = relative(computed(rows), part).across(launch.space());
        Windows windows = reads.windows(part.window.from(), computed(part.window), wraps ? extent : 0);
        return new Launch(launch.kernel(), part.arrays, scalars, states, space, windows);
    }

    private Rows computed(Rows rows) {
        return wraps ? rows : rows.within(Rows.of(launch.space()));
    }

    /** Whether rows that have gone wrong may be stepped on, or else could raise a failure that Java would not. */
    private boolean toleratesStaleRows() {
        return switch (kernel.split().hazard()) {
            case NONE -> true;
            case EDGES -> kernel.taps().stream().allMatch(this::staysInside);
            case ANY -> false;
        };
    }

    /** Whether the boundary rules may be applied at a cut too. A launch over a whole window is fused best. */
    private boolean toleratesFalseEdges() {
        return reads.halos().stream()
                .allMatch(band -> band.reach() == 0
                        || (isState(band) && !reads.sides(band).include(Edge.THROW)));
    }

    private boolean staysInside(KernelDescriptor.Tap tap) {
        View array = launch.arrays().get(tap.array());
        boolean inside = !array.isEmpty();
        for (int axis = 0; axis < array.rank(); axis++) {
            KernelDescriptor.Subscript subscript = tap.subscripts().get(axis);
            inside &= !kernel.arrays().get(tap.array()).edges().get(axis).include(Edge.THROW)
                    || (launch.space().lower(subscript.index()) + subscript.offset() >= 0
                            && launch.space().upper(subscript.index())
                                    <= (long) array.extent(axis) - subscript.offset());
        }
        return inside;
    }

    private boolean isState(Halo band) {
        return kernel.resultFor(band.array()) >= 0;
    }

    private Rows widened(Rows rows, int halo) {
        Rows wide = new Rows(rows.from() - halo, rows.to() + halo);
        return wraps ? wide : wide.within(new Rows(0, extent));
    }

    private static Rows relative(Rows rows, Part part) {
        return new Rows(rows.from() - part.window.from(), rows.to() - part.window.from());
    }
}
