package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.halo.Outputs;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sweep along the first index, whose lines run through several processes. Each cuts its lines into bands, and hands the last
 * row of a band on to the next process, as that one's carries, before it starts on its next band. So all are at work at once,
 * but for as many stages at the start and the end as there are processes in a line.
 */
public final class Pipeline {
    /** With so many bands for each process in a line, filling and draining take a ninth of the time. */
    private static final int BANDS_PER_TURN = 8;

    /** A band has enough lines to fill vectors. */
    private static final int LEAST_LINES = 64;

    private final Node node;
    private final Launch launch;
    private final Traversal traversal;
    private final List<ElementType> types;
    private final boolean reverse;

    /** For each process, how many come before it in its lines, and the one just before it. */
    private final int[] turns;

    private final int[] predecessors;
    private final int bands;

    /**
     * Some lines of a part.
     *
     * @param lines in the process's share
     * @param carries a dense grid with one axis for each result, or none where the lines start
     */
    private record Stretch(Launch launch, Box lines, List<View> carries) {}

    public Pipeline(Node node, Traversal traversal) {
        this.node = node;
        this.traversal = traversal;
        launch = traversal.launch();
        types = Values.resultTypes(launch.descriptor());
        reverse = launch.descriptor().kind() == KernelDescriptor.Kind.REVERSE_SWEEP;
        turns = new int[node.processes()];
        predecessors = new int[node.processes()];
        Map<Box, Integer> lastInLine = new TreeMap<>(Boxes::compare);
        for (int process : inTurn(IntStream.range(0, node.processes()).boxed())) {
            Box share = traversal.shares().of(process);
            Integer before = share.isEmpty() ? null : lastInLine.put(share.with(0, 0, 1), process);
            predecessors[process] = before == null ? -1 : before;
            turns[process] = before == null ? 0 : turns[before] + 1;
        }
        long lines = launch.space().with(0, 0, 1).size() / lastInLine.size();
        Partials.requireSendable(launch, lines);
        int rows = launch.space().rank() == 1
                ? 1
                : launch.space().extent(1) / traversal.shares().count(1);
        bands = (int) Math.max(1, Math.min(Math.min(rows, lines / LEAST_LINES), (long) BANDS_PER_TURN * lastTurn()));
    }

    public void run() {
        try (Scratch scratch = new Scratch(node)) {
            Outputs outputs = new Outputs(node, traversal, scratch);
            List<Traversal.Part> parts = traversal.run(scratch, part -> {});
            Box share = traversal.shares().of(node.rank());
            List<View> row = types.stream()
                    .map(type -> scratch.grid(type, Boxes.shape(share.with(0, 0, share.isEmpty() ? 0 : 1))))
                    .toList();
            List<List<Stretch>> own = stretches(parts, outputs, scratch);
            List<Exchange> handovers = IntStream.range(0, bands + lastTurn())
                    .mapToObj(stage -> handover(stage, row))
                    .toList();
            if (launch.mayWriteItsArrays()) {
                outputs.reserve(node.local(), parts);
                handovers.forEach(Exchange::reserve);
                node.agreement().commit();
            }
            for (int stage = 0; stage < handovers.size(); stage++) {
                handovers.get(stage).run();
                int band = stage - turns[node.rank()];
                if (band >= 0 && band < bands) {
                    own.get(band).forEach(stretch -> advance(stretch, row));
                }
            }
            outputs.deliver();
        }
    }

    /** Brings each process the carries of the band that it takes in a stage. */
    private Exchange handover(int stage, List<View> row) {
        Exchange exchange = new Exchange(node);
        for (int process = 0; process < node.processes(); process++) {
            int band = stage - turns[process];
            Box share = traversal.shares().of(process);
            if (predecessors[process] < 0
                    || band < 0
                    || band >= bands
                    || band(share, band).isEmpty()) {
                continue;
            }
            boolean concernsThis = node.rank() == process || node.rank() == predecessors[process];
            for (View carries : row) {
                exchange.hand(
                        predecessors[process],
                        process,
                        concernsThis ? carries.slice(lines(band(share, band), share)) : null);
            }
        }
        return exchange;
    }

    /** By band, each in the order of the sweep. */
    private List<List<Stretch>> stretches(List<Traversal.Part> parts, Outputs outputs, Scratch scratch) {
        Box share = traversal.shares().of(node.rank());
        List<List<Stretch>> all =
                Stream.<List<Stretch>>generate(ArrayList::new).limit(bands).toList();
        for (Traversal.Part part : inTurn(parts.stream())) {
            List<@Nullable View> written = keepingAll(part, outputs.of(part), scratch);
            Box box = part.box();
            boolean starts = reverse
                    ? box.upper(0) == launch.space().upper(0)
                    : box.lower(0) == launch.space().lower(0);
            for (int band = 0; band < bands; band++) {
                Box elements = Boxes.common(box, band(share, band));
                if (!elements.isEmpty()) {
                    Box lines = lines(elements, share);
                    List<View> carries = (starts ? Stream.<ElementType>empty() : types.stream())
                            .map(type -> scratch.grid(type, (int) lines.size()))
                            .toList();
                    all.get(band).add(new Stretch(part.launch(elements, written), lines, carries));
                }
            }
        }
        return all;
    }

    /** Takes the row that holds the latest result of each line of this process's share. */
    private void advance(Stretch stretch, List<View> row) {
        Backend local = node.local();
        for (int result = 0; result < stretch.carries.size(); result++) {
            local.copy(
                    row.get(result).slice(stretch.lines),
                    stretch.carries.get(result).reshape(Boxes.shape(stretch.lines)));
        }
        Launch part = stretch.launch;
        node.agreement()
                .write(stretch.carries.isEmpty() ? () -> local.run(part) : () -> local.scanFrom(stretch.carries, part));
        Box space = part.space();
        int last = reverse ? space.lower(0) : space.upper(0) - 1;
        for (int result = 0; result < row.size(); result++) {
            local.copy(
                    Objects.requireNonNull(part.outputs().get(result)).slice(space.with(0, last, last + 1)),
                    row.get(result).slice(stretch.lines));
        }
    }

    /** A component that is discarded is still carried. */
    private List<@Nullable View> keepingAll(Traversal.Part part, List<@Nullable View> outputs, Scratch scratch) {
        Box space = part.frame().shifted(part.box());
        List<@Nullable View> all = new ArrayList<>(outputs);
        for (int result = 0; result < all.size(); result++) {
            if (all.get(result) == null) {
                all.set(result, scratch.lastRows(types.get(result), space));
            }
        }
        return all;
    }

    private Box band(Box share, int band) {
        if (bands == 1) {
            return share;
        }
        long rows = share.extent(1);
        return share.with(
                1, share.lower(1) + (int) (rows * band / bands), share.lower(1) + (int) (rows * (band + 1) / bands));
    }

    private static Box lines(Box elements, Box share) {
        return Boxes.relative(elements, share).with(0, 0, 1);
    }

    private int lastTurn() {
        return IntStream.of(turns).max().orElseThrow();
    }

    private <T> List<T> inTurn(Stream<T> ascending) {
        List<T> all = new ArrayList<>(ascending.toList());
        if (reverse) {
            Collections.reverse(all);
        }
        return all;
    }
}
