package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * One open device. Its caller has checked all arguments: views are live, of this device and never empty, and so is a
 * launch's index space. (An array that a kernel reads may be empty.) It calls on the user's thread, and on one at a time
 * unless the back end {@linkplain #isConcurrent is concurrent}.
 *
 * <p>The calls of one thread take effect in order, and so do those on one storage. Only {@link #download},
 * {@link #reduce}, {@link #filter}, {@link #synchronize} and {@link #close} need wait.
 *
 * <p>A kernel's failure goes to the thread that launched it, once. Where the launch itself throws it, the caller of the
 * back end keeps other threads from reading the outputs. A back end that finds it later throws it from that thread's next
 * call that waits, and throws a {@link SpoiledGridException} at any other that reads the outputs.
 *
 * <p>A call takes its memory before its first write to a grid that it reads. If there is none, it throws
 * {@link DeviceMemoryException}, or {@link OutOfMemoryError} where that concerns the heap.
 */
public interface Backend extends AutoCloseable {
    /** Starts with what {@code Device.open} takes. */
    String name();

    /** Which of the processes that share the device this is. */
    default int process() {
        return 0;
    }

    default int processes() {
        return 1;
    }

    /**
     * Whether several threads may be in it at once. Even then, a call that writes or frees a storage is the only one on
     * that, and {@link #close} the only one of all.
     */
    default boolean isConcurrent() {
        return false;
    }

    /**
     * Makes room for a dense grid, which may be empty.
     *
     * @param zeroed whether the cells must be zero, or else may hold anything
     * @throws DeviceMemoryException if there is no room
     */
    Storage allocate(ElementType type, int[] shape, boolean zeroed);

    /** The same, but the storage may be {@linkplain Storage#isDeferred deferred}, and then fail when it is first used. */
    default Storage allocateLater(ElementType type, int[] shape, boolean zeroed) {
        return allocate(type, shape, zeroed);
    }

    /** Gives storage back once the work already queued is done with it. */
    void free(Storage storage);

    /** Frees the dense grid that was a call's temporary. The next call is likely to ask for one like it. */
    default void recycle(View temporary) {
        free(temporary.storage());
    }

    /** Makes an array on the host. Processes that share the device all throw if one has no room. */
    default <T> T onHost(Supplier<T> allocation) {
        return allocation.get();
    }

    /** Empty unless its memory has addresses that other libraries understand. It may compile, so keep the result. */
    default Optional<Addresses> addresses() {
        return Optional.empty();
    }

    /** Whether unreachable storage frees itself, as heap arrays do. */
    default boolean isGarbageCollected() {
        return false;
    }

    void fill(View target, long bits);

    /** Copies between views of one shape and type that share no cell. */
    void copy(View source, View target);

    /** Copies a box of cells from a temporary of the target's shape, which may hold anything afterwards. */
    default void move(View temporary, View target, Box cells) {
        copy(temporary.slice(cells), target.slice(cells));
    }

    /** Hears that the next launch needs a copy, since one of its reads may meet a cell that it writes. */
    default void noteOverlap(CompiledKernel kernel, Footprint.Read read) {}

    /** Copies from the host, which may change its data as soon as this returns. */
    void upload(HostCells source, View target);

    void download(View source, HostCells target);

    /**
     * Lets each process work by itself on the cells that it holds, and gives all of them the answer of each, in order. If
     * one throws, all do.
     *
     * @param call what messages call it
     * @param components of one grid or view, which may be empty; or none, for work that needs no cells
     * @param writes whether the work uploads
     */
    default List<String> onEachProcess(
            String call, List<View> components, boolean writes, Function<Share, String> work) {
        return List.of(work.apply(Share.whole(this, components)));
    }

    /** Runs any kernel but a filter into its outputs. A histogram's bins already hold the identity. */
    void run(Launch launch);

    /**
     * Runs a scan or sweep along the first index as the continuation of an earlier one. A scan's promised order results if the rows are
     * an aligned block of the whole scan, except in the last row of an inclusive one.
     *
     * @param before per result, a 1-D grid of the totals or carries before the first row, one for each cell of a row of the space
     */
    void scanFrom(List<View> before, Launch launch);

    /** Runs a reduction over all indices, which has no outputs, and returns the bits of each component. */
    long[] reduce(Launch launch);

    /**
     * Runs a filter, whose one output is null, and waits.
     *
     * @param result is asked once, unless the kernel fails, for the new grid of {@code int}s that is to hold so many indices
     */
    void filter(Launch launch, IntFunction<View> result);

    /**
     * Advances a stencil's or sweep's states in place by one or more steps. The launch's outputs are the states, which share no
     * cell with each other or with what it reads of any other array.
     */
    void steps(Launch launch, int steps);

    /** Whether {@link #runAll} might gain from a list that starts with this command. If not, a batch does not hold it back. */
    default boolean gainsFromHolding(Command first) {
        return true;
    }

    /** Hears that a command is about to be held back. From then on its batch is a later reader of all that it only reads. */
    default void noteHeld(Command command) {}

    /** Makes some calls, in any way that gives the bits of making them in turn. */
    default Optional<Command.Failed> runAll(List<Command> commands) {
        return Command.runInTurn(commands, this);
    }

    /** Hears where the kernels that are given a table touch their fields. It holds until the table is freed. */
    default void noteSites(Storage table, Sites sites) {}

    /** Makes sure now of the memory that some launches will need one after another, for {@link #steps} or else {@link #run}. */
    default void reserve(List<Launch> launches, boolean forSteps) {
        List<View> twins = new ArrayList<>();
        try {
            for (Launch launch : forSteps ? launches : List.<Launch>of()) {
                for (View state : launch.outputs()) {
                    int[] shape = Objects.requireNonNull(state).shape();
                    twins.add(View.dense(allocate(state.type(), shape, false), shape));
                }
            }
        } finally {
            twins.forEach(this::recycle);
        }
    }

    /** Waits for this thread's calls. */
    void synchronize();

    /** Waits for queued work and frees all storage; then throws a kernel's failure if one is still unreported. */
    @Override
    void close();
}
