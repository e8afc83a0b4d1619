package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.Stretches;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** A scatter whose elements are first listed, a stretch at a time, and then merged into the outputs in index order. */
final class Merges {
    /** Outputs beyond this miss a core's own caches. */
    private static final int CACHED_BYTES = 1 << 20;

    /** With so many threads, owners of cells gain even where the last level of cache has them all. */
    private static final int MANY_THREADS = 4;

    /** Fewer elements than this are merged before a prefetch would have arrived. */
    private static final int LEAST_SIFTED = 64;

    /** The elements that each thread lists in a round, and that all do at most, so that they stay in cache. */
    private static final int ROUND_SHARE = 1 << 18;

    private static final int LONGEST_ROUND = 1 << 20;

    /** Less work does not repay the room for a round, nor waking the threads twice. */
    private static final int LEAST_SHARED_EFFORT = 8 * Workers.MIN_SHARE;

    /** Every owner of cells sifts all elements, so more of them gain little. */
    private static final int MOST_OWNERS = 16;

    /** Elements that cost this many of the cheapest are worth listing on other threads than the one that merges them. */
    private static final int COSTLY = 3;

    /** Bins of a thread's own pay for being cleared and merged if this many elements go into each. */
    private static final int ELEMENTS_PER_BIN = 8;

    /** Keeps the next thread's bins off the cache lines of these. */
    private static final int UNSHARED_CELLS = 128;

    private final Workers workers;
    private final Job job;
    private final int coordinates;
    private final int firstRow;

    /** Empty if there is no cell to write, though an element can still fail. */
    private final Gather[] outputs;

    private final int[] shape;
    private final long cells;

    /** Whether the cells are best prefetched, and shared out among the threads. */
    private final boolean isLarge;

    private final Stretches stretches;

    Merges(Workers workers, Job job) {
        this.workers = workers;
        this.job = job;
        coordinates = job.descriptor.placing().coordinates().size();
        firstRow = job.launch.windows().firstOutputRow();
        View first = job.launch.outputs().get(0);
        shape = first == null ? new int[coordinates] : first.shape();
        cells = first == null ? 0 : first.size();
        outputs = new Gather[first == null ? 0 : job.launch.outputs().size()];
        long bytes = 0;
        for (int result = 0; result < outputs.length; result++) {
            outputs[result] =
                    Objects.requireNonNull(job.outputs[coordinates + result]).gather();
            bytes += cells * job.resultTypes.get(coordinates + result).bytes();
        }
        boolean hasManyThreads = workers.threadsFor(job.space.size()) >= MANY_THREADS;
        isLarge = bytes > (hasManyThreads ? CACHED_BYTES : 2 * Caches.BYTES_PER_THREAD)
                && job.space.size() >= LEAST_SIFTED;
        stretches = Lister.stretches(job, Effort.loops(job) ? Effort.subtree(job) : Scratch.MAX_RUN);
    }

    void run() {
        long effort = Effort.of(job);
        long elements = job.space.size();
        int threads = (int) Math.min(workers.threadsFor(effort), stretches.count());
        // The JVM form does not sift, and would mispredict whose each element is.
        int owners =
                isLarge && job.isNative ? Math.min(Math.min(MOST_OWNERS, shape[0]), workers.threadsFor(elements)) : 1;
        boolean anyOrder = job.descriptor.order() == KernelDescriptor.Order.ANY
                && job.descriptor.placing().merges();
        if (threads > 1 && anyOrder && !isLarge && cells > 0 && cells * threads * ELEMENTS_PER_BIN <= elements) {
            inOwnBins(threads);
        } else if (threads > 1 && effort >= LEAST_SHARED_EFFORT && (owners > 1 || effort / elements >= COSTLY)) {
            inRounds(threads, owners);
        } else {
            listAndMerge(1, seat -> outputs);
        }
    }

    /** Each thread merges the stretches that it lists into the cells that its seat has. */
    private void listAndMerge(int threads, IntFunction<Gather[]> cellsOf) {
        long perTask = Runs.divideUp(stretches.count(), Runs.tasksFor(threads));
        workers.run(threads, Runs.divideUp(stretches.count(), perTask), workspace -> {
            Consumer<Box> merge = merging(workspace, cellsOf.apply(workspace.seat()), isLarge);
            return task -> {
                for (long next = task * perTask; next < Math.min(stretches.count(), (task + 1) * perTask); next++) {
                    merge.accept(stretches.get(next));
                }
            };
        });
    }

    /** Takes boxes of a few elements each, on the calling thread. */
    Consumer<Box> inBoxes() {
        Consumer<Box> merge = merging(workers.own(), outputs, false);
        int most = (int) Math.min(Scratch.MAX_RUN, stretches.get(0).size());
        return box -> {
            Stretches parts = new Stretches(box, most);
            for (long part = 0; part < parts.count(); part++) {
                merge.accept(parts.get(part));
            }
        };
    }

    private Consumer<Box> merging(Workspace workspace, Gather[] into, boolean sifts) {
        Lister lister = new Lister(job, workspace);
        Merger merger = new Merger(job, workspace, into, firstRow, sifts);
        Strip room = workspace.take(job.resultTypes);
        Strip listed = new Strip(job.resultTypes.size());
        return stretch -> {
            lister.list(stretch, room, listed);
            merger.merge(listed, (int) stretch.size());
        };
    }

    /** In each round all threads list some stretches, and then each owner merges what falls into its own rows. */
    private void inRounds(int threads, int owners) {
        long elements = Math.min(LONGEST_ROUND, (long) ROUND_SHARE * threads);
        int longest = (int) Math.min(
                stretches.count(), Runs.divideUp(elements, stretches.get(0).size()));
        Strip[] rooms = new Strip[longest];
        Strip[] listed = new Strip[longest];
        int[] counts = new int[longest];
        int room = Lister.needsNoRoom(job) ? 0 : (int) stretches.get(0).size();
        Arrays.setAll(rooms, slot -> Strips.bulk(job.resultTypes, room));
        Arrays.setAll(listed, slot -> new Strip(job.resultTypes.size()));
        for (long start = 0; start < stretches.count(); start += longest) {
            long first = start;
            int length = (int) Math.min(longest, stretches.count() - start);
            workers.run(room == 0 ? 1 : threads, length, workspace -> {
                Lister lister = new Lister(job, workspace);
                return task -> {
                    Box stretch = stretches.get(first + task);
                    counts[(int) task] = (int) stretch.size();
                    lister.list(stretch, rooms[(int) task], listed[(int) task]);
                };
            });
            workers.run(owners, owners, workspace -> owner -> {
                Merger merger =
                        ofRows(workspace, (int) (shape[0] * owner / owners), (int) (shape[0] * (owner + 1) / owners));
                for (int slot = 0; slot < length; slot++) {
                    merger.merge(listed[slot], counts[slot]);
                }
            });
        }
    }

    private Merger ofRows(Workspace workspace, int from, int to) {
        Gather[] rows = new Gather[outputs.length];
        Arrays.setAll(rows, result -> outputs[result].rows(from, to));
        return new Merger(job, workspace, rows, firstRow + from, isLarge);
    }

    /** The calling thread merges into the outputs, and each other into bins that are then merged like elements. */
    private void inOwnBins(int threads) {
        Gather[][] bins = new Gather[threads][];
        listAndMerge(threads, seat -> {
            if (bins[seat] == null) {
                bins[seat] = seat == 0 ? outputs : newBins();
            }
            return bins[seat];
        });
        Strip listed = Strips.bulk(job.resultTypes.subList(0, coordinates), (int) cells);
        Strip elements = new Strip(job.resultTypes.size());
        for (int axis = coordinates - 1, stride = 1; axis >= 0; stride *= shape[axis--]) {
            int[] coordinate = (int[]) listed.arrays[axis];
            for (int cell = 0; cell < cells; cell++) {
                coordinate[cell] = cell / stride % shape[axis];
            }
            elements.set(axis, coordinate, 0);
        }
        Merger merger = new Merger(job, workers.own(), outputs, 0, false);
        for (int seat = 1; seat < threads; seat++) {
            if (bins[seat] != null) {
                for (int result = 0; result < outputs.length; result++) {
                    elements.set(coordinates + result, bins[seat][result].nearChunk(), 0);
                }
                merger.merge(elements, (int) cells);
            }
        }
    }

    private Gather[] newBins() {
        long[] strides = new long[coordinates];
        for (int axis = coordinates - 1, stride = 1; axis >= 0; stride *= shape[axis--]) {
            strides[axis] = stride;
        }
        List<Gather> bins = new ArrayList<>();
        for (KernelDescriptor.Result result : job.descriptor.results()) {
            Object array = Heap.array(result.type(), (int) cells + UNSHARED_CELLS);
            Primitives.fill(result.type(), array, 0, (int) cells, result.identity());
            bins.add(new Gather(new Object[] {array}, Long.MAX_VALUE, 0, 0, shape, strides));
        }
        return bins.toArray(new Gather[0]);
    }
}
