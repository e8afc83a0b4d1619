package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import dev.heddle.runtime.mpi.link.Messages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves cells between split grids and the processes' own memory, as often as it is run. Every process states all the
 * moves in the same order, and keeps those that concern it, so nobody has to ask for anything.
 */
public final class Exchange {
    /** The cells of work below which starting a thread costs more than the overlap saves. */
    private static final long LONG_WORK = 1 << 20;

    private final Node node;
    private final Parcels parcels;
    private final List<Copy> copies = new ArrayList<>();

    /** Of cells that have arrived, to the other places that want them. */
    private final List<Copy> repeats = new ArrayList<>();

    /** What each process is to get of each array, as far as that concerns this one. */
    private final Map<Order, List<Ordered>> ordered = new HashMap<>();

    /** Whether any process has a message. */
    private boolean travels;

    private record Copy(View source, View target) {}

    private record Order(int process, View array) {}

    /** The target is null on the sender. */
    private record Ordered(Box cells, @Nullable View target) {}

    public Exchange(Node node) {
        this.node = node;
        this.parcels = new Parcels(node);
    }

    /** Copies between views of split grids. */
    public static Exchange copying(Node node, List<View> sources, List<View> targets) {
        Exchange exchange = new Exchange(node);
        for (int pair = 0; pair < sources.size(); pair++) {
            View target = targets.get(pair);
            for (SplitStorage.Piece piece : SplitStorage.pieces(target, node.processes())) {
                exchange.pull(
                        piece.owner(),
                        sources.get(pair).slice(piece.box()),
                        piece.owner() == node.rank() ? SplitStorage.local(target.slice(piece.box())) : null);
            }
        }
        return exchange;
    }

    /**
     * Brings the cells of a split grid to a process.
     *
     * @param target in that process's memory; null on the others
     */
    public void pull(int process, View source, @Nullable View target) {
        for (SplitStorage.Piece piece : pieces(process, source)) {
            move(piece, process, source, target, true);
        }
    }

    /**
     * The same for a box of an array, of which other boxes may overlap it. No cell travels to a process twice.
     *
     * @param isRead says whether the process needs any of some cells of the array
     */
    public void pull(int process, View array, Box box, @Nullable View target, Predicate<Box> isRead) {
        View source = array.slice(box);
        for (SplitStorage.Piece piece : pieces(process, source)) {
            Box inArray = Boxes.of(
                    box.rank(),
                    axis -> box.lower(axis) + piece.box().lower(axis),
                    axis -> box.lower(axis) + piece.box().upper(axis));
            if (piece.owner() == process) {
                move(piece, process, source, target, true);
            } else if (isRead.test(inArray)) {
                View part = target == null ? null : target.slice(piece.box());
                order(piece.owner(), new Order(process, array), inArray, part);
            }
        }
    }

    /** The reverse of {@link #pull}. */
    public void push(int process, @Nullable View source, View target) {
        for (SplitStorage.Piece piece : pieces(process, target)) {
            move(piece, process, target, source, false);
        }
    }

    /**
     * Sends cells of one process's own memory to those that another names in their place.
     *
     * @param cells null on any other process
     */
    public void hand(int sender, int receiver, @Nullable View cells) {
        travels = true;
        if (node.rank() == sender) {
            parcels.send(receiver, Objects.requireNonNull(cells));
        } else if (node.rank() == receiver) {
            parcels.receive(sender, Objects.requireNonNull(cells));
        }
    }

    public void run() {
        runDuring(0, false, () -> {});
    }

    /** The same where the targets may be cells that the call reads. */
    public void overwrite() {
        runDuring(0, true, () -> {});
    }

    /** Makes sure now of the memory for its messages. */
    public void reserve() {
        parcels.reserve();
    }

    /**
     * Reads the sources, does some work on about so many cells while they travel, and then writes the targets.
     *
     * @param overwrites whether cells that the call reads are written from here on
     */
    public void runDuring(long cells, boolean overwrites, Runnable work) {
        try (Scratch scratch = new Scratch(node)) {
            Messages messages = parcels.pack(scratch);
            if (overwrites) {
                node.agreement().commit();
            }
            copies.forEach(copy -> node.copy(copy.source, copy.target));
            // A device with addresses only queues the work, and MPI must be called from a thread that has it current.
            if (travels && cells >= LONG_WORK && node.direct().isEmpty()) {
                node.agreement().exchangeDuring(messages, work);
            } else {
                work.run();
                if (travels) {
                    node.agreement().exchange(messages);
                }
            }
        }
        repeats.forEach(copy -> node.copy(copy.source, copy.target));
    }

    /** Those of a view that concern this process, if it moves to or from another. */
    private List<SplitStorage.Piece> pieces(int process, View split) {
        if (split.isEmpty()) {
            return List.of();
        }
        travels = travels || !SplitStorage.isOwned(split, process);
        int me = node.rank();
        return process == me
                ? SplitStorage.pieces(split, node.processes())
                : SplitStorage.ownedBoxes(split, me).stream()
                        .map(box -> new SplitStorage.Piece(me, box))
                        .toList();
    }

    private void move(SplitStorage.Piece piece, int process, View split, @Nullable View own, boolean pulls) {
        int me = node.rank();
        View held = piece.owner() == me ? SplitStorage.local(split.slice(piece.box())) : null;
        View part = process == me ? Objects.requireNonNull(own).slice(piece.box()) : null;
        View source = pulls ? held : part;
        View target = pulls ? part : held;
        int peer = process == me ? piece.owner() : process;
        if (source != null && target != null) {
            copies.add(new Copy(source, target));
        } else if (source != null) {
            parcels.send(peer, source);
        } else {
            parcels.receive(peer, Objects.requireNonNull(target));
        }
    }

    private void order(int owner, Order order, Box cells, @Nullable View target) {
        List<Ordered> earlier = ordered.computeIfAbsent(order, first -> new ArrayList<>());
        List<Box> missing = List.of(cells);
        for (Ordered known : earlier) {
            Box common = Boxes.common(known.cells, cells);
            if (!common.isEmpty()) {
                missing = missing.stream()
                        .flatMap(box -> Boxes.without(box, common).stream())
                        .toList();
                if (target != null && known.target != null) {
                    repeats.add(new Copy(
                            known.target.slice(Boxes.relative(common, known.cells)),
                            target.slice(Boxes.relative(common, cells))));
                }
            }
        }
        for (Box box : missing) {
            View part = target == null ? null : target.slice(Boxes.relative(box, cells));
            earlier.add(new Ordered(box, part));
            if (part == null) {
                parcels.send(order.process, SplitStorage.local(order.array.slice(box)));
            } else {
                parcels.receive(owner, part);
            }
        }
    }
}
