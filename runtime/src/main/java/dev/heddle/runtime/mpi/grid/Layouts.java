package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts grids anew when a call needs that. A grid remembers the axes that calls have needed whole, and grids that are used
 * together pass those on, and follow the greatest {@link Choice} among them. Both only grow, so a program's grids soon settle.
 * The exception is a grid of which calls between them need every axis whole, which follows the latest. A
 * {@linkplain Slabs slab} follows only the grid in which it lies.
 */
public final class Layouts {
    /** A call that goes through less than this part of a grid fetches what it needs, and has no say in the blocks. */
    private static final double LEAST_PART = 1.0 / 16;

    private final Node node;

    /** Makes a call of all processes, with a fingerprint. */
    private final BiConsumer<Long, Runnable> call;

    private long choices;

    /** Blocks that were chosen for a grid of so many cells. The larger grid counts for more, and then the earlier choice. */
    record Choice(long cells, long number) {
        static final Comparator<Choice> ORDER =
                Comparator.comparingLong(Choice::cells).thenComparingLong(choice -> -choice.number);
    }

    /** A grid that a call goes through, with the axis along which each index moves, or -1. */
    private static final class Member {
        final SplitStorage grid;
        final int[] axes;

        /** The axes that this call needs whole. */
        int needs;

        Member(SplitStorage grid, int[] axes) {
            this.grid = grid;
            this.axes = axes;
        }

        int axesOf(int indices) {
            int mask = 0;
            for (int index = 0; index < axes.length; index++) {
                mask |= axes[index] >= 0 && (indices >> index & 1) != 0 ? 1 << axes[index] : 0;
            }
            return mask;
        }

        int indicesOf(int mask) {
            int indices = 0;
            for (int index = 0; index < axes.length; index++) {
                indices |= axes[index] >= 0 && (mask >> axes[index] & 1) != 0 ? 1 << index : 0;
            }
            return indices;
        }

        /** Whether it has an axis for each of some indices, in their order, so that its blocks can lie where the others' do. */
        boolean spans(int indices) {
            int last = -1;
            for (int index = 0; index < axes.length; index++) {
                if ((indices >> index & 1) != 0) {
                    if (axes[index] <= last) {
                        return false;
                    }
                    last = axes[index];
                }
            }
            return true;
        }

        boolean isLeftAnAxisBy(int whole) {
            View cells = grid.whole();
            return IntStream.range(0, cells.rank())
                    .anyMatch(axis -> cells.extent(axis) > 1 && (whole >> axis & 1) == 0);
        }

        /** Adds what the call needs, and then further axes, to what the grid remembers, as far as one is left to cut. */
        void keepWhole(int further) {
            int remembered = isLeftAnAxisBy(grid.wholeAxes | needs) ? grid.wholeAxes | needs : needs;
            grid.wholeAxes = isLeftAnAxisBy(remembered | further) ? remembered | further : remembered;
        }
    }

    public Layouts(Node node, BiConsumer<Long, Runnable> call) {
        this.node = node;
        this.call = call;
    }

    /** Readies a view's grid for it. */
    public void admit(View view) {
        if (isReshaped(view)) {
            SplitStorage grid = SplitStorage.of(view);
            if (!grid.isInRows()) {
                cut(grid, Blocks.rows(grid.whole().shape(), node.processes()));
                grid.choice = null;
            }
            grid.wholeAxes = ~1;
        }
    }

    public void admit(Launch launch) {
        launch.arrays().forEach(this::admit);
        launch.outputs().stream().filter(Objects::nonNull).forEach(this::admit);
    }

    /** The same for views of one shape that lie alike in grids of one shape, so that one process holds a cell of all. */
    public void admitAlike(List<View> views) {
        views.forEach(this::admit);
        for (View view : views) {
            SplitStorage grid = SplitStorage.of(view);
            SplitStorage first = SplitStorage.of(views.get(0));
            if (!grid.blocks().areCutLike(first.blocks())) {
                cut(grid, first.blocks());
                grid.wholeAxes = first.wholeAxes;
                grid.choice = first.choice;
            }
        }
    }

    public void arrangeCopy(View source, View target) {
        arrange(List.of(Use.whole(target), Use.whole(source)), List.of(), Boxes.all(target.shape()), -1, false);
    }

    /** Moves the slabs of a stencil or sweep to the part of a grid with which they are first used. */
    public void placeSlabs(Launch launch) {
        Slabs.of(launch).forEach((slab, blocks) -> {
            boolean isPlaced = slab.blocks().areOfSlab() && slab.blocks().haveCountsOf(blocks);
            if (!isPlaced && !blocks.cutAny(slab.wholeAxes)) {
                cut(slab, blocks);
                slab.choice = null;
            }
        });
    }

    /**
     * Readies the grids of a call, and lines them up.
     *
     * @param others the views that it takes besides
     * @param cuttable a bit for each index that may be cut
     * @param takesComponents whether a view that lacks an axis of its grid is one of several that make the grid up
     */
    public void arrange(List<Use> uses, List<View> others, Box space, int cuttable, boolean takesComponents) {
        if (node.processes() == 1) {
            return;
        }
        List<View> reshaped = Stream.concat(uses.stream().map(Use::view), others.stream())
                .filter(Layouts::isReshaped)
                .toList();
        reshaped.forEach(this::admit);
        Map<SplitStorage, Member> members = new LinkedHashMap<>();
        for (Use use : uses) {
            SplitStorage grid = SplitStorage.of(use.view());
            Placement placement = Placement.of(use.view()).orElse(null);
            if (placement != null && part(use, placement, space, takesComponents) >= LEAST_PART) {
                Member own = new Member(grid, use.axesOfGrid(placement));
                members.computeIfAbsent(grid, first -> own).needs |= ~own.axesOf(cuttable);
            }
        }
        reshaped.stream()
                .map(view -> members.get(SplitStorage.of(view)))
                .filter(Objects::nonNull)
                .forEach(member -> member.needs = ~1);
        members.values().removeIf(member -> !member.isLeftAnAxisBy(member.needs));
        int free = IntStream.range(0, space.rank())
                .map(index -> space.extent(index) > 1 ? cuttable & 1 << index : 0)
                .sum();
        try {
            lineUp(List.copyOf(members.values()), free);
        } catch (RuntimeException e) {
            // Later calls that do not need the move must not fail at it too.
            for (SplitStorage grid : members.keySet()) {
                IntStream.of(grid.blocks().cutAxes()).forEach(axis -> grid.wholeAxes &= ~(1 << axis));
            }
            throw e;
        }
    }

    private void lineUp(List<Member> members, int free) {
        members.forEach(member -> member.keepWhole(0));
        List<Member> partners = members.stream()
                .filter(member -> member.spans(free) && !member.grid.blocks().areOfSlab())
                .toList();
        int whole = 0;
        for (Member partner : partners) {
            whole |= partner.indicesOf(partner.grid.wholeAxes);
        }
        for (Member partner : (free & ~whole) == 0 ? List.<Member>of() : partners) {
            partner.keepWhole(partner.axesOf(whole));
        }
        Member leader = partners.stream()
                .filter(partner -> partner.grid.choice != null && isSettled(partner.grid))
                .max(Comparator.comparing(partner -> Objects.requireNonNull(partner.grid.choice), Choice.ORDER))
                .orElse(null);
        Member largest = partners.stream()
                .max(Comparator.comparingLong(partner -> partner.grid.size()))
                .orElse(null);
        if (largest != null
                && (leader == null || largest.grid.size() > 2 * Objects.requireNonNull(leader.grid.choice).cells)) {
            settle(largest.grid);
            largest.grid.choice = new Choice(largest.grid.size(), choices++);
            leader = largest;
        }
        for (Member member : members) {
            if (leader == null || !partners.contains(member) || !follow(member, leader)) {
                settle(member.grid);
            }
        }
    }

    /** Says whether the leader's blocks suit the member's grid. */
    private boolean follow(Member member, Member leader) {
        SplitStorage grid = member.grid;
        int[] shape = grid.whole().shape();
        int[] counts = new int[shape.length];
        Arrays.fill(counts, 1);
        int processes = 1;
        for (int index = 0; index < member.axes.length; index++) {
            if (member.axes[index] >= 0 && leader.axes[index] >= 0) {
                counts[member.axes[index]] = leader.grid.blocks().count(leader.axes[index]);
                processes *= counts[member.axes[index]];
            }
        }
        Blocks blocks = new Blocks(shape, counts);
        if (processes < node.processes() || blocks.cutAny(grid.wholeAxes)) {
            return false;
        } else if (!blocks.areCutLike(grid.blocks())) {
            if (blocks.busy()
                    < Math.min(leader.grid.blocks().busy(), grid.blocks().busy())) {
                return false;
            }
            cut(grid, blocks);
        }
        grid.choice = leader.grid.choice;
        return true;
    }

    private void settle(SplitStorage grid) {
        if (!isSettled(grid)) {
            cut(grid, Blocks.choose(grid.whole().shape(), grid.wholeAxes, node));
            grid.choice = null;
        }
    }

    private static boolean isSettled(SplitStorage grid) {
        return !grid.blocks().cutAny(grid.wholeAxes);
    }

    private static boolean isReshaped(View view) {
        return !view.isEmpty() && Placement.of(view).isEmpty();
    }

    /** How much of its grid a use stretches over. */
    private static double part(Use use, Placement placement, Box space, boolean takesComponents) {
        View grid = SplitStorage.of(use.view()).whole();
        double part = 1;
        for (int axis = 0; axis < grid.rank(); axis++) {
            int own = placement.spanning(axis);
            if (own >= 0) {
                int index = use.axes().indexOf(own);
                int extent = Math.min(use.view().extent(own), index < 0 ? Integer.MAX_VALUE : space.extent(index));
                part *= (double) extent * placement.step(own) / grid.extent(axis);
            } else if (!takesComponents || use.view().rank() == grid.rank()) {
                part /= grid.extent(axis);
            }
        }
        return part;
    }

    /** The grid stays as it was unless all processes succeed. */
    private void cut(SplitStorage grid, Blocks blocks) {
        boolean hasCells = grid.start == SplitStorage.Start.WRITTEN;
        List<SplitStorage> made = new ArrayList<>();
        try {
            call.accept(grid.number(), () -> {
                made.add(new SplitStorage(
                        node, 0, grid.type(), grid.whole().shape(), blocks, grid.start == SplitStorage.Start.ZEROS));
                if (hasCells) {
                    Exchange.copying(
                                    node,
                                    List.of(grid.whole()),
                                    List.of(made.get(0).whole()))
                            .run();
                }
            });
            grid.trade(made.get(0));
        } finally {
            // A loop that makes a new grid for each call will ask for the same block again.
            made.forEach(hasCells ? spare -> spare.free(node.local()) : spare -> spare.recycle(node.local()));
        }
    }
}
