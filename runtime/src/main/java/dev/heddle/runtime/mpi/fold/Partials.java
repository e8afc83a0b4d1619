package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.Shares;
import dev.heddle.runtime.mpi.grid.Use;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import dev.heddle.runtime.mpi.link.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Results of which every process has computed its own version, and that have to be merged. Each process merges those
 * that belong in its part of the outputs.
 */
final class Partials {
    private final Node node;
    private final List<@Nullable View> outputs;
    private final Box box;
    private final Shares shares;

    /** For a box of outputs, of which one at least is not null. */
    Partials(Node node, List<@Nullable View> outputs, Box box) {
        this.node = node;
        this.outputs = outputs;
        this.box = box;
        View first = outputs.stream().filter(Objects::nonNull).findFirst().orElseThrow();
        shares = Shares.following(Use.whole(first), box, 1, node);
    }

    /** Refuses more results than fit in a message. */
    static void requireSendable(Launch launch, long results) {
        long bytes = Values.bytes(Values.resultTypes(launch.descriptor()), results);
        if (bytes > Messages.MAX_BYTES) {
            throw new IllegalArgumentException(launch.descriptor().name()
                    + ": cannot be split between processes. Each would send " + bytes
                    + " bytes of partial results, and the limit is " + Messages.MAX_BYTES);
        }
    }

    /**
     * Sends each process the cells that it wants of this one's values.
     *
     * @param counts how many values each process has
     * @param wanted the cells that the second process wants from the first
     * @return the values of each process, cut to what this one wants
     */
    static List<List<Values>> exchange(
            Node node, List<ElementType> types, List<Values> own, IntUnaryOperator counts, Wants wanted) {
        int me = node.rank();
        List<List<Values>> received = new ArrayList<>();
        Messages messages = node.world().messages();
        for (int peer = 0; peer < node.processes(); peer++) {
            List<Values> fromPeer = new ArrayList<>();
            received.add(fromPeer);
            Rows in = wanted.cells(peer, me);
            for (int i = 0; !in.isEmpty() && i < counts.applyAsInt(peer); i++) {
                if (peer == me) {
                    fromPeer.add(own.get(i).slice(in));
                } else {
                    messages.receive(
                            peer,
                            (int) Values.bytes(types, in.count()),
                            bytes -> fromPeer.add(Values.read(types, in.count(), bytes)));
                }
            }
            Rows out = wanted.cells(me, peer);
            for (Values values : peer == me || out.isEmpty() ? List.<Values>of() : own) {
                messages.send(peer, (int) Values.bytes(types, out.count()), bytes -> values.write(out, bytes));
            }
        }
        node.agreement().exchange(messages);
        return received;
    }

    interface Wants {
        Rows cells(int sender, int receiver);
    }

    /** The cells that a process merges, numbered through the box. */
    Rows cells(int process) {
        int row = (int) (box.size() / box.extent(0));
        Rows rows = shares.rows(process);
        return rows.isEmpty()
                ? Rows.NONE
                : new Rows((rows.from() - box.lower(0)) * row, (rows.to() - box.lower(0)) * row);
    }

    /** Writes to the outputs what each process has merged, which is asked only of those that have any cells. */
    void store(Scratch scratch, Supplier<Values> merged) {
        Exchange delivery = new Exchange(node);
        for (int process = 0; process < node.processes(); process++) {
            Box share = shares.of(process);
            if (share.isEmpty()) {
                continue;
            }
            boolean own = process == node.rank();
            List<@Nullable View> relays = new ArrayList<>();
            for (View output : outputs) {
                View target = output == null ? null : output.slice(share);
                View relay = own && target != null ? scratch.grid(target.type(), target.shape()) : null;
                relays.add(relay);
                if (target != null) {
                    delivery.push(process, relay, target);
                }
            }
            if (own) {
                merged.get().upload(node.local(), relays);
            }
        }
        delivery.overwrite();
    }
}
