package dev.heddle.runtime.mpi.halo;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Split.Band;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.Shares;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.job.MpiSettings;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code Steps} with one exchange for each time tile.
 *
 * <p>A process sends the cells at the faces of its block, as deep as a tile's steps reach. While they travel it steps its
 * block in place, which goes wrong from each cut inwards, as far as the halo is deep. Those cells are then made good
 * from a strip of three halos at each face: the neighbour's, their own old values, and those next to them. So a grid needs no
 * spare cells, and the wrapped device sees ordinary launches that it can fuse as it likes.
 */
public final class DeepSteps {
    /** The cell updates that would fit in the time of one exchange of small halos. */
    public static final double EXCHANGE_IN_CELLS = 200_000;

    private static final int DEEPEST_CHOSEN = 64;

    /** A block is this many times as wide as its halos, so that their edges add little to their faces. */
    private static final int FACE_PER_EDGE = 4;

    private final Node node;
    private final Reads reads;
    private final Launch launch;
    private final KernelDescriptor kernel;
    private final Shares shares;
    private final List<Axis> axes = new ArrayList<>();

    /** An index along which the arrays have windows, and the extent of the states there. */
    private record Axis(Along along, int extent, int reach, boolean wraps) {
        int index() {
            return along.index();
        }
    }

    /** Cells to advance, with this process's arguments for the wider window that they depend on. */
    private record Part(Box box, Box window, Frame frame, List<View> arrays) {}

    private DeepSteps(Node node, Reads reads) {
        reads.requireSmallArrays();
        this.node = node;
        this.reads = reads;
        launch = reads.launch();
        kernel = launch.descriptor();
        shares = reads.shares();
        View first = Objects.requireNonNull(launch.outputs().get(0));
        for (Along along : reads.windowed(shares)) {
            int index = along.index();
            int reach = along.halos().stream().mapToInt(Along.Halo::reach).max().orElse(0);
            boolean isWhole = shares.count(index) == 1
                    && along.roaming().isEmpty()
                    && 2L * launch.space().extent(index) > first.extent(index);
            if (!isWhole) {
                axes.add(new Axis(along, first.extent(index), reach, wraps(along)));
            }
        }
    }

    /** Empty where the states and coefficients cannot all be cut to the same boxes. */
    public static Optional<DeepSteps> of(Node node, Reads reads) {
        return Optional.of(new DeepSteps(node, reads)).filter(DeepSteps::applies);
    }

    static boolean wraps(Along along) {
        return along.halos().stream()
                .anyMatch(halo -> halo.reach() > 0 && along.sides(halo.band()).areBoth(Edge.WRAP));
    }

    public void run(int steps) {
        int tiles = (steps - 1) / deepest(steps) + 1;
        int deepest = (steps - 1) / tiles + 1;
        try (Scratch scratch = Scratch.forStrips(node)) {
            List<View> gathered = reads.gather(scratch);
            Exchange coefficients = new Exchange(node);
            Exchange halos = new Exchange(node);
            Exchange results = new Exchange(node);
            List<Part> inPlace = new ArrayList<>();
            List<Part> strips = new ArrayList<>();
            for (int process = 0; process < node.processes(); process++) {
                boolean own = process == node.rank();
                Box interior = interior(process, deepest);
                List<Box> boxes = Boxes.without(shares.of(process), interior);
                int stripCount = boxes.size();
                if (!interior.isEmpty()) {
                    boxes.add(interior);
                }
                for (int number = 0; number < boxes.size(); number++) {
                    Box box = boxes.get(number);
                    boolean isStrip = number < stripCount;
                    Part part = new Part(box, widened(box, deepest), new Frame(launch), new ArrayList<>(gathered));
                    List<Patch> patches = patches(part);
                    for (int array = 0; array < patches.size(); array++) {
                        Patch patch = patches.get(array);
                        if (isStrip && isState(array)) {
                            View copy = patch.copy(halos, process, node, scratch, matters(process, deepest));
                            part.arrays.set(array, copy);
                            results.push(
                                    process,
                                    own ? copy.slice(part.frame.shifted(box)) : null,
                                    launch.arrays().get(array).slice(box));
                        } else if (reads.isWhole(array) && own) {
                            part.arrays.set(array, patch.of(gathered.get(array), node, scratch));
                        } else if (!reads.isWhole(array) && reads.isRead(array)) {
                            part.arrays.set(array, patch.supply(coefficients, process, node, scratch, cells -> true));
                        }
                    }
                    if (own) {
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
            long cells = shares.of(node.rank()).size();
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
        return IntStream.range(0, launch.arrays().size()).noneMatch(array -> isState(array) && reads.isWhole(array))
                && axes.stream().allMatch(this::applies);
    }

    private boolean applies(Axis axis) {
        Along along = axis.along;
        boolean applies = !along.halos().isEmpty()
                && !along.cut().pinned()
                && kernel.sweptIndex() != axis.index()
                && axis.extent + 2L * MpiSettings.MAX_DEPTH * axis.reach <= Integer.MAX_VALUE
                && along.halos().stream()
                                .filter(halo -> isState(halo.array()) && halo.axis() == axis.index())
                                .count()
                        == kernel.results().size();
        if (axis.wraps) {
            applies &= along.roaming().isEmpty()
                    && launch.space().extent(axis.index()) >= axis.extent
                    && axis.reach <= axis.extent
                    && (along.cut().origin().isEmpty() || along.cut().period().isPresent());
        }
        for (Along.Halo halo : along.halos()) {
            View array = along.array(halo.band());
            applies &= array.extent(halo.axis()) == axis.extent
                    && !array.isEmpty()
                    && !(axis.wraps
                            && halo.reach() > 0
                            && !along.sides(halo.band()).areBoth(Edge.WRAP));
        }
        return applies;
    }

    /** One for each array. The part's frame is told of them. */
    private List<Patch> patches(Part part) {
        List<Patch> patches = launch.arrays().stream().map(Patch::new).toList();
        Box elements = computed(part.window);
        for (Axis axis : axes) {
            elements = axis.wraps ? Rows.of(launch.space(), axis.index()).in(elements, axis.index()) : elements;
        }
        for (Axis axis : axes) {
            Along along = axis.along;
            Rows rows = Rows.of(part.window, axis.index());
            part.frame.setOrigin(along.cut(), rows.from(), axis.wraps ? axis.extent : 0);
            for (Band band : along.cut().bands()) {
                if (!along.unbanded().containsKey(band.array())) {
                    Window window = band.isNear()
                            ? Window.wrapping(along.array(band), band.axis(), rows)
                            : along.window(band, elements);
                    patches.get(band.array()).add(window);
                    part.frame.setWindow(band, window.origin(), window.extent());
                }
            }
        }
        return patches;
    }

    /** Whether so many steps can carry some cells of a state into a share. A star takes a step for each axis that lies between. */
    private Predicate<Box> matters(int process, int depth) {
        if (axes.size() <= depth || (depth > 1 && !toleratesStaleCells())) {
            return cells -> true;
        }
        long axesAtOnce = kernel.footprint().reads().stream()
                .filter(read -> isState(read.array()))
                .mapToLong(read -> axes.stream()
                        .filter(axis -> reads.cells()
                                        .offsets(read, axis.index(), axis.index())
                                        .magnitude()
                                > 0)
                        .count())
                .max()
                .orElse(0);
        Box share = shares.of(process);
        return cells -> axes.stream()
                        .filter(axis -> Rows.of(cells, axis.index())
                                .within(Rows.of(share, axis.index()))
                                .isEmpty())
                        .count()
                <= axesAtOnce * depth;
    }

    /**
     * A tile costs about one more step, for its trip to memory, and an exchange. Each of its steps costs three halos at
     * every cut. The sum is least where the two are equal.
     */
    private int deepest(int steps) {
        double stripsPerStep = 0;
        double fitting = DEEPEST_CHOSEN;
        int most = steps;
        for (Axis axis : axes) {
            if (axis.reach > 0) {
                int count = shares.count(axis.index());
                double rows = Math.max(1.0, (double) launch.space().extent(axis.index()) / count);
                int ends = axis.wraps || count > 2 ? 2 : 1;
                stripsPerStep += 3.0 * ends * axis.reach / rows;
                fitting = Math.min(fitting, rows / axis.reach / (axes.size() > 1 ? FACE_PER_EDGE * ends : 1));
                most = axis.wraps ? Math.min(most, axis.extent / axis.reach) : most;
            }
        }
        if (stripsPerStep == 0) {
            return steps;
        }
        double perTile =
                1 + EXCHANGE_IN_CELLS * node.processes() / launch.space().size();
        int chosen = (int) Math.min(fitting, Math.sqrt(perTile / stripsPerStep));
        return Math.max(
                1, Math.min(most, node.settings().depth() > 0 ? node.settings().depth() : chosen));
    }

    /** The cells whose whole window a process owns, or none if they are too few to be worth a launch. */
    private Box interior(int process, int depth) {
        Box interior = shares.of(process);
        Box none = interior.with(0, 0, 0);
        for (View state : launch.outputs()) {
            View cells = Objects.requireNonNull(state);
            for (Axis axis : axes) {
                int halo = depth * axis.reach;
                Rows owned = SplitStorage.ownedRows(cells, axis.index(), process);
                Rows rows = Rows.of(interior, axis.index())
                        .within(new Rows(
                                owned.from() == 0 && !axis.wraps ? 0 : owned.from() + halo,
                                owned.to() == axis.extent && !axis.wraps ? axis.extent : owned.to() - halo));
                if (rows.count() < Math.max(1, halo)) {
                    return none;
                }
                interior = rows.in(interior, axis.index());
            }
        }
        Box window = widened(interior, depth);
        for (View state : interior.isEmpty() ? List.<View>of() : launch.outputs()) {
            View cells = Objects.requireNonNull(state);
            for (Axis axis : axes) {
                cells = Rows.of(window, axis.index()).sliceOf(cells, axis.index());
            }
            if (!SplitStorage.isOwned(cells, process)) {
                return none;
            }
        }
        return interior;
    }

    private void advance(Part part, int first, int depth) {
        if (toleratesStaleCells()) {
            node.agreement().write(() -> node.local().steps(launch(part, stepped(part), first), depth));
        } else {
            for (int step = 0; step < depth; step++) {
                Launch single = launch(part, widened(part.box, depth - 1 - step), first + step);
                node.agreement().write(() -> node.local().steps(single, 1));
            }
        }
    }

    /** The cells of a part's window that take every step, where stale ones do no harm. */
    private Box stepped(Part part) {
        Box box = part.window;
        for (Axis axis : axes) {
            int margin = toleratesFalseEdges(axis.along) ? 0 : axis.reach;
            Rows window = Rows.of(box, axis.index());
            box = box.with(
                    axis.index(),
                    window.from() + (axis.wraps || window.from() > 0 ? margin : 0),
                    window.to() - (axis.wraps || window.to() < axis.extent ? margin : 0));
        }
        return box;
    }

    private Launch launch(Part part, Box cells, int first) {
        List<@Nullable View> states = new ArrayList<>();
        kernel.results()
                .forEach(result -> states.add(part.arrays.get(result.state().orElseThrow())));
        Launch start = part.frame.launch(part.arrays, states, computed(cells));
        long[] scalars = new long[start.scalars().length];
        kernel.advance(start.scalars(), first, scalars);
        return start.with(part.arrays, scalars, states);
    }

    private Box computed(Box cells) {
        Box box = Boxes.common(cells, launch.space());
        for (Axis axis : axes) {
            box = axis.wraps ? Rows.of(cells, axis.index()).in(box, axis.index()) : box;
        }
        return box;
    }

    /** Whether cells that have gone wrong may be stepped on, or else could raise a failure that Java would not. */
    private boolean toleratesStaleCells() {
        return switch (kernel.split().hazard()) {
            case NONE -> true;
            case EDGES -> kernel.taps().stream().allMatch(this::staysInside);
            case ANY -> false;
        };
    }

    /** Whether the boundary rules may be applied at a cut too. A launch over a whole window is fused best. */
    private boolean toleratesFalseEdges(Along along) {
        return along.halos().stream()
                .allMatch(halo -> halo.reach() == 0
                        || (isState(halo.array()) && !along.sides(halo.band()).include(Edge.THROW)));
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

    private boolean isState(int array) {
        return kernel.resultFor(array) >= 0;
    }

    /** A box with all that so many steps reach from it. */
    private Box widened(Box cells, int steps) {
        Box box = cells;
        for (Axis axis : axes) {
            int index = axis.index();
            Rows wide = new Rows(cells.lower(index) - steps * axis.reach, cells.upper(index) + steps * axis.reach);
            box = (axis.wraps ? wide : wide.within(new Rows(0, axis.extent))).in(box, index);
        }
        return box;
    }
}
