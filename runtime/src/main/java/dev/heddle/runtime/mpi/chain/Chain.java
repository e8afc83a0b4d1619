package dev.heddle.runtime.mpi.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.halo.DeepSteps;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import dev.heddle.runtime.mpi.points.Series;
import dev.heddle.runtime.mpi.points.Visit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Plan} with one exchange, in the way of {@link DeepSteps}. A process sends the cells at its faces, of all fields at
 * once. While they travel it runs the zone that needs none of them in place. It then runs a strip at each face on copies, and takes
 * the cells there from those. Its device gets each zone as a batch, which it may fuse.
 */
final class Chain {
    private final Plan plan;
    private final Node node;

    /** By process. */
    private final List<List<Zone>> zones;

    private Command.@Nullable Failed ownFailure;
    private int failedPosition;

    Chain(Plan plan, Node node) {
        this.plan = plan;
        this.node = node;
        zones = IntStream.range(0, node.processes())
                .mapToObj(process -> Zone.of(plan, process))
                .toList();
        failedPosition = plan.entries.get(0).link().position();
    }

    /** In the batch, of the first link that has not run, once {@link #run} has thrown. */
    int failedPosition() {
        return failedPosition;
    }

    /** The links before one that fails still run to their end, on all processes. */
    void run() {
        try (Scratch scratch = Scratch.forStrips(node)) {
            Exchange halos = new Exchange(node);
            List<Program> inPlace = new ArrayList<>();
            List<Program> strips = new ArrayList<>();
            List<Runnable> results = new ArrayList<>();
            for (int process = 0; process < node.processes(); process++) {
                for (Zone zone : zones.get(process)) {
                    Map<SplitStorage, View> memory = supply(zone, process, halos, scratch);
                    if (process == node.rank()) {
                        (zone.isInPlace() ? inPlace : strips).add(new Program(plan, zone, memory, node));
                        results.add(() -> keep(zone, memory));
                    }
                }
            }
            Series series = new Series(node, this::anchors);
            for (int call = 0; call < plan.entries.size(); call++) {
                Visit visit = plan.entries.get(call).link().visit();
                List<View> arrays = gather(plan.entries.get(call), scratch);
                View row = visit == null ? null : series.add(visit, scratch);
                for (Program program :
                        Stream.concat(inPlace.stream(), strips.stream()).toList()) {
                    program.add(call, arrays, row);
                }
            }
            series.fetch();
            long cells = plan.fields.keySet().stream()
                            .mapToLong(grid -> grid.own().size())
                            .max()
                            .orElseThrow()
                    * plan.entries.size();
            halos.runDuring(cells, true, () -> inPlace.forEach(this::run));
            strips.forEach(this::run);
            awaitLateFailure();
            results.forEach(Runnable::run);
            series.deliver();
        }
        throwFirstFailure();
    }

    private Map<SplitStorage, View> supply(Zone zone, int process, Exchange halos, Scratch scratch) {
        Map<SplitStorage, View> memory = new HashMap<>();
        plan.fields.forEach((grid, field) -> {
            Box held = zone.held(grid);
            View cells = process != node.rank()
                    ? null
                    : zone.isInPlace() ? grid.own() : scratch.grid(grid.type(), Boxes.shape(held));
            if (cells != null) {
                memory.put(grid, cells);
            }
            for (Box image : zone.isInPlace() || field.isReplaced ? List.<Box>of() : images(grid, zone.touched(grid))) {
                View whole = grid.whole();
                Box source = Boxes.of(
                        whole.rank(),
                        axis -> Math.floorMod(image.lower(axis), whole.extent(axis)),
                        axis -> Math.floorMod(image.lower(axis), whole.extent(axis)) + image.extent(axis));
                halos.pull(
                        process,
                        whole,
                        source,
                        cells == null ? null : cells.slice(Boxes.relative(image, held)),
                        any -> true);
            }
        });
        return memory;
    }

    /** Cuts a box wherever it crosses an edge of a grid. */
    private static List<Box> images(SplitStorage grid, Box box) {
        List<Box> images = box.isEmpty() ? List.of() : List.of(box);
        for (int axis : grid.blocks().cutAxes()) {
            int period = grid.whole().extent(axis);
            List<Box> finer = new ArrayList<>();
            for (int from = box.lower(axis), to; from < box.upper(axis); from = to) {
                to = (int) Math.min(box.upper(axis), (Math.floorDiv(from, period) + 1L) * period);
                for (Box image : images) {
                    finer.add(image.with(axis, from, to));
                }
            }
            images = finer;
        }
        return images;
    }

    private List<View> gather(Plan.Entry entry, Scratch scratch) {
        Reads reads = entry.link().reads();
        Visit visit = entry.link().visit();
        if (visit != null) {
            visit.shareTables(node);
        }
        List<View> arrays = new ArrayList<>();
        for (int array = 0; reads != null && array < reads.launch().arrays().size(); array++) {
            View view = reads.launch().arrays().get(array);
            if (Plan.isCopied(reads, entry.fields(), array)) {
                arrays.add(SplitStorage.of(view).replicas().copyOf(view, node));
            } else {
                arrays.add(reads.isRead(array) ? view : scratch.shapeOf(view));
            }
        }
        return arrays;
    }

    /** Of all calls with a visit's table. */
    private List<Box> anchors(Visit visit, int process) {
        List<Box> anchors = new ArrayList<>();
        for (int call = 0; call < plan.entries.size(); call++) {
            Visit other = plan.entries.get(call).link().visit();
            if (other != null
                    && other.tables().get(0).storage() == visit.tables().get(0).storage()) {
                for (Zone zone : zones.get(process)) {
                    for (Zone.Image image : Program.anchors(plan, zone, call)) {
                        if (anchors.stream().noneMatch(known -> known.contains(image.elements()))) {
                            anchors.add(image.elements());
                        }
                    }
                }
            }
        }
        return anchors;
    }

    private void keep(Zone zone, Map<SplitStorage, View> memory) {
        plan.fields.forEach((grid, field) -> {
            Box cells = zone.isInPlace() ? zone.settled(grid).with(0, 0, 0) : zone.settled(grid);
            if (field.isWritten && !cells.isEmpty()) {
                node.copy(
                        Objects.requireNonNull(memory.get(grid)).slice(Boxes.relative(cells, zone.held(grid))),
                        SplitStorage.local(grid.whole().slice(cells)));
            }
        });
    }

    private void run(Program program) {
        program.run().ifPresent(this::note);
    }

    /** A GPU does not say which call it was, and has run all the others. */
    private void awaitLateFailure() {
        plan.entries.stream()
                .map(Plan.Entry::link)
                .filter(Link::mayFail)
                .findFirst()
                .ifPresent(first -> {
                    try {
                        node.local().synchronize();
                    } catch (RuntimeException failure) {
                        note(new Command.Failed(first.position(), failure));
                    }
                });
    }

    private void note(Command.Failed failed) {
        ownFailure = ownFailure == null || failed.position() < ownFailure.position() ? failed : ownFailure;
    }

    private void throwFirstFailure() {
        Command.Failed own = ownFailure;
        byte[] position = ByteBuffer.allocate(Integer.BYTES)
                .putInt(own == null ? Integer.MAX_VALUE : own.position())
                .array();
        node.agreement().compare();
        int first = node.world().orBreak(() -> node.world().allGather(position)).stream()
                .mapToInt(bytes -> ByteBuffer.wrap(bytes).getInt())
                .min()
                .orElseThrow();
        failedPosition = first < Integer.MAX_VALUE ? first : failedPosition;
        if (own != null && own.position() == first) {
            throw own.failure();
        }
    }
}
