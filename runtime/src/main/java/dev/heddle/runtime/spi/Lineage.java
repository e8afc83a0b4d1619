package dev.heddle.runtime.spi;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Which of a grid's views were made from which, so that closing one closes those made from it. It keeps no view
 * reachable. Each has a pair of brackets in a ring, around those of its own views, so one that is collected is taken out
 * without touching them.
 */
final class Lineage {
    /** More than the two that a view adds, so that collected views go faster than new ones come. */
    private static final int SWEPT_PER_VIEW = 8;

    /** Where the search for collected views goes on. Null until there is a view of a view. */
    private @Nullable Bracket hand;

    private @Nullable Bracket outermost;

    static final class Bracket extends WeakReference<@Nullable Component> {
        private Bracket previous = this;
        private Bracket next = this;

        /** Null if it is a closing one. */
        private @Nullable Bracket closing;

        Bracket(@Nullable Component view) {
            super(view);
        }
    }

    /** Notes that a view was made from another, and not from the grid. */
    synchronized void add(Component parent, Component child) {
        if (!parent.isOpen()) {
            child.orphan();
            return;
        }
        if (outermost == null) {
            outermost = new Bracket(null);
            hand = outermost;
        }
        if (parent.bracket == null) {
            parent.bracket = insertAfter(outermost, parent);
        }
        child.bracket = insertAfter(parent.bracket, child);
        sweep();
    }

    /** Closes the views that were made from one, at any remove. */
    synchronized void closeViewsOf(Component view) {
        Bracket opening = view.bracket;
        if (opening == null) {
            return;
        }
        while (opening.next != opening.closing) {
            Component inner = opening.next.get();
            if (inner != null) {
                inner.orphan();
                inner.bracket = null;
            }
            unlink(opening.next);
        }
        unlink(opening.next);
        unlink(opening);
        view.bracket = null;
    }

    private void sweep() {
        for (int i = 0; hand != null && i < SWEPT_PER_VIEW; i++) {
            Bracket seen = hand;
            hand = seen.next;
            if (seen.closing != null && seen.refersTo(null)) {
                unlink(seen.closing);
                unlink(seen);
            }
        }
    }

    private static Bracket insertAfter(Bracket place, Component view) {
        Bracket opening = new Bracket(view);
        Bracket closing = new Bracket(null);
        opening.closing = closing;
        join(closing, place.next);
        join(opening, closing);
        join(place, opening);
        return opening;
    }

    private void unlink(Bracket bracket) {
        hand = hand == bracket ? bracket.next : hand;
        join(bracket.previous, bracket.next);
        // A dead bracket in the old generation would otherwise keep younger ones alive.
        join(bracket, bracket);
    }

    private static void join(Bracket first, Bracket second) {
        first.next = second;
        second.previous = first;
    }
}
