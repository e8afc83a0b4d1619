package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.driver.support.NativeBytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Messages that travel together. Adding one takes its memory and sends nothing, so they can be given up until they are
 * delivered. Those between two processes pair up in the order in which they are added.
 */
public final class Messages {
    /** The longest message. */
    public static final int MAX_BYTES = 1 << 30;

    private final World world;

    private final Load load;

    private final List<Message> all = new ArrayList<>();

    /** It has no bytes of its own if it lies in the memory of a device. */
    private record Message(
            int peer,
            boolean outgoing,
            long address,
            int length,
            @Nullable NativeBytes bytes,
            Runnable reader) {}

    /** What messages hold. */
    enum Load {
        CELLS,
        /** A few values, whose buffers are taken after the processes have agreed to exchange them. */
        TOTALS,
        /** What the processes think of a call, which does not count as traffic. */
        NOTES
    }

    private record Request(int peer, long handle) {}

    Messages(World world, Load load) {
        this.world = world;
        this.load = load;
    }

    /** Sends what the writer now puts into a buffer of this length. */
    public void send(int peer, int length, Consumer<ByteBuffer> writer) {
        NativeBytes bytes = world.buffers().take(length, load == Load.CELLS);
        writer.accept(window(bytes, length));
        all.add(new Message(peer, true, bytes.address(), length, bytes, () -> {}));
    }

    /** The reader is called by {@link #read}, and may not keep the buffer. */
    public void receive(int peer, int length, Consumer<ByteBuffer> reader) {
        NativeBytes bytes = world.buffers().take(length, load == Load.CELLS);
        all.add(new Message(peer, false, bytes.address(), length, bytes, () -> reader.accept(window(bytes, length))));
    }

    /** Sends from the memory of a device, which the library {@linkplain World#takesPointersOf takes}. */
    public void sendFrom(int peer, long address, int length) {
        all.add(new Message(peer, true, address, length, null, () -> {}));
    }

    /** Receives into such memory. */
    public void receiveInto(int peer, long address, int length, Runnable reader) {
        all.add(new Message(peer, false, address, length, null, reader));
    }

    /** Starts all of them, and waits for them. */
    public Messages deliver() {
        world.underWay(this, true);
        List<Request> open = new ArrayList<>();
        for (Message message : all) {
            long handle = message.outgoing
                    ? world.send(message.address, message.length, message.peer, load != Load.NOTES)
                    : world.receive(message.address, message.length, message.peer);
            open.add(new Request(message.peer, handle));
        }
        for (Watch.Wait wait = world.startWait(); !areDone(open); ) {
            wait.pause(() -> open.stream().map(Request::peer).distinct().toList());
        }
        world.underWay(this, false);
        return this;
    }

    /** Calls the readers of delivered messages in order. */
    public void read() {
        all.forEach(message -> message.reader.run());
        discard();
    }

    /** Leaves their memory to the next messages. */
    public void discard() {
        all.stream().map(Message::bytes).filter(Objects::nonNull).forEach(world.buffers()::giveBack);
        all.clear();
    }

    private boolean areDone(List<Request> open) {
        open.removeIf(request -> world.mpi().isDone(request.handle));
        return open.isEmpty();
    }

    private static ByteBuffer window(NativeBytes bytes, int length) {
        return bytes.buffer().slice(0, length).order(ByteOrder.nativeOrder());
    }
}
