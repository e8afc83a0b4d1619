package dev.heddle.runtime.mpi.halo;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.format.Split.Band;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.Shares;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a kernel over its index space, which is shared out among the processes. A process cuts its share into an
 * interior, which reads the grids where they lie while the halos travel, and a thin rim at each face, which reads copies.
 */
public final class Traversal {
    private final Node node;
    private final Reads reads;
    private final Launch launch;
    private final Shares shares;
    private final List<Along> windowed;
    private final int lookahead;
    private final List<List<Box>> partsByProcess;

    /** A box of the index space, with the arguments that this process has for it. */
    public record Part(Box box, Frame frame, List<View> arrays) {
        /** For some of its elements. The axes of the outputs must count their indices as the kernel does. */
        public Launch launch(Box some, List<@Nullable View> outputs) {
            return frame.launch(arrays, outputs, some);
        }

        public Launch launch(List<@Nullable View> outputs) {
            return launch(box, outputs);
        }
    }

    /** Refuses a launch that needs too large an array whole. */
    public Traversal(Node node, Reads reads) {
        this(node, reads, 0);
    }

    /** Lets every part be run on so many more rows of the first index, as far as the space goes. */
    public Traversal(Node node, Reads reads, int lookahead) {
        reads.requireSmallArrays();
        this.node = node;
        this.reads = reads;
        this.launch = reads.launch();
        this.lookahead = lookahead;
        shares = reads.shares();
        windowed = reads.windowed(shares);
        partsByProcess =
                IntStream.range(0, node.processes()).mapToObj(this::cutShare).toList();
    }

    public Launch launch() {
        return launch;
    }

    public Shares shares() {
        return shares;
    }

    /** In row-major order of their corners. */
    List<Box> parts(int process) {
        return partsByProcess.get(process);
    }

    /** Where a part's halos start along an index. */
    int origin(Box part, int index) {
        for (Along along : windowed) {
            if (along.index() == index) {
                return Math.max(0, part.lower(index) - along.before());
            }
        }
        return 0;
    }

    /** Fetches what this process reads, hands over each of its parts as soon as that is there, and returns them in order. */
    public List<Part> run(Scratch scratch, Consumer<Part> action) {
        return run(scratch, null, action);
    }

    /** The same for an action that writes the outputs, of which this takes the memory first if the launch reads them. */
    List<Part> run(Scratch scratch, @Nullable Outputs written, Consumer<Part> action) {
        List<View> gathered = reads.gather(scratch);
        Exchange halos = new Exchange(node);
        List<Part> parts = new ArrayList<>();
        List<Part> ready = new ArrayList<>();
        List<Part> waiting = new ArrayList<>();
        for (int process = 0; process < node.processes(); process++) {
            boolean own = process == node.rank();
            for (Box box : parts(process)) {
                Frame frame = new Frame(launch);
                List<Patch> patches = patches(box, frame);
                List<View> arrays = new ArrayList<>(gathered);
                boolean inPlace = true;
                for (int array = 0; array < arrays.size(); array++) {
                    Patch patch = patches.get(array);
                    if (reads.isWhole(array) && own) {
                        arrays.set(array, patch.of(gathered.get(array), node, scratch));
                    } else if (!reads.isWhole(array) && reads.isRead(array)) {
                        inPlace &= own && patch.isHeldBy(process);
                        arrays.set(array, patch.supply(halos, process, node, scratch, isRead(array, box)));
                    }
                }
                if (own) {
                    Part part = new Part(box, frame, arrays);
                    parts.add(part);
                    (inPlace ? ready : waiting).add(part);
                }
            }
        }
        long cells = ready.stream().mapToLong(part -> part.box.size()).sum();
        boolean overwrites = written != null && launch.mayWriteItsArrays();
        if (written != null && overwrites) {
            written.reserve(node.local(), parts);
        }
        halos.runDuring(cells, overwrites, () -> ready.forEach(action));
        waiting.forEach(action);
        return parts;
    }

    /** One for each array. The frame is told of them. */
    private List<Patch> patches(Box part, Frame frame) {
        List<Patch> patches = launch.arrays().stream().map(Patch::new).toList();
        Box box = lookingAhead(part);
        for (Along along : windowed) {
            int index = along.index();
            int origin = origin(part, index);
            if (index > 0 || !along.halos().isEmpty()) {
                frame.setOrigin(along.cut(), origin, 0);
            }
            BiConsumer<Band, Window> add = (band, window) -> {
                patches.get(band.array()).add(window);
                frame.setWindow(band, window.origin(), window.extent());
            };
            for (Along.Halo halo : along.halos()) {
                Band band = halo.band();
                Rows read = new Rows(box.lower(index) - halo.before(), box.upper(index) + halo.after());
                add.accept(band, Window.forReading(along.array(band), band.axis(), along.sides(band), origin, read));
            }
            along.roaming().forEach(band -> add.accept(band, along.window(band, box)));
        }
        return patches;
    }

    /** Leaves out the edges and corners of a patch that no read of the footprint comes to. */
    private Predicate<Box> isRead(int array, Box part) {
        KernelDescriptor kernel = launch.descriptor();
        return box -> {
            if (windowed.size() == 1) {
                return true;
            }
            CellsRead cells = new CellsRead(kernel, launch.arrays(), launch.scalars(), lookingAhead(part), 1);
            View some = launch.arrays().get(array).slice(box);
            return kernel.footprint().reads().stream()
                    .anyMatch(read -> read.array() == array && cells.meets(read, some));
        };
    }

    private Box lookingAhead(Box box) {
        return box.with(0, box.lower(0), (int) Math.min(launch.space().upper(0), (long) box.upper(0) + lookahead));
    }

    private List<Box> cutShare(int process) {
        Box share = shares.of(process);
        if (share.isEmpty()) {
            return List.of();
        }
        Box interior = share;
        for (Along along : windowed) {
            interior = interior(along, share, process).in(interior, along.index());
        }
        List<Box> parts = Boxes.without(share, interior);
        if (!interior.isEmpty()) {
            parts.add(interior);
        }
        parts.sort(Boxes::compare);
        return parts;
    }

    private Rows interior(Along along, Box box, int process) {
        Rows share = Rows.of(box, along.index());
        int ahead = along.index() == 0 ? lookahead : 0;
        List<Rows> inPlace = new ArrayList<>();
        for (Along.Halo halo : along.halos()) {
            View array = along.array(halo.band());
            Sides sides = along.sides(halo.band());
            Rows owned = SplitStorage.ownedRows(array, halo.axis(), process);
            boolean hasStart = owned.from() == 0 && !(sides.areBoth(Edge.WRAP) && halo.before() > 0);
            boolean hasEnd =
                    owned.to() == array.extent(halo.axis()) && !(Window.copiesBeyondEnd(sides) && halo.after() > 0);
            if (!reads.isWhole(halo.array())) {
                inPlace.add(new Rows(
                        hasStart ? 0 : owned.from() + along.before(),
                        hasEnd ? share.to() : owned.to() - halo.after() - ahead));
            }
        }
        for (Band band : along.roaming()) {
            if (!reads.isWhole(band.array())) {
                inPlace.add(servedInPlace(along, band, box, process));
            }
        }
        Rows interior = share;
        for (Rows served : inPlace) {
            // An array that lies otherwise is copied anyway, and should not stop the others from being read in place.
            interior = served.within(share).count() * 2L > share.count() ? interior.within(served) : interior;
        }
        return interior;
    }

    /** A share without the rims, each a power of two deep, that read rows of other processes. */
    private Rows servedInPlace(Along along, Band band, Box box, int process) {
        Rows share = Rows.of(box, along.index());
        Rows owned = SplitStorage.ownedRows(along.array(band), band.axis(), process);
        Predicate<Rows> isServed = rows -> {
            Window window = along.window(band, lookingAhead(rows.in(box, along.index())));
            return window.isSlice()
                    && window.origin() >= owned.from()
                    && window.origin() + window.extent() <= owned.to();
        };
        int middle = share.from() + share.count() / 2;
        if (!isServed.test(new Rows(middle, middle + 1))) {
            return Rows.NONE;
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
