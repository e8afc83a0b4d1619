package dev.heddle.runtime.mpi.link;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * This process's place in its MPI job, which it joins at first use and leaves when the JVM shuts down. All devices share
 * it, so the processes have one sequence of calls between them.
 */
public final class World {
    private static @Nullable World joined;

    private final Mpi mpi;
    private final int rank;
    private final int size;
    private final Watch watch;
    private final Buffers buffers = new Buffers();

    /** MPI may write to their buffers for as long as the process lives, if a call ends before they do. */
    private final List<Messages> underWay = new ArrayList<>();

    private int tag;
    private long sentMessages;
    private long sentBytes;

    /** The cells and totals that a process has sent. */
    public record Traffic(long messages, long bytes) {
        public Traffic minus(Traffic earlier) {
            return new Traffic(messages - earlier.messages, bytes - earlier.bytes);
        }
    }

    private World(Pulse pulse, Mpi mpi) {
        this.mpi = mpi;
        rank = mpi.rank();
        size = mpi.size();
        watch = new Watch(mpi, rank, size, pulse);
        pulse.start(watch::beat);
    }

    public static synchronized World join() {
        if (joined == null) {
            joined = new World(new Pulse(), MpiLibrary.start());
            Runtime.getRuntime().addShutdownHook(new Thread(joined.watch::leave, "heddle-mpi-exit"));
        }
        MpiLibrary.requireLaunchedSize(joined.size);
        return joined;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    public String host() {
        return mpi.host();
    }

    /** Whether the library says that messages may lie in the memory of a kind of device. */
    public boolean takesPointersOf(String kind) {
        return switch (kind) {
            case "cuda" -> mpi.says("MPIX_Query_cuda_support");
            // MPICH's name, and Open MPI's.
            case "hip" -> mpi.says("MPIX_Query_hip_support") || mpi.says("MPIX_Query_rocm_support");
            default -> false;
        };
    }

    public synchronized Traffic traffic() {
        return new Traffic(sentMessages, sentBytes);
    }

    /** Whether every further call would fail. */
    public boolean isBroken() {
        return watch.isBroken();
    }

    /**
     * Runs this process's part of something that all processes do. Messages may be sent only from in here. If the body
     * throws, the others cannot know how far it came, and the job is broken.
     *
     * @param fingerprint of the arguments, which all processes must agree on
     */
    public synchronized <T> T call(String name, long fingerprint, Supplier<T> body) {
        tag = watch.enter(name, fingerprint);
        try {
            return orBreak(body);
        } finally {
            buffers.trim();
        }
    }

    /** Runs a part of a call that cannot be left halfway without breaking the job. */
    public <T> T orBreak(Supplier<T> part) {
        try {
            return part.get();
        } catch (RuntimeException | Error e) {
            watch.fail(e);
            throw e;
        }
    }

    public Messages messages() {
        return new Messages(this, Messages.Load.CELLS);
    }

    /** Gives every process the bytes of each, which are equally many. What a process knows doubles with each round. */
    public List<byte[]> allGather(byte[] own) {
        return allGather(own, Messages.Load.NOTES);
    }

    /** The same for texts of any length. */
    public List<String> allGatherTexts(String own) {
        byte[] text = own.getBytes(StandardCharsets.UTF_8);
        return orBreak(() -> {
            byte[] length =
                    ByteBuffer.allocate(Integer.BYTES).putInt(text.length).array();
            int[] lengths = allGather(length).stream()
                    .mapToInt(bytes -> ByteBuffer.wrap(bytes).getInt())
                    .toArray();
            List<byte[]> texts =
                    allGather(Arrays.copyOf(text, IntStream.of(lengths).reduce(1, Math::max)));
            return IntStream.range(0, size)
                    .mapToObj(process -> new String(texts.get(process), 0, lengths[process], StandardCharsets.UTF_8))
                    .toList();
        });
    }

    /** The same for a kernel's results. */
    public List<byte[]> allGatherTotals(byte[] own) {
        return orBreak(() -> allGather(own, Messages.Load.TOTALS));
    }

    private List<byte[]> allGather(byte[] own, Messages.Load load) {
        List<byte[]> fromOwnOn = new ArrayList<>(List.of(own));
        for (int distance = 1; distance < size; distance *= 2) {
            int count = Math.min(distance, size - distance);
            Messages round = new Messages(this, load);
            round.receive((rank + distance) % size, count * own.length, bytes -> {
                for (int i = 0; i < count; i++) {
                    byte[] block = new byte[own.length];
                    bytes.get(block);
                    fromOwnOn.add(block);
                }
            });
            round.send(
                    (rank + size - distance) % size,
                    count * own.length,
                    bytes -> fromOwnOn.subList(0, count).forEach(bytes::put));
            round.deliver().read();
        }
        return IntStream.range(0, size)
                .mapToObj(process -> fromOwnOn.get((process + size - rank) % size))
                .toList();
    }

    long send(long address, int length, int peer, boolean counts) {
        sentMessages += counts ? 1 : 0;
        sentBytes += counts ? length : 0;
        return mpi.send(address, length, peer, tag);
    }

    long receive(long address, int length, int peer) {
        return mpi.receive(address, length, peer, tag);
    }

    void underWay(Messages messages, boolean are) {
        if (are) {
            underWay.add(messages);
        } else {
            underWay.remove(messages);
        }
    }

    Watch.Wait startWait() {
        return watch.new Wait();
    }

    Mpi mpi() {
        return mpi;
    }

    Buffers buffers() {
        return buffers;
    }
}
