package dev.heddle.runtime.mpi.chain;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.mpi.grid.Layouts;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs some commands of a batch: in chains as far as those reach, and otherwise one after another. */
public final class Batches {
    /** Looks at a few links first, since most chains that end early end at once. */
    private static final int FEW_LINKS = 16;

    private static final int MOST_LINKS = 256;

    private final List<Command> commands;
    private final Node node;
    private final Layouts layouts;
    private final Backend device;
    private final Caller caller;

    /** By position, for the commands that have been looked at. */
    private final Map<Integer, Optional<Link>> links = new HashMap<>();

    /** Makes one call of all processes. */
    public interface Caller {
        void call(List<Command> chain, Runnable work);
    }

    /** Takes the device that runs a command by itself. */
    public Batches(List<Command> commands, Node node, Layouts layouts, Backend device, Caller caller) {
        this.commands = commands;
        this.node = node;
        this.layouts = layouts;
        this.device = device;
        this.caller = caller;
    }

    /** As {@link Backend#runAll}. */
    public Optional<Command.Failed> run() {
        Optional<Command.Failed> failed = Optional.empty();
        for (int start = 0, end; start < commands.size(); start = end) {
            int first = start;
            Plan plan = failed.isEmpty() ? plan(start) : null;
            end = plan == null
                    ? start + 1
                    : plan.entries.get(plan.entries.size() - 1).link().position() + 1;
            List<Command> some = commands.subList(start, end);
            if (plan != null) {
                failed = run(plan, some, start);
            } else if (failed.isEmpty() || some.get(0) instanceof Command.Free) {
                Optional<Command.Failed> own = Command.runInTurn(some, device);
                failed = failed.or(() -> own.map(alone -> new Command.Failed(first, alone.failure())));
            }
        }
        return failed;
    }

    private Optional<Command.Failed> run(Plan plan, List<Command> some, int start) {
        Chain chain = new Chain(plan, node);
        Optional<Command.Failed> failed = Optional.empty();
        try {
            caller.call(
                    plan.entries.stream().map(entry -> entry.link().command()).toList(), chain::run);
        } catch (RuntimeException failure) {
            if (failure instanceof DeviceMemoryException noRoom && !noRoom.isPartway()) {
                // Calls by themselves need no strips.
                return Command.runInTurn(some, device)
                        .map(alone -> new Command.Failed(start + alone.position(), alone.failure()));
            }
            failed = Optional.of(new Command.Failed(chain.failedPosition(), failure));
        }
        some.stream().filter(Command.Free.class::isInstance).forEach(free -> free.runOn(device));
        return failed;
    }

    private @Nullable Plan plan(int start) {
        for (int most = FEW_LINKS; !(commands.get(start) instanceof Command.Free); most *= 4) {
            List<Link> offered = links(start, most);
            int count = offered.size() < 2 ? 0 : Plan.longest(offered, node);
            if (count < most || most >= MOST_LINKS) {
                return count < 2 ? null : Plan.of(offered, count, node);
            }
        }
        return null;
    }

    private List<Link> links(int start, int most) {
        List<Link> found = new ArrayList<>();
        for (int position = start; position < commands.size() && found.size() < most; position++) {
            if (!(commands.get(position) instanceof Command.Free)) {
                Optional<Link> link = links.computeIfAbsent(position, this::link);
                if (link.isEmpty()) {
                    break;
                }
                found.add(link.get());
            }
        }
        return found;
    }

    private Optional<Link> link(int position) {
        try {
            return Link.of(position, commands.get(position), node, layouts);
        } catch (RuntimeException ofMovingAGrid) {
            // All processes have had it, and the command will meet it again in its turn.
            return Optional.empty();
        }
    }
}
