package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.FlatBuffer;
import dev.heddle.runtime.mpi.link.Messages;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A scatter with {@link Sites}. An element runs on the process that owns its anchor, so the field stays where it is, but for the
 * cells just beyond a share that elements read. The other arrays are as small as the list of elements, and are gathered.
 */
final class AtSites {
    private final Node node;
    private final Launch launch;
    private final Sites sites;
    private final View field;
    private final View output;

    /** Some of this process's elements, and the cells of the field that they touch, which start at a corner. */
    private record Part(List<Box> runs, Box place, View cells) {}

    AtSites(Node node, Launch launch, Sites sites) {
        this.node = node;
        this.launch = launch;
        this.sites = sites;
        field = sites.field(launch);
        output = Objects.requireNonNull(launch.outputs().get(0));
    }

    void run() {
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int array = 0; array < arrays.size(); array++) {
            View view = arrays.get(array);
            if (array != sites.field()) {
                arrays.set(array, SplitStorage.of(view).replicas().copyOf(view, node));
            }
        }
        try (Scratch scratch = new Scratch(node)) {
            List<Part> parts = parts(scratch);
            if (sites.field() == Sites.OUTPUT) {
                parts.forEach(part -> run(part, arrays, part.cells));
                return;
            }
            View row = scratch.grid(output.type(), output.shape());
            for (Part part : parts) {
                arrays.set(sites.field(), part.cells);
                run(part, List.copyOf(arrays), row);
            }
            deliver(row);
        }
    }

    private void run(Part part, List<View> arrays, View target) {
        long[] corner = new long[field.rank()];
        Arrays.setAll(corner, part.place::lower);
        List<@Nullable View> outputs = new ArrayList<>(List.of(target));
        part.runs.forEach(
                run -> node.local().run(launch.with(arrays, corner, outputs).within(run)));
    }

    private List<Part> parts(Scratch scratch) {
        List<Part> parts = new ArrayList<>();
        Exchange exchange = new Exchange(node);
        for (int process = 0; process < node.processes(); process++) {
            for (Box anchors : zones(process)) {
                List<Box> runs = sites.within(anchors);
                if (runs.isEmpty()) {
                    continue;
                }
                Box place = sites.touched(field, runs);
                View cells = field.slice(place);
                boolean isOwn = process == node.rank();
                View copy = null;
                if (!SplitStorage.isOwned(cells, process)) {
                    copy = isOwn ? scratch.grid(cells.type(), cells.shape()) : null;
                    exchange.pull(process, cells, copy);
                }
                if (isOwn) {
                    parts.add(new Part(runs, place, copy == null ? SplitStorage.local(cells) : copy));
                }
            }
        }
        exchange.run();
        return parts;
    }

    /** A process's cells, with the rims from which an element may reach another's cut off. */
    private List<Box> zones(int process) {
        List<Box> zones = new ArrayList<>();
        for (Box share : SplitStorage.ownedBoxes(field, process)) {
            Box inner = share;
            for (int axis = 0; axis < field.rank(); axis++) {
                if (share.upper(axis) < field.extent(axis)) {
                    int rim = Math.max(share.lower(axis), share.upper(axis) - sites.reach());
                    zones.add(inner.with(axis, rim, share.upper(axis)));
                    inner = inner.with(axis, share.lower(axis), rim);
                }
            }
            zones.add(inner);
        }
        zones.removeIf(Box::isEmpty);
        return zones;
    }

    /** Sends each value in this process's version of the output that it has computed to the owner of its cell. */
    private void deliver(View row) {
        int width = row.type().bytes();
        ByteBuffer computed = room(row);
        node.local().download(row, FlatBuffer.over(computed, row.type()));
        ByteBuffer merged = room(row);
        Messages messages = node.world().messages();
        for (int sender = 0; sender < node.processes(); sender++) {
            boolean sends = sender == node.rank();
            for (int owner = 0; owner < node.processes(); owner++) {
                boolean receives = owner == node.rank();
                int[] columns = sends || receives ? columns(sender, owner) : new int[0];
                if (sends && receives) {
                    IntStream.of(columns).forEach(at -> merged.put(at * width, computed, at * width, width));
                } else if (sends && columns.length > 0) {
                    messages.send(
                            owner,
                            columns.length * width,
                            bytes -> IntStream.range(0, columns.length)
                                    .forEach(i -> bytes.put(i * width, computed, columns[i] * width, width)));
                } else if (columns.length > 0) {
                    messages.receive(
                            sender,
                            columns.length * width,
                            bytes -> IntStream.range(0, columns.length)
                                    .forEach(i -> merged.put(columns[i] * width, bytes, i * width, width)));
                }
            }
        }
        node.agreement().exchange(messages);
        for (Box box : SplitStorage.ownedBoxes(output, node.rank())) {
            ByteBuffer own = merged.slice(box.lower(1) * width, box.extent(1) * width);
            node.local()
                    .upload(
                            FlatBuffer.over(own.order(merged.order()), row.type()),
                            SplitStorage.local(output.slice(box)));
        }
    }

    /** Of the output, that one process computes and another owns. */
    private int[] columns(int sender, int owner) {
        Rows owned = SplitStorage.ownedRows(output, 1, owner);
        return owned.isEmpty()
                ? new int[0]
                : SplitStorage.ownedBoxes(field, sender).stream()
                        .flatMap(share -> sites.within(share).stream())
                        .flatMapToInt(run -> Arrays.stream(sites.columns(), run.lower(0), run.upper(0)))
                        .filter(column -> column >= owned.from() && column < owned.to())
                        .toArray();
    }

    private static ByteBuffer room(View row) {
        return ByteBuffer.allocate(Math.toIntExact(row.size() * row.type().bytes()))
                .order(ByteOrder.nativeOrder());
    }
}
