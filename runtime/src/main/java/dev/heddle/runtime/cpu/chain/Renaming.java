package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.cpu.timetile.TileSpace;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns commands into links, none of which trades or frees memory. As a processor renames registers, it keeps track of which
 * storage holds each grid's cells: a trade only changes that, and a new grid takes the storage of one that was freed.
 */
final class Renaming {
    /** How far back a link looks for its equal. */
    private static final int RECENT_LINKS = 32;

    /** The links between which a storage holds one grid's cells. It stays open if that grid outlives the commands. */
    static final class Life {
        final HeapStorage storage;
        final int first;
        final boolean startsAsZeros;
        int last;
        boolean closed;

        Life(HeapStorage storage, int first, boolean startsAsZeros) {
            this.storage = storage;
            this.first = first;
            this.startsAsZeros = startsAsZeros;
        }
    }

    final List<Link> links = new ArrayList<>();

    /** For each link, the position of its command. */
    final List<Integer> origins = new ArrayList<>();

    /** In the order in which they begin. */
    final List<Life> lives = new ArrayList<>();

    private final Engine engine;
    private final IdentityHashMap<HeapStorage, HeapStorage> holders = new IdentityHashMap<>();
    private final IdentityHashMap<HeapStorage, Life> open = new IdentityHashMap<>();
    private final Set<HeapStorage> used = new HashSet<>();

    /** Freed grids whose storage no other has taken. */
    private final List<HeapStorage> freed = new ArrayList<>();

    private int position;

    Renaming(List<Command> commands, Engine engine) {
        this.engine = engine;
        for (position = 0; position < commands.size(); position++) {
            Command command = commands.get(position);
            if (command instanceof Command.Free free) {
                free((HeapStorage) free.storage());
            } else if (command instanceof Command.Move move) {
                move(move);
            } else if (command instanceof Command.Steps steps && isSingle(steps)) {
                step(steps.launch());
            } else {
                add(command);
            }
        }
    }

    /** Gives each grid the cells that are now its own. */
    void finish() {
        HeapStorage.permute(holders);
    }

    private void add(Command command) {
        Command renamed = command.on(view -> {
            HeapStorage holder = holder((HeapStorage) view.storage());
            open.computeIfAbsent(holder, this::begin).last = links.size();
            return holder.equals(view.storage()) ? view : view.at(holder, view.offset());
        });
        links.add(linkFor(renamed));
        origins.add(position);
    }

    private Life begin(HeapStorage storage) {
        Life life = new Life(storage, links.size(), used.add(storage) && storage.isDeferredZeros());
        lives.add(life);
        return life;
    }

    private Link linkFor(Command command) {
        for (int back = 1; command instanceof Command.Run run && back <= Math.min(RECENT_LINKS, links.size()); back++) {
            if (links.get(links.size() - back).isSameCall(run.launch())) {
                return links.get(links.size() - back);
            }
        }
        return new Link(command, engine);
    }

    private HeapStorage holder(HeapStorage grid) {
        if (holders.putIfAbsent(grid, grid) == null && grid.isDeferred() && !grid.isDeferredZeros()) {
            for (int i = freed.size() - 1; i >= 0; i--) {
                if (freed.get(i).isLike(grid)) {
                    trade(grid, freed.remove(i));
                    break;
                }
            }
        }
        return Objects.requireNonNull(holders.get(grid));
    }

    private void trade(HeapStorage one, HeapStorage other) {
        HeapStorage holder = holder(one);
        holders.put(one, holder(other));
        holders.put(other, holder);
    }

    private void free(HeapStorage grid) {
        Life life = holders.containsKey(grid) ? open.remove(holder(grid)) : null;
        if (life != null) {
            life.closed = true;
            freed.add(grid);
        }
    }

    /** Where most of a grid moves, the rest moves the other way, and the two trade. */
    private void move(Command.Move move) {
        if (move.cells().size() > move.target().size() / 2 && mayTrade(move.temporary(), move.target())) {
            copyAround(move.cells(), move.target(), move.temporary());
            trade(storage(move.temporary()), storage(move.target()));
        } else {
            add(new Command.Copy(
                    move.temporary().slice(move.cells()), move.target().slice(move.cells())));
        }
    }

    /** Several steps have a wavefront of their own, which copies no edges. */
    private static boolean isSingle(Command.Steps steps) {
        return steps.steps() == 1
                && steps.launch().outputs().stream().allMatch(state -> state != null && HeapStorage.isAllOf(state));
    }

    /** A state that is read at its neighbours is written to the state that takes over its values, or else to a twin. */
    private void step(Launch launch) {
        KernelDescriptor kernel = launch.descriptor();
        List<View> states =
                launch.outputs().stream().map(Objects::requireNonNull).toList();
        List<@Nullable View> outputs = new ArrayList<>(states);
        IdentityHashMap<View, View> trades = new IdentityHashMap<>();
        List<HeapStorage> twins = new ArrayList<>();
        for (int result = 0; result < states.size(); result++) {
            int leader = TileSpace.followed(kernel, result);
            View follower = states.get(result);
            if (leader >= 0 && launch.space().size() == follower.size() && mayTrade(states.get(leader), follower)) {
                outputs.set(leader, follower);
                outputs.set(result, null);
                trades.put(states.get(leader), follower);
            }
        }
        for (int result = 0; result < states.size(); result++) {
            View state = states.get(result);
            KernelDescriptor.Access access = kernel.arrays()
                    .get(kernel.results().get(result).state().orElseThrow())
                    .access();
            if (access != KernelDescriptor.Access.OWN_CELL
                    && access != KernelDescriptor.Access.NONE
                    && !trades.containsKey(state)) {
                View twin = state.at(storage(state).deferredTwin(), 0);
                copyAround(launch.space(), state, twin);
                outputs.set(result, twin);
                trades.put(state, twin);
                twins.add(storage(twin));
            }
        }
        add(new Command.Run(launch.with(launch.arrays(), launch.scalars(), outputs)));
        trades.forEach((state, written) -> trade(storage(state), storage(written)));
        twins.forEach(this::free);
    }

    private void copyAround(Box box, View source, View target) {
        List<View> from = source.around(box);
        List<View> to = target.around(box);
        for (int slab = 0; slab < from.size(); slab++) {
            add(new Command.Copy(from.get(slab), to.get(slab)));
        }
    }

    private static boolean mayTrade(View one, View other) {
        return HeapStorage.isAllOf(one)
                && HeapStorage.isAllOf(other)
                && Arrays.equals(one.shape(), other.shape())
                && storage(one).isLike(storage(other));
    }

    private static HeapStorage storage(View view) {
        return (HeapStorage) view.storage();
    }
}
