package dev.heddle.processor.gpu.thread;

import java.util.Optional;

/** What a schedule makes of a kernel: an entry, or the reason that there is none. */
public sealed interface Offer permits Scheduled, Offer.Declined {
    Offer WRONG_RANK = new Declined("It needs two or three indices.");

    /** The reason is a sentence for the kernel's author. */
    record Declined(String reason) implements Offer {}

    static Offer orDeclined(Optional<? extends Offer> offer, String reason) {
        return offer.isPresent() ? offer.get() : new Declined(reason);
    }
}
