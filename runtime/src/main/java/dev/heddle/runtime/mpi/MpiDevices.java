package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Addresses;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceProvider;
import dev.heddle.runtime.backend.DeviceProvider.Candidate;
import dev.heddle.runtime.mpi.job.Agreement;
import dev.heddle.runtime.mpi.job.Leftovers;
import dev.heddle.runtime.mpi.job.MpiSettings;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.link.MpiLibrary;
import dev.heddle.runtime.mpi.link.World;
import dev.heddle.runtime.tuning.Tuning;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Opens a device of one kind in every process of an MPI job, and joins them into one. */
public final class MpiDevices {
    public static final String PREFIX = "mpi:";

    /**
     * A process's place on its host.
     *
     * @param sharers the processes, itself among them, that may run on the very processors that it may
     */
    private record Seat(int rankOnHost, int sharers) {}

    private MpiDevices() {}

    public static boolean areAvailable() {
        return MpiLibrary.isInstalled();
    }

    /** Takes the device with the given number, or else one by this process's rank on its host. */
    public static Backend open(DeviceProvider provider, OptionalInt ordinal) {
        MpiSettings settings = MpiSettings.fromProperties();
        World world = World.join();
        if (Tuning.isOn() && world.size() > 1) {
            throw new IllegalArgumentException(
                    "heddle.tune cannot be used with several processes, which would time each"
                            + " other and write one file. Tune one process on grids of a share's size, and give all the result");
        }
        settings.requireFit(world.size());
        String name = PREFIX + provider.kind();
        Seat seat = world.call("open " + name, settings.hashCode(), () -> seat(world));
        Agreement agreement = new Agreement(world);
        List<Backend> opened = new ArrayList<>();
        try {
            return agreement.call("open " + name, 0, () -> {
                opened.add(provider.openShare(ordinal.orElseGet(() -> choose(provider, seat)), seat.sharers));
                Backend local = opened.get(0);
                Optional<Addresses> direct = settings.direct() && world.takesPointersOf(provider.kind())
                        ? local.addresses()
                        : Optional.empty();
                return new MpiBackend(name, new Node(world, agreement, local, settings, direct, new Leftovers()));
            });
        } catch (RuntimeException e) {
            opened.forEach(Backend::close);
            throw e;
        }
    }

    /** Takes turns through the GPUs, or through all devices of the kind if none is one. */
    private static int choose(DeviceProvider provider, Seat seat) {
        List<Candidate> all = provider.candidates();
        List<Candidate> preferred = all.stream().filter(Candidate::automatic).toList();
        List<Candidate> usable = preferred.isEmpty() ? all : preferred;
        return usable.isEmpty()
                ? 0
                : usable.get(seat.rankOnHost % usable.size()).ordinal();
    }

    private static Seat seat(World world) {
        long host = digest(world.host());
        long processors = digest(allowedProcessors());
        List<byte[]> all = world.allGather(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(host)
                .putLong(processors)
                .array());
        int rankOnHost = 0;
        int sharers = 0;
        for (int process = 0; process < all.size(); process++) {
            ByteBuffer other = ByteBuffer.wrap(all.get(process));
            if (other.getLong() == host) {
                rankOnHost += process < world.rank() ? 1 : 0;
                sharers += other.getLong() == processors ? 1 : 0;
            }
        }
        return new Seat(rankOnHost, sharers);
    }

    /** A string's own hash code is too short to tell the hosts of a large cluster apart. */
    private static long digest(String text) {
        return text.chars().asLongStream().reduce(0, (digest, next) -> digest * 0x100000001B3L + next);
    }

    /** Empty where the system does not say, which counts all processes of a host as sharing them all. */
    private static String allowedProcessors() {
        try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
            return status.filter(line -> line.startsWith("Cpus_allowed:"))
                    .findFirst()
                    .orElse("");
        } catch (IOException notLinux) {
            return "";
        }
    }
}
