package dev.heddle.runtime.mpi.halo;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.format.KernelDescriptor.Order;
import dev.heddle.runtime.format.Split;
import dev.heddle.runtime.mpi.grid.Layouts;
import dev.heddle.runtime.mpi.grid.Shares;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.grid.Use;
import dev.heddle.runtime.mpi.job.MpiSettings;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides which arrays of a launch a process needs windows of, which it needs whole, and which indices may be cut. */
public final class Reads {
    /** A total that must keep its order takes a launch for each row that is cut. This many elements pay for one. */
    private static final long ELEMENTS_PER_LAUNCH = 1 << 20;

    private static final int LAUNCHES_PER_PROCESS = 4;

    /** An array of less than this part of the index space costs little, however it is read. */
    private static final int SMALL_SHARE = 8;

    private final Launch launch;
    private final KernelDescriptor kernel;
    private final Node node;
    private final CellsRead cells;

    /** The first index, and the others along which all arrays that have bands can have windows. */
    private final List<Along> alongs = new ArrayList<>();

    /** With the reason for each. */
    private final Map<Integer, String> whole = new TreeMap<>();

    private final int cuttable;

    /** Takes how many steps the launch makes, or 0 unless it is {@code Steps}. */
    public Reads(Launch launch, int steps, Node node) {
        this.launch = launch;
        this.kernel = launch.descriptor();
        this.node = node;
        cells = new CellsRead(launch, Math.max(1, steps));
        for (Split.Cut cut : kernel.split().cuts()) {
            Along along = new Along(launch, Math.max(1, steps), cut, cells, node);
            if (cut.index() == 0 || along.isMovable()) {
                alongs.add(along);
            }
        }
        kernel.split().whole().forEach(array -> whole.put(array, whyWhole(array)));
        whole.putAll(alongs.get(0).unbanded());
        cuttable = allowedByOrder(alongs.stream()
                .filter(along -> along.index() == 0 || pays(along, steps > 0))
                .mapToInt(along -> 1 << along.index())
                .sum());
    }

    public static void requireSmall(Launch launch, MpiSettings settings, String what, long bytes, String reason) {
        if (bytes > settings.gatherBytes()) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "%s: cannot be split between processes. Each would need all of %s, since %s. That is %d bytes, and"
                            + " %s allows %d MiB",
                    launch.descriptor().name(),
                    what,
                    reason,
                    bytes,
                    MpiSettings.GATHER_PROPERTY,
                    settings.gatherMebibytes()));
        }
    }

    public Launch launch() {
        return launch;
    }

    public CellsRead cells() {
        return cells;
    }

    public Optional<Along> along(int index) {
        return alongs.stream().filter(along -> along.index() == index).findFirst();
    }

    public boolean mayCut(int index) {
        return (cuttable >> index & 1) != 0;
    }

    /** Whether the kernel reads more of an array than its shape. */
    public boolean isRead(int array) {
        return isWhole(array) || alongs.get(0).cut().band(array).isPresent();
    }

    /** Whether every process needs a copy of an array. */
    public boolean isWhole(int array) {
        return whole.containsKey(array);
    }

    /** Readies the launch's grids for it, unless it is going to be refused. */
    public void arrange(Layouts layouts) {
        if (whole.keySet().stream()
                .allMatch(array -> bytes(array) <= node.settings().gatherBytes())) {
            List<View> others = new ArrayList<>(launch.arrays());
            launch.outputs().stream().filter(Objects::nonNull).forEach(others::add);
            layouts.arrange(
                    Stream.concat(outputs().stream(), arrays().stream()).toList(),
                    others,
                    launch.space(),
                    cuttable,
                    kernel.slicing().isPresent());
            if (kernel.kind().isStencilOrSweep()) {
                layouts.placeSlabs(launch);
            }
        }
    }

    /** Refuses a launch that needs too large an array whole. */
    void requireSmallArrays() {
        whole.forEach((array, reason) -> requireSmall(
                launch,
                node.settings(),
                kernel.arrays().get(array).name() + " "
                        + Arrays.toString(launch.arrays().get(array).shape()),
                bytes(array),
                reason));
    }

    /** Follows an output, or else the largest array that is about as long as the index space. */
    Shares shares() {
        Box space = launch.space();
        return outputs().stream()
                .findFirst()
                .or(() -> arrays().stream()
                        .filter(this::spansSpace)
                        .max(Comparator.comparingLong(use -> use.view().size())))
                .map(leader -> Shares.following(leader, space, cuttable, node))
                .orElseGet(() -> Shares.even(space, cuttable, node));
    }

    /** The first index, and the others that are cut. */
    List<Along> windowed(Shares shares) {
        return alongs.stream()
                .filter(along -> along.index() == 0 || shares.count(along.index()) > 1)
                .toList();
    }

    /** This process's arrays, but for those with windows of their grids, whose places are for those. */
    List<View> gather(Scratch scratch) {
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int array = 0; array < arrays.size(); array++) {
            View view = arrays.get(array);
            if (isWhole(array)) {
                arrays.set(array, SplitStorage.of(view).replicas().copyOf(view, node));
            } else if (!isRead(array)) {
                arrays.set(array, scratch.shapeOf(view));
            }
        }
        return arrays;
    }

    /** Those that have an axis for each index that may be cut. */
    private List<Use> outputs() {
        List<Integer> kept = IntStream.of(kernel.keptIndices()).boxed().toList();
        List<Integer> axes = indices().map(kept::indexOf).boxed().toList();
        return indices().anyMatch(index -> mayCut(index) && axes.get(index) < 0)
                ? List.of()
                : launch.outputs().stream()
                        .filter(Objects::nonNull)
                        .map(output -> new Use(output, axes))
                        .toList();
    }

    private List<Use> arrays() {
        return IntStream.range(0, launch.arrays().size())
                .filter(array -> isRead(array) && !isWhole(array))
                .mapToObj(array -> new Use(
                        launch.arrays().get(array),
                        indices()
                                .mapToObj(index -> along(index)
                                        .flatMap(along -> along.cut().band(array))
                                        .map(Split.Band::axis)
                                        .orElse(-1))
                                .toList()))
                .toList();
    }

    private boolean spansSpace(Use use) {
        Box space = launch.space();
        int array = launch.arrays().indexOf(use.view());
        return alongs.stream().filter(along -> mayCut(along.index())).allMatch(along -> {
            int index = along.index();
            int axis = use.axes().get(index);
            int slack = space.extent(index) / SMALL_SHARE + 2;
            return axis < 0
                    || (use.view().extent(axis) > space.upper(index) - slack
                            && cells.offsets(array, axis, index).magnitude() <= Math.max(slack, along.before()));
        });
    }

    /**
     * A large array that does not move with an inner index would have to be fetched across it. And a deep halo that wraps
     * would show the kernel wrong indices, which only the first can put right.
     */
    private boolean pays(Along along, boolean forSteps) {
        boolean strands = IntStream.range(0, launch.arrays().size())
                .anyMatch(array -> isRead(array)
                        && !isWhole(array)
                        && along.cut().band(array).isEmpty()
                        && launch.arrays().get(array).rank() > 1
                        && launch.arrays().get(array).size() > launch.space().size() / SMALL_SHARE);
        return !strands && !(forSteps && along.cut().origin().isPresent() && DeepSteps.wraps(along));
    }

    /** Of some indices, those that can be cut together without changing the promised order. */
    private int allowedByOrder(int movable) {
        Box space = launch.space();
        if (kernel.placing().isListed()) {
            return 1;
        } else if (kernel.kind() == Kind.REDUCE && kernel.keptIndices().length == 0) {
            long launches =
                    Math.max((long) LAUNCHES_PER_PROCESS * node.processes(), space.size() / ELEMENTS_PER_LAUNCH);
            int last = 0;
            for (long rows = space.extent(0); last + 1 < space.rank() && rows <= launches; ) {
                rows *= space.extent(++last);
            }
            return kernel.order() == Order.ANY ? movable : movable & ((2 << last) - 1);
        } else if ((kernel.kind() == Kind.REDUCE || kernel.kind().isScan())
                && kernel.indices().get(0).folded()) {
            // Subtrees are whole rows. With too few of those, each process folds whole lines instead.
            boolean hasLines = indices()
                    .anyMatch(index ->
                            index > 0 && (movable >> index & 1) != 0 && space.extent(index) >= node.processes());
            return space.extent(0) < node.processes() && hasLines ? movable & ~1 : 1;
        }
        return movable;
    }

    private IntStream indices() {
        return IntStream.range(0, launch.space().rank());
    }

    private long bytes(int array) {
        View view = launch.arrays().get(array);
        return view.size() * view.type().bytes();
    }

    private String whyWhole(int array) {
        String index = kernel.indices().get(0).name();
        return alongs.get(0).cut().pinned() && kernel.arrays().get(array).access() != KernelDescriptor.Access.ANYWHERE
                ? "the kernel reads another array both near " + index + " and elsewhere"
                : "its subscripts do not all follow the first index, " + index + " (for a boundary, use @Boundary)";
    }
}
