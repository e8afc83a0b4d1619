package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Backend;
import java.util.List;
import java.util.function.Supplier;

/** Hears what a device makes of a batch's calls, and has those that run by themselves supervised. */
public interface Chains {
    /** Why a call is not in the chain of the calls before it. */
    record Break(String call, String reason) {}

    /** For the calls that run by themselves. */
    Backend alone();

    /** Runs a chain of the calls with these names. */
    default <T> T run(Supplier<List<String>> names, int temporaries, Supplier<T> chain) {
        return chain.get();
    }

    default void broke(Break ending) {}
}
