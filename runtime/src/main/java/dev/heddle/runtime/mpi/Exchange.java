package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.FlatBuffer;
import dev.heddle.runtime.mpi.link.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves cells between split grids and the processes' own memory, as often as it is run. Every process states all the
 * moves in the same order, and keeps those that concern it, so nobody has to ask for anything.
 */
final class Exchange {
    private static final int MESSAGE_BYTES = 4 << 20;

    /** The cells of work below which starting a thread costs more than the overlap saves. */
    private static final long LONG_WORK = 1 << 20;

    private final Node node;
    private final List<Transfer> outgoing = new ArrayList<>();
    private final List<Transfer> incoming = new ArrayList<>();
    private final List<Copy> copies = new ArrayList<>();

    /** Whether any process has a message. */
    private boolean travels;

    private record Transfer(int peer, View cells) {
        int bytes() {
            return (int) cells.size() * cells.type().bytes();
        }
    }

    private record Copy(View source, View target) {}

    Exchange(Node node) {
        this.node = node;
    }

    /** Copies between views of split grids. */
    static Exchange copying(Node node, List<View> sources, List<View> targets) {
        Exchange exchange = new Exchange(node);
        for (int pair = 0; pair < sources.size(); pair++) {
            View target = targets.get(pair);
            for (int process = 0; process < node.processes(); process++) {
                for (Box box : SplitStorage.ownedBoxes(target, process)) {
                    exchange.pull(process, sources.get(pair).slice(box), SplitStorage.local(target.slice(box)));
                }
            }
        }
        return exchange;
    }

    /**
     * Brings the cells of a split grid to a process.
     *
     * @param target in that process's memory; null on the others
     */
    void pull(int process, View source, @Nullable View target) {
        move(process, source, target, true);
    }

    /** The reverse of {@link #pull}. */
    void push(int process, @Nullable View source, View target) {
        move(process, target, source, false);
    }

    /** Sends cells of one process's own memory to those that another names in their place. */
    void hand(int sender, int receiver, View cells) {
        travels = true;
        if (node.rank() == sender) {
            add(outgoing, receiver, cells);
        } else if (node.rank() == receiver) {
            add(incoming, sender, cells);
        }
    }

    void run() {
        runDuring(0, false, () -> {});
    }

    /** The same where the targets may be cells that the call reads. */
    void overwrite() {
        runDuring(0, true, () -> {});
    }

    /** Makes sure now of the memory for its messages. */
    void reserve() {
        Messages messages = node.world().messages();
        Stream.concat(incoming.stream(), outgoing.stream())
                .forEach(transfer -> messages.receive(transfer.peer, transfer.bytes(), bytes -> {}));
        messages.discard();
    }

    /**
     * Reads the sources, does some work on about so many cells while they travel, and then writes the targets.
     *
     * @param overwrites whether cells that the call reads are written from here on
     */
    void runDuring(long cells, boolean overwrites, Runnable work) {
        Backend local = node.local();
        Messages messages = node.world().messages();
        for (Transfer transfer : incoming) {
            messages.receive(
                    transfer.peer,
                    transfer.bytes(),
                    bytes -> local.upload(FlatBuffer.over(bytes, transfer.cells.type()), transfer.cells));
        }
        for (Transfer transfer : outgoing) {
            messages.send(
                    transfer.peer,
                    transfer.bytes(),
                    bytes -> local.download(transfer.cells, FlatBuffer.over(bytes, transfer.cells.type())));
        }
        if (overwrites) {
            node.agreement().commit();
        }
        copies.forEach(copy -> local.copy(copy.source, copy.target));
        if (travels && cells >= LONG_WORK) {
            node.agreement().exchangeDuring(messages, work);
            return;
        }
        work.run();
        if (travels) {
            node.agreement().exchange(messages);
        }
    }

    private void move(int process, View split, @Nullable View own, boolean pulls) {
        travels |= !split.isEmpty() && !SplitStorage.isOwned(split, process);
        int me = node.rank();
        if (process != me) {
            for (Box box : SplitStorage.ownedBoxes(split, me)) {
                add(pulls ? outgoing : incoming, process, SplitStorage.local(split.slice(box)));
            }
            return;
        }
        for (int owner = 0; owner < node.processes(); owner++) {
            for (Box box : SplitStorage.ownedBoxes(split, owner)) {
                View part = Objects.requireNonNull(own).slice(box);
                if (owner == me) {
                    View held = SplitStorage.local(split.slice(box));
                    copies.add(pulls ? new Copy(held, part) : new Copy(part, held));
                } else {
                    add(pulls ? incoming : outgoing, owner, part);
                }
            }
        }
    }

    private static void add(List<Transfer> transfers, int peer, View cells) {
        for (Box block : Cuts.blocks(
                Cuts.all(cells.shape()), MESSAGE_BYTES / cells.type().bytes())) {
            transfers.add(new Transfer(peer, cells.slice(block)));
        }
    }
}
