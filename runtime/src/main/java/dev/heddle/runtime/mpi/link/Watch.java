package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.backend.Daemons;
import dev.heddle.runtime.mpi.link.Notices.Kind;
import dev.heddle.runtime.mpi.link.Notices.Notice;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ends a job that would otherwise hang because a process has left it or makes other calls than the rest.
 *
 * <p>Every process numbers its calls and keeps a digest of all so far, which tags its messages, so calls that differ
 * never pair up. One that has waited long tells those it waits for where it is. In any ring of waiting processes, one is
 * no further than the next, which compares the digests. A process that is merely slow is waited for as long as
 * it has a {@link Pulse}.
 */
final class Watch {
    private static final Duration BEFORE_LISTENING = Duration.ofMillis(20);
    private static final Duration BEFORE_ASKING = Duration.ofSeconds(1);
    private static final Duration BEFORE_WARNING = Duration.ofMinutes(5);

    /** Lets the messages of a process that has left arrive. */
    private static final Duration AFTER_LEAVING = Duration.ofSeconds(2);

    /** Lets the other processes print their exceptions before a broken job is ended. */
    private static final Duration BEFORE_ABORTING = Duration.ofSeconds(5);

    private static final int HISTORY = 4096;

    /** Every MPI has this many. */
    private static final int TAGS = 32767;

    private final Mpi mpi;
    private final int rank;
    private final List<Integer> others;
    private final Notices notices;
    private final long[] digests = new long[HISTORY];
    private final String[] names = new String[HISTORY];
    private final Map<Integer, Notice> waiting = new HashMap<>();
    private final Set<Integer> left = new HashSet<>();
    private final Pulse pulse;
    private long call;
    private boolean leaving;
    private @Nullable String broken;

    Watch(Mpi mpi, int rank, int size, Pulse pulse) {
        this.pulse = pulse;
        this.mpi = mpi;
        this.rank = rank;
        this.others =
                IntStream.range(0, size).filter(peer -> peer != rank).boxed().toList();
        this.notices = new Notices(mpi);
    }

    /** A process that is leaving beats no more, and is not missed. */
    synchronized void beat() {
        int size = others.size() + 1;
        int before = (rank + size - 1) % size;
        if (size == 1 || broken != null || (leaving && left.contains(before))) {
            return;
        }
        listen();
        if (!leaving) {
            tell(List.of((rank + 1) % size), Kind.ALIVE, "");
        }
        if (pulse.isLost() && !left.contains(before)) {
            breakJob("process " + before + " has been silent for " + pulse.limit
                    + " s, so its host may be lost. If it was only suspended, raise " + Pulse.PROPERTY);
        }
    }

    /** Starts the next call, and returns the tag of its messages. */
    synchronized int enter(String name, long fingerprint) {
        requireWhole();
        long mixed = (digests[place(call)] + 31 * fingerprint + name.hashCode()) * 0x9E3779B97F4A7C15L;
        call++;
        digests[place(call)] = mixed ^ (mixed >>> 29);
        names[place(call)] = name;
        return Notices.TAG + 1 + Math.floorMod(digests[place(call)], TAGS);
    }

    synchronized boolean isBroken() {
        return broken != null || leaving;
    }

    /** Makes every later call fail, on all processes. */
    synchronized void fail(Throwable cause) {
        breakJob("process " + rank + " failed in " + names[place(call)] + " with " + cause);
    }

    private void breakJob(String reason) {
        if (broken == null) {
            doom(reason);
            if (!leaving) {
                tell(others, Kind.BROKEN, reason);
            }
        }
    }

    /** The program may catch its exception, or have other threads that keep the JVM from shutting down. */
    private void doom(String reason) {
        broken = reason;
        new Daemons("heddle-mpi-abort").newThread(this::abortSoon).start();
    }

    private void abortSoon() {
        for (Patience patience = new Patience(); !patience.hasLasted(BEFORE_ABORTING); ) {
            patience.pause();
        }
        synchronized (this) {
            if (!leaving) {
                System.getLogger("dev.heddle").log(Level.ERROR, "Ending the MPI job: " + broken);
                mpi.end(false);
            }
        }
    }

    /** Waits until the others are leaving too, since MPI would spin meanwhile. */
    void leave() {
        synchronized (this) {
            leaving = true;
            tell(others, Kind.LEFT, "");
        }
        for (Patience patience = new Patience(); ; patience.pause()) {
            synchronized (this) {
                listen();
                boolean allLeft = notices.allSent() && left.size() == others.size();
                if (allLeft || (broken != null && patience.hasLasted(BEFORE_ABORTING))) {
                    mpi.end(broken == null);
                    return;
                }
            }
        }
    }

    /** One wait for messages. */
    final class Wait {
        private final Patience patience = new Patience();
        private @Nullable Patience sincePeerLeft;
        private boolean peerIsGone;
        private boolean asked;
        private boolean warned;

        /** Passes a little time, and throws if the messages with these processes will never be done. */
        void pause(Supplier<List<Integer>> awaited) {
            if (patience.hasLasted(BEFORE_LISTENING)) {
                look(awaited.get());
            }
            patience.pause();
        }

        private void look(List<Integer> awaited) {
            synchronized (Watch.this) {
                requireWhole();
                listen();
                compareCalls();
                awaited.stream().filter(left::contains).findFirst().ifPresent(this::miss);
                requireWhole();
                if (!asked && patience.hasLasted(BEFORE_ASKING)) {
                    asked = true;
                    tell(awaited, Kind.WAITING, names[place(call)]);
                }
                if (!warned && patience.hasLasted(BEFORE_WARNING)) {
                    warned = true;
                    System.getLogger("dev.heddle")
                            .log(
                                    Level.WARNING,
                                    "Process " + rank + " is still waiting for processes " + awaited + " in "
                                            + names[place(call)]);
                }
            }
        }

        /** The messages are polled once more after the time is up, as this process may have been suspended. */
        private void miss(int peer) {
            if (peerIsGone) {
                breakJob("process " + peer + " ended while process " + rank + " needed it for " + names[place(call)]);
            }
            sincePeerLeft = sincePeerLeft == null ? new Patience() : sincePeerLeft;
            peerIsGone = sincePeerLeft.hasLasted(AFTER_LEAVING);
        }
    }

    private void listen() {
        notices.allSent();
        for (Notice notice : notices.arrived()) {
            switch (notice.kind()) {
                case WAITING -> waiting.put(notice.sender(), notice);
                case ALIVE -> pulse.hear();
                case BROKEN -> {
                    if (broken == null) {
                        doom(notice.text());
                    }
                }
                case LEFT -> left.add(notice.sender());
            }
        }
    }

    private void compareCalls() {
        for (Notice notice : waiting.values()) {
            boolean known = notice.call() <= call && notice.call() > call - HISTORY;
            if (known && notice.digest() != digests[place(notice.call())]) {
                String own = names[place(notice.call())];
                breakJob("the processes did not make the same calls. Where process " + notice.sender() + " called "
                        + notice.text() + ", process " + rank + " called " + own
                        + (own.equals(notice.text()) ? " with other arguments, or after other calls" : ""));
            }
        }
    }

    private void tell(List<Integer> peers, Kind kind, String text) {
        Notice notice = new Notice(kind, rank, call, digests[place(call)], text);
        peers.forEach(peer -> notices.send(peer, notice));
    }

    private void requireWhole() {
        if (isBroken()) {
            throw new IllegalStateException(
                    "The MPI job cannot go on: " + (broken != null ? broken : "this JVM is shutting down"));
        }
    }

    private static int place(long call) {
        return (int) (call % HISTORY);
    }
}
