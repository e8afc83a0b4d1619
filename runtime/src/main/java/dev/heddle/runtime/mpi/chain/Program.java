package dev.heddle.runtime.mpi.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Split;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.mpi.grid.Placement;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.halo.Frame;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.points.Visit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The commands with which this process's device runs one {@link Zone}. */
final class Program {
    private final Plan plan;
    private final Zone zone;
    private final Node node;
    private final Map<SplitStorage, View> memory;
    private final List<Command> commands = new ArrayList<>();

    /** In the batch, of each command's link. */
    private final List<Integer> positions = new ArrayList<>();

    /** Takes a dense grid for what the zone {@linkplain Zone#held holds} of each field. */
    Program(Plan plan, Zone zone, Map<SplitStorage, View> memory, Node node) {
        this.plan = plan;
        this.zone = zone;
        this.memory = memory;
        this.node = node;
    }

    /** The boxes of a visit's field whose elements a zone runs. Each sample is taken once, where its anchor is settled. */
    static List<Zone.Image> anchors(Plan plan, Zone zone, int call) {
        Link link = plan.entries.get(call).link();
        View field = link.lead().view();
        if (!Objects.requireNonNull(link.visit()).samples()) {
            return zone.images(call);
        }
        Box settled = zone.settled(link.lead().grid());
        Box anchors = Placement.of(field).orElseThrow().within(settled);
        return settled.isEmpty() || anchors.isEmpty()
                ? List.of()
                : List.of(new Zone.Image(anchors, Collections.nCopies(plan.margins.size(), 0)));
    }

    /**
     * Adds the zone's part of the next link.
     *
     * @param arrays a kernel's, with this process's copies for those that are no fields
     * @param row this process's version of a visit's row of its series
     */
    void add(int call, List<View> arrays, @Nullable View row) {
        Plan.Entry entry = plan.entries.get(call);
        Link link = entry.link();
        Visit visit = link.visit();
        Reads reads = link.reads();
        for (Zone.Image image : visit == null ? zone.images(call) : anchors(plan, zone, call)) {
            Box box = image.elements();
            if (visit != null) {
                View field = placed(visit.field(), image);
                visit.within(box, field::slice, row, node).ifPresent(launch -> commands.add(new Command.Run(launch)));
            } else if (reads != null) {
                commands.add(new Command.Run(launch(entry, reads, arrays, image)));
            } else {
                commands.add(link.command().on(view -> placed(view, image).slice(box)));
            }
            while (positions.size() < commands.size()) {
                positions.add(link.position());
            }
        }
    }

    /** The position of a failure is that in the batch. */
    Optional<Command.Failed> run() {
        return commands.isEmpty()
                ? Optional.empty()
                : node.local()
                        .runAll(commands)
                        .map(failed -> new Command.Failed(
                                positions.get(Math.min(failed.position(), positions.size() - 1)), failed.failure()));
    }

    private Launch launch(Plan.Entry entry, Reads reads, List<View> given, Zone.Image image) {
        Launch whole = reads.launch();
        Box box = image.elements();
        Frame frame = new Frame(whole);
        List<View> arrays = new ArrayList<>(given);
        entry.fields().stream()
                .filter(field -> field.array() >= 0)
                .forEach(field -> arrays.set(field.array(), placed(field.view(), image)));
        List<@Nullable View> outputs = new ArrayList<>(whole.outputs());
        outputs.replaceAll(output -> output == null ? null : placed(output, image));
        for (Fit fit : entry.fits()) {
            int index = fit.index();
            if (index == Reach.NONE) {
                continue;
            }
            Split.Cut cut = reads.along(index).orElseThrow().cut();
            int origin = Math.max(fit.wraps() ? Integer.MIN_VALUE : 0, box.lower(index) - fit.before());
            frame.setOrigin(cut, origin, 0);
            for (Split.Band band : cut.bands()) {
                Fit.Band field = fit.bands().stream()
                        .filter(any -> any.operand().array() == band.array())
                        .findFirst()
                        .orElse(null);
                if (field != null || band.isNear()) {
                    View array = arrays.get(band.array());
                    int extent = array.extent(band.axis());
                    Rows rows = field == null
                            ? new Rows(origin, Math.max(origin, extent))
                            : field.window(Rows.of(box, index), origin, extent);
                    arrays.set(band.array(), rows.sliceOf(array, band.axis()));
                    frame.setWindow(band, rows.from(), rows.count());
                }
            }
            outputs.replaceAll(output -> output == null ? null : output.slice(index, origin, box.upper(index), 1));
        }
        return frame.launch(arrays, outputs, box);
    }

    /** A view of a field in the zone's memory, with the subscripts that it has for an image's elements. */
    private View placed(View view, Zone.Image image) {
        SplitStorage grid = SplitStorage.of(view);
        Box held = Zone.moved(grid, zone.held(grid), axis -> -image.shifts().get(axis));
        return Placement.of(view).orElseThrow().in(Objects.requireNonNull(memory.get(grid)), held);
    }
}
