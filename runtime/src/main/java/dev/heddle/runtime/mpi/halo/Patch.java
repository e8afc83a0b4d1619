package dev.heddle.runtime.mpi.halo;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The part of an array that a {@link Window} on each of some axes leaves, laid out as a smaller array. */
final class Patch {
    private final View array;
    private final List<Window> windows = new ArrayList<>();

    /** A box of the array, and where it lies in the patch. */
    private record Tile(Box inArray, Box inPatch) {}

    Patch(View array) {
        this.array = array;
    }

    void add(Window window) {
        windows.add(window);
    }

    /** Whether it is a slice of the array that a process owns. */
    boolean isHeldBy(int process) {
        return isSlice() && SplitStorage.isOwned(slice(array), process);
    }

    /** The patch for a process to read: in place if that holds it, and else a {@link #copy}. */
    View supply(Exchange exchange, int process, Node node, Scratch scratch, Predicate<Box> isRead) {
        if (!isHeldBy(process)) {
            return copy(exchange, process, node, scratch, isRead);
        }
        return process == node.rank() ? SplitStorage.local(slice(array)) : array;
    }

    /**
     * Has an exchange fill a copy for a process. The result means nothing on the other processes.
     *
     * @param isRead says whether the process needs any of some cells of the array that another holds
     */
    View copy(Exchange exchange, int process, Node node, Scratch scratch, Predicate<Box> isRead) {
        View copy = process == node.rank() ? scratch.grid(array.type(), shape()) : null;
        for (Tile tile : tiles()) {
            exchange.pull(process, array, tile.inArray, copy == null ? null : copy.slice(tile.inPatch), isRead);
        }
        return copy == null ? array : copy;
    }

    /** Takes it from this process's copy of the whole array. */
    View of(View replica, Node node, Scratch scratch) {
        if (isSlice() || windows.isEmpty()) {
            return slice(replica);
        }
        View copy = scratch.grid(array.type(), shape());
        for (Tile tile : tiles()) {
            node.copy(replica.slice(tile.inArray), copy.slice(tile.inPatch));
        }
        return copy;
    }

    private boolean isSlice() {
        return !array.isEmpty() && windows.stream().allMatch(Window::isSlice);
    }

    private View slice(View cells) {
        View slice = cells;
        for (Window window : windows) {
            slice = slice.slice(window.axis(), window.origin(), window.origin() + window.extent(), 1);
        }
        return slice;
    }

    private int[] shape() {
        int[] shape = array.shape();
        windows.forEach(window -> shape[window.axis()] = window.extent());
        return shape;
    }

    private List<Tile> tiles() {
        Box all = Boxes.all(array.shape());
        List<Tile> tiles = new ArrayList<>(List.of(new Tile(all, all)));
        for (Window window : windows) {
            List<Tile> finer = new ArrayList<>();
            for (Tile tile : tiles) {
                for (Window.Run run : window.runs()) {
                    finer.add(new Tile(
                            run.rows().in(tile.inArray, window.axis()),
                            tile.inPatch.with(
                                    window.axis(),
                                    run.at(),
                                    run.at() + run.rows().count())));
                }
            }
            tiles = finer;
        }
        tiles.removeIf(tile -> tile.inArray.isEmpty());
        return tiles;
    }
}
