package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Command;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Hears what a device makes of a batch's calls, and has those that run by themselves supervised. */
public interface Chains {
    /** Why a call is not in the chain of the calls before it. */
    record Break(String call, String reason) {}

    /** How many launches a GPU took as part of graphs, in how many launches of those, and why its driver refused one. */
    record Replays(long launches, long graphs, Optional<String> refusal) {}

    /** For the calls that run by themselves. */
    Backend alone();

    /** Runs a chain of the calls with these names. */
    default <T> T run(Supplier<List<String>> names, int temporaries, Supplier<T> chain) {
        return chain.get();
    }

    /**
     * Runs commands in turn on a GPU, which replays what repeats as long as nothing waits between them.
     *
     * @param replays gives those since it was last asked
     */
    default Optional<Command.Failed> replay(List<Command> commands, Supplier<Replays> replays) {
        return Command.runInTurn(commands, alone());
    }

    default void broke(Break ending) {}
}
