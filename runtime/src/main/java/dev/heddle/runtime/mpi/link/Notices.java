package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.driver.support.NativeBytes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What processes tell each other outside their calls. Sending one never waits, and nobody need be expecting it. */
final class Notices {
    /** Calls use the tags above it. */
    static final int TAG = 0;

    private static final int BYTES = 1024;

    private final Mpi mpi;
    private final List<Sent> unfinished = new ArrayList<>();
    private final NativeBytes incoming = new NativeBytes(BYTES);

    enum Kind {
        /** The sender has long been waiting in a call, which the text names. */
        WAITING,
        /** The sender's {@link Pulse}. */
        ALIVE,
        /** The job cannot go on, and the text says why. */
        BROKEN,
        /** The sender's JVM is shutting down. */
        LEFT
    }

    record Notice(Kind kind, int sender, long call, long digest, String text) {}

    private record Sent(long request, NativeBytes bytes) {}

    Notices(Mpi mpi) {
        this.mpi = mpi;
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run the same runtime.
    void send(int peer, Notice notice) {
        NativeBytes bytes = new NativeBytes(BYTES);
        ByteBuffer out = bytes.buffer();
        out.putInt(notice.kind.ordinal())
                .putInt(notice.sender)
                .putLong(notice.call)
                .putLong(notice.digest);
        byte[] text = notice.text.getBytes(StandardCharsets.UTF_8);
        out.put(text, 0, Math.min(text.length, out.remaining() - 1));
        unfinished.add(new Sent(mpi.send(bytes.address(), out.position() + 1, peer, TAG), bytes));
    }

    boolean allSent() {
        unfinished.removeIf(sent -> mpi.isDone(sent.request));
        return unfinished.isEmpty();
    }

    /** Those that have come since the last call. */
    @SuppressWarnings("EnumOrdinal")
    List<Notice> arrived() {
        List<Notice> notices = new ArrayList<>();
        while (mpi.hasMessage(TAG)) {
            long request = mpi.receive(incoming.address(), BYTES, mpi.anySource(), TAG);
            for (Patience patience = new Patience(); !mpi.isDone(request); ) {
                patience.pause();
            }
            ByteBuffer in = incoming.buffer().rewind();
            notices.add(new Notice(
                    Kind.values()[in.getInt()], in.getInt(), in.getLong(), in.getLong(), incoming.text(in.position())));
        }
        return notices;
    }
}
