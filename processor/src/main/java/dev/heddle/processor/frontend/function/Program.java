package dev.heddle.processor.frontend.function;

import java.util.Optional;

/** All the members that a kernel can reach. */
public interface Program {
    /** Throws a {@link Refusal} at its use if the member cannot be had. */
    Member member(Reference reference, Site use);

    /** Empty if the member cannot be had, for whatever reason. */
    default Optional<Member> find(Reference reference) {
        try {
            return Optional.of(member(reference, new Site("", 0, null)));
        } catch (Refusal absent) {
            return Optional.empty();
        }
    }
}
