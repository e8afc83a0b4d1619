package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;

/** Fills and copies, on all threads. */
public final class Copies {
    /** So thin a slab is copied column by column, in long runs whose cache misses overlap. */
    private static final int FEW_COLUMNS = 4;

    private Copies() {}

    public static void fill(Workers workers, View target, long bits) {
        HeapView cells = new HeapView(flatIf(admitsAsOneRun(target), target));
        Runs.forEach(workers, all(cells), workspace -> (index, count) -> cells.fill(cells.cell(index), count, bits));
    }

    public static void copy(Workers workers, View source, View target) {
        int last = target.rank() - 1;
        if (last > 0
                && target.extent(last) <= FEW_COLUMNS
                && target.extent(last - 1) > FEW_COLUMNS
                && !target.isContiguous()) {
            copy(workers, source.swapAxes(last - 1, last), target.swapAxes(last - 1, last));
            return;
        }
        boolean fromOneRun = admitsAsOneRun(source);
        boolean flat = admitsAsOneRun(target) && fromOneRun;
        HeapView from = new HeapView(flatIf(flat, source));
        HeapView to = new HeapView(flatIf(flat, target));
        store(
                workers,
                workers.threadsFor(target.size()),
                to,
                (index, array, at, count) -> from.read(from.cell(index), array, at, count));
    }

    /** Exchanges the cells of two views of one shape and type that share none. */
    public static void exchange(Workers workers, View first, View second) {
        HeapStorage.admit(first);
        HeapStorage.admit(second);
        HeapView one = new HeapView(first);
        HeapView other = new HeapView(second);
        Runs.forEach(workers, all(one), workspace -> (index, count) -> {
            Object ofOne = workspace.forKernels().get(one.type(), 0);
            Object ofOther = workspace.forKernels().get(one.type(), 1);
            one.read(one.cell(index), ofOne, 0, count);
            other.read(other.cell(index), ofOther, 0, count);
            one.write(one.cell(index), ofOther, 0, count);
            other.write(other.cell(index), ofOne, 0, count);
        });
    }

    public static void upload(Workers workers, HostCells source, View target) {
        HeapView to = new HeapView(flatIf(admitsAsOneRun(target), target));
        store(
                workers,
                threads(workers, source, target),
                to,
                (index, array, at, count) -> source.get(number(to, index), array, at, count));
    }

    public static void download(Workers workers, View source, HostCells target) {
        HeapView from = new HeapView(flatIf(admitsAsOneRun(source), source));
        Runs.forEach(workers, threads(workers, target, source), all(from), workspace -> (index, count) -> {
            long cell = from.cell(index);
            if (from.isDirect(cell, count)) {
                target.put(
                        number(from, index),
                        from.gather().chunk(cell),
                        from.gather().position(cell),
                        count);
            } else {
                Object relay = workspace.forKernels().get(from.type(), 0);
                from.read(cell, relay, 0, count);
                target.put(number(from, index), relay, 0, count);
            }
        });
    }

    private interface Source {
        void read(int[] index, Object array, int at, int count);
    }

    private static int threads(Workers workers, HostCells host, View cells) {
        return host.isConfined() ? 1 : workers.threadsFor(cells.size());
    }

    private static void store(Workers workers, int threads, HeapView to, Source source) {
        Runs.forEach(workers, threads, all(to), workspace -> (index, count) -> {
            long cell = to.cell(index);
            if (to.isDirect(cell, count)) {
                source.read(index, to.gather().chunk(cell), to.gather().position(cell), count);
            } else {
                Object relay = workspace.forKernels().get(to.type(), 0);
                source.read(index, relay, 0, count);
                to.write(cell, relay, 0, count);
            }
        });
    }

    private static boolean admitsAsOneRun(View view) {
        HeapStorage.admit(view);
        return view.isContiguous()
                && ((HeapStorage) view.storage()).contents().padding().isNone();
    }

    /** One long row costs less than many short ones. */
    private static View flatIf(boolean contiguous, View view) {
        return contiguous && view.size() <= Integer.MAX_VALUE ? view.reshape((int) view.size()) : view;
    }

    private static Box all(HeapView cells) {
        return new Box(new int[cells.view().rank()], cells.view().shape());
    }

    private static long number(HeapView cells, int[] index) {
        long number = 0;
        for (int axis = 0; axis < index.length; axis++) {
            number = number * cells.view().extent(axis) + index[axis];
        }
        return number;
    }
}
