package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.driver.support.NativeBytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Messages that are under way together. Those between two processes pair up in the order in which they are added. */
public final class Messages {
    /** The longest message. */
    public static final int MAX_BYTES = 1 << 30;

    private static final long POLL_MICROS = 1000;

    private final World world;
    private final List<Message> all = new ArrayList<>();
    private final List<Message> open = new ArrayList<>();

    private record Message(int peer, long request, NativeBytes bytes, int length, Consumer<ByteBuffer> whenDone) {}

    /** Most MPIs move a large message on only while some thread is calling them. */
    private static final class Courier {
        static final ScheduledThreadPoolExecutor THREAD = new ScheduledThreadPoolExecutor(1, work -> {
            Thread thread = new Thread(work, "heddle-mpi-courier");
            thread.setDaemon(true);
            return thread;
        });

        static {
            THREAD.setRemoveOnCancelPolicy(true);
        }
    }

    Messages(World world) {
        this.world = world;
    }

    /** Sends what the writer puts into a buffer of this length. */
    public void send(int peer, int length, Consumer<ByteBuffer> writer) {
        NativeBytes bytes = world.buffers().take(length);
        writer.accept(window(bytes, length));
        add(new Message(peer, world.send(bytes, length, peer), bytes, length, sent -> {}));
    }

    /** The reader is called by {@link #await}, and may not keep the buffer. */
    public void receive(int peer, int length, Consumer<ByteBuffer> reader) {
        NativeBytes bytes = world.buffers().take(length);
        add(new Message(peer, world.receive(bytes, length, peer), bytes, length, reader));
    }

    /** Keeps the messages moving while this thread does some long work. */
    public void moveDuring(Runnable work) {
        if (poll()) {
            work.run();
            return;
        }
        Future<?> polling =
                Courier.THREAD.scheduleWithFixedDelay(this::poll, POLL_MICROS / 10, POLL_MICROS, TimeUnit.MICROSECONDS);
        try {
            work.run();
        } finally {
            polling.cancel(false);
        }
    }

    /** Waits for all of them, and then calls the readers in order. */
    public void await() {
        Watch.Wait wait = world.startWait();
        while (!poll()) {
            wait.pause(this::awaitedPeers);
        }
        for (Message message : all) {
            message.whenDone.accept(window(message.bytes, message.length));
            world.buffers().giveBack(message.bytes);
        }
        all.clear();
        world.settled(this);
    }

    private synchronized void add(Message message) {
        all.add(message);
        open.add(message);
    }

    private synchronized boolean poll() {
        open.removeIf(message -> world.mpi().isDone(message.request));
        return open.isEmpty();
    }

    private synchronized List<Integer> awaitedPeers() {
        return open.stream().map(Message::peer).distinct().toList();
    }

    private static ByteBuffer window(NativeBytes bytes, int length) {
        return bytes.buffer().slice(0, length).order(ByteOrder.nativeOrder());
    }
}
