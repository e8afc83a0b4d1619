package dev.heddle.runtime.mpi.chain;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.fusion.Access;
import dev.heddle.runtime.fusion.Footing;
import dev.heddle.runtime.mpi.grid.Layouts;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.points.Visit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command that may be in a chain, with what is known of it whatever the blocks of its grids.
 *
 * @param position in its batch
 * @param command a fill, a copy or a run
 * @param operands for each of the footing's accesses, in their order
 * @param reads of a stencil or sweep
 */
record Link(
        int position,
        Command command,
        Footing footing,
        List<Operand> operands,
        @Nullable Reads reads,
        @Nullable Visit visit) {

    /**
     * A view that the command reads or writes.
     *
     * @param array its position among a kernel's arrays, or -1 for any other
     */
    record Operand(View view, Access access, int array) {
        SplitStorage grid() {
            return SplitStorage.of(view);
        }
    }

    /** Readies the command's grids for it, if it is of a kind that chains take. */
    static Optional<Link> of(int position, Command given, Node node, Layouts layouts) {
        Command command = given instanceof Command.Move move
                ? new Command.Copy(
                        move.temporary().slice(move.cells()), move.target().slice(move.cells()))
                : given;
        if (command instanceof Command.Fill fill) {
            layouts.admit(fill.target());
            return Optional.of(analysed(position, command, null, null));
        } else if (command instanceof Command.Copy copy) {
            layouts.arrangeCopy(copy.source(), copy.target());
            return Optional.of(analysed(position, command, null, null));
        } else if (command instanceof Command.Run run
                && run.launch().outputs().stream().anyMatch(Objects::nonNull)) {
            Visit visit = Visit.of(run.launch()).orElse(null);
            if (visit != null && visit.knowsSeries()) {
                layouts.admit(run.launch());
                return Optional.of(analysed(position, command, null, visit));
            } else if (run.launch().descriptor().kind().isStencilOrSweep()) {
                Reads reads = new Reads(run.launch(), 0, node);
                reads.arrange(layouts);
                return Optional.of(analysed(position, command, reads, null));
            }
        }
        return Optional.empty();
    }

    private static Link analysed(int position, Command command, @Nullable Reads reads, @Nullable Visit visit) {
        Footing footing = Footing.of(
                command,
                visit == null ? null : visit.sites(),
                storage -> ((SplitStorage) storage).whole().shape());
        Iterator<Access> accesses = footing.accesses().iterator();
        List<Operand> operands = new ArrayList<>();
        List<View> written = command.written().stream()
                .flatMap(Stream::ofNullable)
                .map(View.class::cast)
                .toList();
        if (command instanceof Command.Run run) {
            Launch launch = run.launch();
            for (int array = 0; array < launch.arrays().size(); array++) {
                View view = launch.arrays().get(array);
                boolean isRead = launch.descriptor().arrays().get(array).access() != KernelDescriptor.Access.NONE;
                if (!view.isEmpty() && (isRead || visit != null)) {
                    operands.add(new Operand(view, accesses.next(), array));
                }
            }
        }
        written.forEach(view -> operands.add(new Operand(view, accesses.next(), -1)));
        if (command instanceof Command.Copy copy) {
            operands.add(new Operand(copy.source(), accesses.next(), -1));
        }
        return new Link(position, command, footing, operands, reads, visit);
    }

    /** The operand whose cells the elements stand for. */
    Operand lead() {
        return operands.stream()
                .filter(operand -> visit == null ? operand.access.writes() : operand.view.sameCells(visit.field()))
                .findFirst()
                .orElseThrow();
    }

    boolean mayFail() {
        return command instanceof Command.Run run
                && !run.launch().descriptor().sites().isEmpty();
    }
}
