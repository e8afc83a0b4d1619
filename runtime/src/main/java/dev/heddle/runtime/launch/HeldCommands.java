package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The commands that one batch has not run yet, and the storage that they use. It says when there are enough, so that a batch's
 * memory does not grow with its calls. Any thread may ask what it {@link #uses}; the rest is for one at a time.
 *
 * @param <G> what owns a storage
 */
public final class HeldCommands<G> {
    /** At this many, all but the last quarter run. Those may have temporaries that are about to be closed. */
    private static final int MOST_COMMANDS = 1024;

    /** Of new grids on a device that gives them their memory at once. */
    private static final long MOST_ALLOCATED_BYTES = 64 << 20;

    /** Of new grids that are not closed, which have to exist side by side once their commands run. */
    private static final long MOST_DEFERRED_BYTES = Runtime.getRuntime().maxMemory() / 16;

    /** That limit spares so many of the newest, which may be the intermediates of a pipeline. */
    private static final int NEWEST_SPARED = 8;

    /** Positions count all commands of the batch. */
    private final class Use {
        volatile boolean written;
        long last;

        /** Stays reachable while a command needs its storage. */
        @Nullable
        G grid;
    }

    private record Lifetime(long made, long freed) {}

    private final List<Command> commands = new ArrayList<>();
    private final Map<Storage, Use> uses = new ConcurrentHashMap<>();

    /** Deferred storage that is open, oldest first, with the position at which it was made. */
    private final Map<Storage, Long> open = new LinkedHashMap<>();

    private final List<Lifetime> temporaries = new ArrayList<>();
    private long first;
    private long allocatedBytes;

    /** Whether a call that reads a storage, or else writes it, must come after some of the commands. */
    public boolean uses(Storage storage, boolean toWrite) {
        Use use = uses.get(storage);
        return use != null && (toWrite || use.written);
    }

    /** Keeps the grid that owns a storage, if that is in use. */
    public void keep(Storage storage, G grid) {
        Use use = uses.get(storage);
        if (use != null) {
            use.grid = grid;
        }
    }

    public @Nullable G kept(Storage storage) {
        Use use = uses.get(storage);
        return use == null ? null : use.grid;
    }

    public int size() {
        return commands.size();
    }

    /** How many of the first commands should run now. */
    public int due() {
        if (allocatedBytes > MOST_ALLOCATED_BYTES) {
            return commands.size();
        } else if (commands.size() >= MOST_COMMANDS) {
            return (int) (betweenTemporaries(first + MOST_COMMANDS * 3 / 4) - first);
        }
        long bytes = 0;
        int older = open.size() - NEWEST_SPARED;
        for (Map.Entry<Storage, Long> grid : older > 0 ? open.entrySet() : Set.<Map.Entry<Storage, Long>>of()) {
            if (older-- == 0) {
                return bytes > MOST_DEFERRED_BYTES ? (int) (grid.getValue() - first) : 0;
            }
            bytes += bytes(grid.getKey());
        }
        return 0;
    }

    public List<Command> first(int count) {
        return List.copyOf(commands.subList(0, count));
    }

    /** Forgets the first commands, which have run. */
    public void drop(int count) {
        commands.subList(0, count).clear();
        first += count;
        allocatedBytes = commands.isEmpty() ? 0 : allocatedBytes;
        open.values().removeIf(made -> made < first);
        temporaries.removeIf(lifetime -> lifetime.made() < first);
        uses.entrySet().removeIf(use -> {
            boolean ended = use.getValue().last < first;
            if (ended && !use.getValue().written) {
                use.getKey().addLaterReaders(-1);
            }
            return ended;
        });
    }

    void add(Command command) {
        for (View view : command.written()) {
            if (view != null) {
                use(view.storage(), true);
            }
        }
        for (View view : command.read()) {
            use(view.storage(), false);
        }
        commands.add(command);
    }

    void made(Storage storage) {
        if (storage.isDeferred()) {
            open.put(storage, end());
        } else {
            allocatedBytes += bytes(storage);
        }
    }

    void freed(Storage storage) {
        Long made = open.remove(storage);
        if (made != null && made < end()) {
            temporaries.add(new Lifetime(made, end()));
        }
    }

    /** Other threads may read what the batch only reads, so it counts as one more reader until its commands have run. */
    private void use(Storage storage, boolean writes) {
        Use use = uses.get(storage);
        if (use == null) {
            use = new Use();
            storage.addLaterReaders(1);
            uses.put(storage, use);
        }
        if (writes && !use.written) {
            use.written = true;
            storage.addLaterReaders(-1);
        }
        use.last = end();
    }

    /** A position a little before the wanted one that no temporary lives across, or else that one. */
    private long betweenTemporaries(long wanted) {
        long position = wanted;
        for (int i = temporaries.size() - 1; i >= 0; i--) {
            Lifetime lifetime = temporaries.get(i);
            position = lifetime.made() < position && position <= lifetime.freed() ? lifetime.made() : position;
        }
        return position - first >= MOST_COMMANDS / 2 ? position : wanted;
    }

    private long end() {
        return first + commands.size();
    }

    private static long bytes(Storage storage) {
        return storage.size() * storage.type().bytes();
    }
}
