package dev.heddle.runtime.fusion;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command as far as fusing it is concerned.
 *
 * @param space its elements; for a kernel with {@link Sites}, the box of their anchors
 * @param uncut a bit for each index along which its elements must run together
 * @param block for a reduction over all indices, the rows of each subtree that is folded by itself; else 0. A subtree runs
 *     with its last row.
 */
public record Footing(Box space, List<Access> accesses, int uncut, int block) {
    /** Of a subtree, past which starting on it costs little. */
    private static final int BLOCK_ELEMENTS = 1 << 15;

    /**
     * Takes any command but {@code Steps}, a move and a free.
     *
     * @param shapes of each storage
     */
    public static Footing of(Command command, @Nullable Sites sites, Function<Storage, int[]> shapes) {
        if (command instanceof Command.OfKernel kernel) {
            return sites == null ? ofKernel(kernel.launch(), shapes) : ofSites(kernel.launch(), sites, shapes);
        }
        View target = Objects.requireNonNull(command.written().get(0));
        Box space = new Box(new int[target.rank()], target.shape());
        List<Access> accesses = new ArrayList<>();
        for (View view :
                Stream.concat(Stream.of(target), command.read().stream()).toList()) {
            boolean writes = accesses.isEmpty();
            accesses.add(Access.of(
                    view,
                    shapes.apply(view.storage()),
                    writes ? "its target" : "its source",
                    writes,
                    true,
                    axis -> Reach.along(space, axis, 0, 0)));
        }
        return new Footing(space, accesses, 0, 0);
    }

    public boolean mayCut(int index) {
        return index >= 0 && index < space.rank() && (uncut & (1 << index)) == 0;
    }

    private static Footing ofKernel(Launch launch, Function<Storage, int[]> shapes) {
        KernelDescriptor kernel = launch.descriptor();
        Box space = launch.space();
        int[] kept = kernel.keptIndices();
        int block = kernel.kind() == KernelDescriptor.Kind.REDUCE && kept.length == 0
                ? Integer.highestOneBit((int) Math.max(1, BLOCK_ELEMENTS / (space.size() / space.extent(0))))
                : 0;
        CellsRead cells = new CellsRead(launch, 1);
        List<Access> accesses = new ArrayList<>();
        for (int i = 0; i < launch.arrays().size(); i++) {
            int array = i;
            View view = launch.arrays().get(array);
            if (kernel.arrays().get(array).access() != KernelDescriptor.Access.NONE && !view.isEmpty()) {
                accesses.add(Access.of(
                        view,
                        shapes.apply(view.storage()),
                        kernel.arrays().get(array).name(),
                        false,
                        cells.isTight(array),
                        axis -> read(launch, cells, array, axis, block)));
            }
        }
        for (View output : launch.outputs()) {
            if (output != null) {
                accesses.add(Access.of(
                        output,
                        shapes.apply(output.storage()),
                        "its output",
                        true,
                        true,
                        axis -> axis < kept.length
                                ? Reach.along(space, kept[axis], 0, 0)
                                : Reach.fixed(0, output.extent(axis) - 1)));
            }
        }
        int cut = block > 0 ? 1 : 0;
        for (int index : kept) {
            cut |= kernel.indices().get(index).folded() ? 0 : 1 << index;
        }
        return new Footing(space, accesses, ~cut, block);
    }

    /** The subscripts follow the index from which they differ least, if they vary more than that. */
    private static Reach read(Launch launch, CellsRead cells, int array, int axis, int block) {
        Span subscripts = cells.subscripts(array, axis);
        Reach reach = Reach.fixed(subscripts.min(), subscripts.max());
        long narrowest = subscripts.width();
        for (int index = 0; index < launch.space().rank() && !subscripts.isEmpty(); index++) {
            Span offsets = cells.offsets(array, axis, index);
            if (offsets.width() < narrowest) {
                narrowest = offsets.width();
                reach = Reach.along(launch.space(), index, offsets.min(), offsets.max());
            }
        }
        Sides sides = launch.descriptor().arrays().get(array).edges().get(axis);
        Reach folded = reach.folded(sides, launch.arrays().get(array).extent(axis), subscripts, launch.space());
        return block > 0 && folded.index() == 0
                ? new Reach(
                        0, folded.least() - (block - 1), folded.most(), folded.first(), folded.last(), folded.seam())
                : folded;
    }

    private static Footing ofSites(Launch launch, Sites sites, Function<Storage, int[]> shapes) {
        Box space = sites.hull();
        List<Access> accesses = new ArrayList<>();
        int arrays = launch.arrays().size();
        for (int i = 0; i < arrays + launch.outputs().size(); i++) {
            boolean writes = i >= arrays;
            View view =
                    writes ? launch.outputs().get(i - arrays) : launch.arrays().get(i);
            boolean isField = i == (sites.field() == Sites.OUTPUT ? arrays : sites.field());
            if (view != null && !view.isEmpty()) {
                accesses.add(Access.of(
                        view,
                        shapes.apply(view.storage()),
                        isField ? "its field" : "its series",
                        writes,
                        false,
                        axis -> isField && sites.axisOf(view, axis) >= 0
                                ? Reach.along(space, sites.axisOf(view, axis), 0, sites.reach())
                                : Reach.fixed(0, view.extent(axis) - 1)));
            }
        }
        return new Footing(space, accesses, 0, 0);
    }
}
