package dev.heddle.runtime.mpi.points;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.FlatBuffer;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import dev.heddle.runtime.mpi.link.Messages;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the values of some points between the owners of their series and the processes that handle them. However many calls
 * there are, that takes one message for each pair of processes and direction.
 */
public final class Series {
    private final Node node;
    private final List<Leg> legs = new ArrayList<>();

    /** The columns that each process handles, for each table. */
    private final IdentityHashMap<Sites, Map<Integer, int[]>> handled = new IdentityHashMap<>();

    private final BiFunction<Visit, Integer, List<Box>> anchorsOf;

    /** A call, and this process's version of its row. */
    private record Leg(Visit visit, View row) {}

    /** Takes the boxes of a call's field whose elements a process runs, which are the same for calls of one table. */
    public Series(Node node, BiFunction<Visit, Integer, List<Box>> anchorsOf) {
        this.node = node;
        this.anchorsOf = anchorsOf;
    }

    /** This process's version of a call's row, of which only the columns of its own elements count. */
    public @Nullable View add(Visit visit, Scratch scratch) {
        if (!visit.knowsSeries()) {
            return null;
        }
        View row = scratch.grid(visit.series().type(), visit.series().shape());
        legs.add(new Leg(visit, row));
        return row;
    }

    /** Brings the values that are to be added. */
    public void fetch() {
        carry(legs.stream().filter(leg -> !leg.visit.samples()).toList(), false);
    }

    /** Takes the samples to their owners. */
    public void deliver() {
        carry(legs.stream().filter(leg -> leg.visit.samples()).toList(), true);
    }

    private void carry(List<Leg> some, boolean toOwners) {
        if (some.isEmpty()) {
            return;
        }
        int me = node.rank();
        List<ByteBuffer> sources = some.stream().map(leg -> read(leg, toOwners)).toList();
        List<ByteBuffer> targets = some.stream().map(leg -> room(leg.row)).toList();
        Messages messages = node.world().messages();
        for (int process = 0; process < node.processes(); process++) {
            int peer = process;
            List<int[]> out = some.stream()
                    .map(leg -> toOwners ? columns(leg, me, peer) : columns(leg, peer, me))
                    .toList();
            List<int[]> in = some.stream()
                    .map(leg -> toOwners ? columns(leg, peer, me) : columns(leg, me, peer))
                    .toList();
            if (peer == me) {
                ByteBuffer kept = ByteBuffer.allocate(length(some, out));
                copy(some, out, sources, kept, true);
                copy(some, out, targets, kept, false);
                continue;
            }
            if (length(some, out) > 0) {
                messages.send(peer, length(some, out), bytes -> copy(some, out, sources, bytes, true));
            }
            if (length(some, in) > 0) {
                messages.receive(peer, length(some, in), bytes -> copy(some, in, targets, bytes, false));
            }
        }
        node.agreement().exchange(messages);
        for (int leg = 0; leg < some.size(); leg++) {
            write(some.get(leg), targets.get(leg), toOwners);
        }
    }

    private ByteBuffer read(Leg leg, boolean ownVersion) {
        ByteBuffer row = room(leg.row);
        if (ownVersion && handled(leg.visit, node.rank()).length > 0) {
            node.local().download(leg.row, FlatBuffer.over(row, leg.row.type()));
        } else if (!ownVersion) {
            forOwnedCells(leg, row, (host, cells) -> node.local().download(cells, host));
        }
        return row;
    }

    private void write(Leg leg, ByteBuffer row, boolean toSeries) {
        if (toSeries) {
            forOwnedCells(leg, row, node.local()::upload);
        } else if (handled(leg.visit, node.rank()).length > 0) {
            node.local().upload(FlatBuffer.over(row, leg.row.type()), leg.row);
        }
    }

    private void forOwnedCells(Leg leg, ByteBuffer row, BiConsumer<HostCells, View> action) {
        View series = leg.visit.series();
        int width = series.type().bytes();
        for (Box box : SplitStorage.ownedBoxes(series, node.rank())) {
            ByteBuffer own = row.slice(box.lower(1) * width, box.extent(1) * width);
            action.accept(
                    FlatBuffer.over(own.order(row.order()), series.type()), SplitStorage.local(series.slice(box)));
        }
    }

    /** Those that one process handles and another owns. */
    private int[] columns(Leg leg, int handler, int owner) {
        List<Box> owned = SplitStorage.ownedBoxes(leg.visit.series(), owner);
        return owned.stream()
                .flatMapToInt(box -> IntStream.of(handled(leg.visit, handler))
                        .filter(column -> column >= box.lower(1) && column < box.upper(1)))
                .toArray();
    }

    private int[] handled(Visit visit, int process) {
        Sites sites = visit.sites();
        return handled.computeIfAbsent(sites, first -> new HashMap<>())
                .computeIfAbsent(
                        process,
                        first -> anchorsOf.apply(visit, process).stream()
                                .flatMap(anchors -> sites.within(anchors).stream())
                                .flatMapToInt(run -> Arrays.stream(sites.columns(), run.lower(0), run.upper(0)))
                                .sorted()
                                .distinct()
                                .toArray());
    }

    private static int length(List<Leg> legs, List<int[]> columns) {
        return Math.toIntExact(IntStream.range(0, legs.size())
                .mapToLong(leg -> (long) columns.get(leg).length
                        * legs.get(leg).row.type().bytes())
                .sum());
    }

    /** Between some columns of each row and a message. */
    private static void copy(
            List<Leg> legs, List<int[]> columns, List<ByteBuffer> rows, ByteBuffer message, boolean packs) {
        for (int leg = 0, at = 0; leg < legs.size(); leg++) {
            int width = legs.get(leg).row.type().bytes();
            for (int column : columns.get(leg)) {
                if (packs) {
                    message.put(at, rows.get(leg), column * width, width);
                } else {
                    rows.get(leg).put(column * width, message, at, width);
                }
                at += width;
            }
        }
    }

    private static ByteBuffer room(View row) {
        return ByteBuffer.allocate(Math.toIntExact(row.size() * row.type().bytes()))
                .order(ByteOrder.nativeOrder());
    }
}
