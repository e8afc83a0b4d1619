package dev.heddle.runtime.tuning;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.runtime.format.Place;
import dev.heddle.runtime.format.SlowPath;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects why one call took slow paths. A cause is a sentence or two: what happened, why, and what would avoid it. */
public final class Causes {
    /** The place is unknown where a jar has lost the kernel's facts. */
    record Cause(Optional<Place> place, String text) {}

    private final Optional<KernelFacts> facts;
    private final Set<Cause> causes = new LinkedHashSet<>();

    Causes(Optional<KernelFacts> facts) {
        this.facts = facts;
    }

    /** A kernel runs without its facts, so a profile does too. */
    static Optional<KernelFacts> factsOf(CompiledKernel kernel) {
        try {
            return kernel.file(KernelFacts.SUFFIX)
                    .map(bytes -> KernelFacts.read(new String(bytes, StandardCharsets.UTF_8)));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /**
     * Adds what the compiler noted for such calls.
     *
     * @return whether it noted anything
     */
    public boolean addNoted(SlowPath.Calls calls) {
        List<SlowPath> noted = facts.stream()
                .flatMap(known -> known.slowPaths().stream())
                .filter(path -> path.calls() == calls)
                .toList();
        noted.forEach(path -> add(Optional.of(path.place()), path.cause()));
        return !noted.isEmpty();
    }

    /** Adds one at the kernel's declaration. */
    public void add(String cause) {
        add(Optional.empty(), cause);
    }

    /** The same at a line, if that is known. */
    public void add(Optional<Place> place, String cause) {
        Optional<Place> declaration =
                facts.flatMap(known -> known.methods().stream().findFirst()).map(KernelFacts.Method::place);
        causes.add(new Cause(place.or(() -> declaration), cause));
    }

    Set<Cause> all() {
        return causes;
    }
}
