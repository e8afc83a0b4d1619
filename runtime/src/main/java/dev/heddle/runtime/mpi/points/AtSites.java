package dev.heddle.runtime.mpi.points;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.List;

/**
 * One {@link Visit}. An element runs on the process that owns its anchor, so the field stays where it is, but for the cells just
 * beyond a block that elements read.
 */
public final class AtSites {
    private final Node node;
    private final Visit visit;
    private final View field;

    public AtSites(Node node, Visit visit) {
        this.node = node;
        this.visit = visit;
        field = visit.field();
    }

    public void run() {
        visit.shareTables(node);
        try (Scratch scratch = new Scratch(node)) {
            Series series = new Series(node, (same, process) -> SplitStorage.ownedBoxes(field, process));
            View row = series.add(visit, scratch);
            List<Launch> own = new ArrayList<>();
            Exchange halos = new Exchange(node);
            for (int process = 0; process < node.processes(); process++) {
                for (Box anchors : zones(process)) {
                    List<Box> runs = visit.sites().within(anchors);
                    if (runs.isEmpty()) {
                        continue;
                    }
                    Box place = visit.sites().touched(field, runs);
                    boolean inPlace = SplitStorage.isOwned(field.slice(place), process);
                    View cells = process != node.rank()
                            ? null
                            : inPlace
                                    ? SplitStorage.local(field.slice(place))
                                    : scratch.grid(field.type(), Boxes.shape(place));
                    if (!inPlace) {
                        halos.pull(process, field, place, cells, any -> true);
                    }
                    if (cells != null) {
                        visit.within(anchors, same -> cells, row, node).ifPresent(own::add);
                    }
                }
            }
            series.fetch();
            halos.run();
            own.forEach(node.local()::run);
            series.deliver();
        }
    }

    /** A process's cells, with the rims from which an element may reach another's cut off. */
    private List<Box> zones(int process) {
        List<Box> zones = new ArrayList<>();
        for (Box share : SplitStorage.ownedBoxes(field, process)) {
            Box inner = Boxes.of(
                    field.rank(),
                    share::lower,
                    axis -> share.upper(axis)
                            - (share.upper(axis) < field.extent(axis)
                                    ? visit.sites().reach()
                                    : 0));
            zones.addAll(Boxes.without(share, inner));
            if (!inner.isEmpty()) {
                zones.add(inner);
            }
        }
        return zones;
    }
}
