package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sweep along the first index, whose lines run through all processes. They take their turns one after another, and each
 * hands the results of its last row on to the next as its carries.
 */
final class Handover {
    private final Node node;
    private final Launch launch;
    private final Traversal traversal;
    private final List<ElementType> types;
    private final boolean reverse;
    private final int lines;

    /** Refuses rows that are too large. */
    Handover(Node node, Reads reads) {
        this.node = node;
        launch = reads.launch();
        traversal = new Traversal(node, reads);
        types = Values.resultTypes(launch.descriptor());
        reverse = launch.descriptor().kind() == KernelDescriptor.Kind.REVERSE_SWEEP;
        long cells = launch.space().with(0, 0, 1).size();
        Partials.requireSendable(launch, cells);
        lines = (int) cells;
    }

    void run() {
        try (Scratch scratch = new Scratch(node)) {
            RowOutputs outputs = new RowOutputs(node, traversal, scratch);
            List<Traversal.Part> parts = traversal.run(scratch, part -> {});
            List<Launch> own =
                    inTurn(parts.stream().map(part -> keepingAll(part.launch(part.rows(), outputs.of(part)), scratch)));
            List<View> carries =
                    types.stream().map(type -> scratch.grid(type, lines)).toList();
            List<Integer> turns = inTurn(IntStream.range(0, node.processes())
                    .boxed()
                    .filter(process -> !traversal.share(process).isEmpty()));
            List<Exchange> handovers = new ArrayList<>();
            for (int turn = 1; turn < turns.size(); turn++) {
                Exchange handover = new Exchange(node);
                for (View carry : carries) {
                    handover.hand(turns.get(turn - 1), turns.get(turn), carry);
                }
                handovers.add(handover);
            }
            if (launch.mayWriteItsArrays()) {
                outputs.reserve(node.local(), parts);
                handovers.forEach(Exchange::reserve);
                node.agreement().commit();
            }
            for (int turn = 0; turn < turns.size(); turn++) {
                if (turn > 0) {
                    handovers.get(turn - 1).run();
                }
                for (int part = 0; turns.get(turn) == node.rank() && part < own.size(); part++) {
                    advance(own.get(part), carries, turn == 0 && part == 0);
                }
            }
            outputs.deliver();
        }
    }

    private void advance(Launch part, List<View> carries, boolean isFirst) {
        Backend local = node.local();
        node.agreement().write(isFirst ? () -> local.run(part) : () -> local.scanFrom(carries, part));
        Box space = part.space();
        int row = reverse ? space.lower(0) : space.upper(0) - 1;
        for (int result = 0; result < carries.size(); result++) {
            View lastRow = Objects.requireNonNull(part.outputs().get(result)).slice(space.with(0, row, row + 1));
            local.copy(lastRow, View.dense(carries.get(result).storage(), lastRow.shape()));
        }
    }

    /** A component that is discarded is still carried. */
    private Launch keepingAll(Launch part, Scratch scratch) {
        Box space = part.space();
        int[] shape = IntStream.range(0, space.rank()).map(space::upper).toArray();
        List<@Nullable View> outputs = new ArrayList<>(part.outputs());
        for (int result = 0; result < outputs.size(); result++) {
            if (outputs.get(result) == null) {
                outputs.set(result, scratch.lastRows(types.get(result), shape, space.extent(0)));
            }
        }
        return part.with(part.arrays(), part.scalars(), outputs);
    }

    private <T> List<T> inTurn(Stream<T> ascending) {
        List<T> all = new ArrayList<>(ascending.toList());
        if (reverse) {
            Collections.reverse(all);
        }
        return all;
    }
}
