package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A grid whose {@link Blocks} are shared out among the processes. Each of them knows where every cell is. A view without a
 * {@link Placement} is used only while the blocks are whole rows.
 */
public final class SplitStorage implements Storage {
    private final ElementType type;
    private final long number;
    private final View whole;
    private final int process;
    private final Replicas replicas = new Replicas();

    private Blocks blocks;
    private View own;
    private @Nullable Sites sites;

    /** What it holds, until it is first written. */
    Start start;

    /** A bit for each axis that calls have needed whole. */
    int wholeAxes;

    /** From which its blocks come, once a call has had a say in them. */
    Layouts.@Nullable Choice choice;

    enum Start {
        ANYTHING,
        ZEROS,
        WRITTEN
    }

    /** The cells of a view that one process owns. */
    record Piece(int owner, Box box) {}

    /**
     * Makes this process's block.
     *
     * @param number the same on all processes, and for no other grid
     */
    public SplitStorage(Node node, long number, ElementType type, int[] shape, Blocks blocks, boolean zeroed) {
        this.type = type;
        this.number = number;
        this.whole = View.dense(this, shape);
        this.blocks = blocks;
        this.process = node.rank();
        this.start = zeroed ? Start.ZEROS : Start.ANYTHING;
        int[] share = Boxes.shape(blocks.of(process));
        try {
            this.own = View.dense(node.local().allocate(type, share, zeroed), share);
        } catch (DeviceMemoryException e) {
            throw new DeviceMemoryException(
                    "Cannot hold its share of a grid of " + whole.size() * type.bytes() + " bytes: " + e.getMessage(),
                    e);
        }
    }

    public static SplitStorage of(View view) {
        return (SplitStorage) view.storage();
    }

    /** A new grid of a view's shape, which is cut like that if the view has all the axes along which its grid is cut. */
    public static View like(View view, Node node) {
        Blocks blocks = Blocks.rows(view.shape(), node.processes());
        Placement placement = Placement.of(view).orElse(null);
        int[] cut = of(view).blocks.cutAxes();
        if (placement != null && IntStream.of(cut).allMatch(axis -> placement.spanning(axis) >= 0)) {
            int[] counts = new int[view.rank()];
            Arrays.fill(counts, 1);
            IntStream.of(cut)
                    .forEach(axis ->
                            counts[placement.spanning(axis)] = of(view).blocks.count(axis));
            blocks = new Blocks(view.shape(), counts);
        }
        return new SplitStorage(node, 0, view.type(), view.shape(), blocks, false).whole;
    }

    /** The same cells on this process's device. Only those that it owns may be touched. */
    public static View local(View view) {
        SplitStorage storage = of(view);
        if (storage.blocks.areRows() || view.isEmpty()) {
            return view.at(
                    storage.own.storage(),
                    view.offset() - storage.stretch(view, storage.process).start());
        }
        return Placement.of(view).orElseThrow().in(storage.own, storage.blocks.of(storage.process));
    }

    /** Whether a process owns all cells of a view that is not empty. */
    public static boolean isOwned(View view, int process) {
        SplitStorage storage = of(view);
        if (storage.blocks.areRows()) {
            Stretch owned = storage.stretch(view, process);
            return view.offset() >= owned.start() && view.lastCell() < owned.end();
        }
        return storage.blocks
                .of(process)
                .contains(Placement.of(view).orElseThrow().hull());
    }

    /** The cells of a view that a process owns: at most one box, unless the view has no {@link Placement}. */
    public static List<Box> ownedBoxes(View view, int process) {
        return ownedBoxes(view, Placement.of(view).orElse(null), process);
    }

    static List<Piece> pieces(View view, int processes) {
        Placement placement = Placement.of(view).orElse(null);
        List<Piece> pieces = new ArrayList<>();
        for (int owner = 0; owner < processes; owner++) {
            for (Box box : ownedBoxes(view, placement, owner)) {
                pieces.add(new Piece(owner, box));
            }
        }
        return pieces;
    }

    private static List<Box> ownedBoxes(View view, @Nullable Placement placement, int process) {
        if (placement == null) {
            return of(view).stretch(view, process).boxes();
        }
        Box box = placement.within(of(view).blocks.of(process));
        return box.isEmpty() ? List.of() : List.of(box);
    }

    /** The positions along an axis of a view that a process's largest box of it has. */
    public static Rows ownedRows(View view, int axis, int process) {
        return ownedBoxes(view, process).stream()
                .max(Comparator.comparingLong(Box::size))
                .map(box -> Rows.of(box, axis))
                .orElse(Rows.NONE);
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long size() {
        return whole.size();
    }

    /** All its cells, in its own shape. */
    public View whole() {
        return whole;
    }

    public Blocks blocks() {
        return blocks;
    }

    /** This process's block, as a dense grid. */
    public View own() {
        return own;
    }

    public boolean isInRows() {
        return blocks.areRows();
    }

    public long number() {
        return number;
    }

    public Replicas replicas() {
        return replicas;
    }

    /** Of the kernels that take this as their first array, if they are known. */
    public @Nullable Sites sites() {
        return sites;
    }

    public void noteSites(Sites known) {
        sites = known;
    }

    /** Comes before any of its cells is written. */
    public void beginWriting() {
        start = Start.WRITTEN;
    }

    public void free(Backend local) {
        replicas.drop(local);
        local.free(own.storage());
    }

    public void recycle(Backend local) {
        replicas.drop(local);
        local.recycle(own);
    }

    /** Trades memory, and the way that it is cut, with a grid of the same shape. */
    void trade(SplitStorage other) {
        Blocks ownBlocks = blocks;
        View ownCells = own;
        blocks = other.blocks;
        own = other.own;
        other.blocks = ownBlocks;
        other.own = ownCells;
    }

    /** For a grid in rows. */
    Stretch stretch(View view, int owner) {
        Box block = blocks.of(owner);
        return new Stretch(view, block.lower(0) * whole.stride(0), block.upper(0) * whole.stride(0));
    }
}
