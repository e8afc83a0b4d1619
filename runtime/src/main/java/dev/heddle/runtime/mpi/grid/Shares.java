package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Shares an index space out among the processes, so that each works on the cells that it holds. */
public final class Shares {
    private final List<Box> boxes;

    /** Of the processes along each index. */
    private final int[] counts;

    private Shares(List<Box> boxes, int[] counts) {
        this.boxes = boxes;
        this.counts = counts;
    }

    /** Takes a bit for each index that may be cut. */
    public static Shares even(Box space, int cuttable, Node node) {
        Blocks blocks = Blocks.choose(Boxes.shape(space), ~cuttable, node);
        List<Box> boxes = new ArrayList<>();
        for (int process = 0; process < node.processes(); process++) {
            Box block = blocks.of(process);
            boxes.add(Boxes.of(
                    space.rank(),
                    index -> space.lower(index) + block.lower(index),
                    index -> space.lower(index) + block.upper(index)));
        }
        return new Shares(
                boxes, IntStream.range(0, space.rank()).map(blocks::count).toArray());
    }

    /** The same, but where a view changes hands if it does so only along those indices. */
    public static Shares following(Use leader, Box space, int cuttable, Node node) {
        View view = leader.view();
        Placement placement = Placement.of(view).orElse(null);
        if (placement == null) {
            return followingRows(leader, space, cuttable, node);
        }
        Blocks blocks = SplitStorage.of(view).blocks();
        int[] counts = new int[space.rank()];
        Arrays.fill(counts, 1);
        for (int axis : blocks.cutAxes()) {
            int own = placement.spanning(axis);
            int index = own < 0 ? -1 : leader.axes().indexOf(own);
            if (own >= 0 && (index < 0 || (cuttable >> index & 1) == 0)) {
                return even(space, cuttable, node);
            } else if (own >= 0) {
                counts[index] = blocks.count(axis);
            }
        }
        List<Box> boxes = new ArrayList<>();
        for (int process = 0; process < node.processes(); process++) {
            Box owned = placement.within(blocks.of(process));
            Box share = owned.isEmpty() ? space.with(0, 0, 0) : space;
            for (int index = 0; index < space.rank() && !owned.isEmpty(); index++) {
                int axis = leader.axes().get(index);
                share = counts[index] > 1 ? reaching(Rows.of(owned, axis), view.extent(axis), share, index) : share;
            }
            boxes.add(share);
        }
        return new Shares(boxes, counts);
    }

    /** A reshaped view leads if the first index moves along its slowest axis. */
    private static Shares followingRows(Use leader, Box space, int cuttable, Node node) {
        View view = leader.view();
        int axis = leader.axes().get(0);
        if (axis < 0
                || view.isEmpty()
                || (cuttable & 1) == 0
                || IntStream.range(0, view.rank())
                        .anyMatch(other -> view.extent(other) > 1 && view.stride(other) > view.stride(axis))) {
            return even(space, cuttable, node);
        }
        List<Box> boxes = new ArrayList<>();
        for (int process = 0, from = 0; process < node.processes(); process++) {
            int to = process + 1 < node.processes()
                    ? SplitStorage.of(view).stretch(view, process + 1).firstPosition(axis)
                    : view.extent(axis);
            boxes.add(from < to ? reaching(new Rows(from, to), view.extent(axis), space, 0) : space.with(0, 0, 0));
            from = to;
        }
        int[] counts = new int[space.rank()];
        Arrays.setAll(counts, index -> index == 0 ? node.processes() : 1);
        return new Shares(boxes, counts);
    }

    /** The elements beyond the ends of an axis go with the rows there. */
    private static Box reaching(Rows rows, int extent, Box space, int index) {
        Rows wide = new Rows(
                rows.from() == 0 ? Integer.MIN_VALUE : rows.from(),
                rows.to() == extent ? Integer.MAX_VALUE : rows.to());
        Rows share = wide.within(Rows.of(space, index));
        return share.isEmpty() ? space.with(index, 0, 0) : share.in(space, index);
    }

    public Box of(int process) {
        return boxes.get(process);
    }

    /** Along the first index, where no other is cut. They ascend with the processes. */
    public Rows rows(int process) {
        return of(process).isEmpty() ? Rows.NONE : Rows.of(of(process), 0);
    }

    /** Of the processes along an index. */
    public int count(int index) {
        return counts[index];
    }
}
