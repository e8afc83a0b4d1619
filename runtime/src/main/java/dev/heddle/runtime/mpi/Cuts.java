package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Shares rows out among the processes, so that each works on those that it holds. */
final class Cuts {
    private final int[] firstRows;

    private Cuts(int[] firstRows) {
        this.firstRows = firstRows;
    }

    static Cuts even(Rows rows, int processes) {
        return new Cuts(IntStream.rangeClosed(0, processes)
                .map(process -> rows.from() + SplitStorage.firstRow(rows.count(), process, processes))
                .toArray());
    }

    /** Cuts where a view changes hands along an axis, if that is the axis along which its grid is split. */
    static Cuts following(View view, int axis, Rows rows, int processes) {
        View cells = SplitStorage.inOneLayer(view);
        boolean isSlowest = cells.extent(axis) == view.extent(axis)
                && IntStream.range(0, view.rank())
                        .noneMatch(other -> cells.extent(other) > 1 && view.stride(other) > view.stride(axis));
        if (!isSlowest) {
            return even(rows, processes);
        }
        int[] firstRows = IntStream.rangeClosed(0, processes)
                .map(process -> (int)
                        Math.max(rows.from(), Math.min(rows.to(), SplitStorage.firstStartingAt(view, axis, process))))
                .toArray();
        firstRows[0] = rows.from();
        firstRows[processes] = rows.to();
        return new Cuts(firstRows);
    }

    static Box all(int[] shape) {
        return new Box(new int[shape.length], shape);
    }

    /** Cuts a box into boxes of at most so many cells, in row-major order. */
    static List<Box> blocks(Box box, long most) {
        if (box.size() <= most) {
            return List.of(box);
        }
        int axis = 0;
        while (box.extent(axis) == 1) {
            axis++;
        }
        long step = Math.max(1, most / (box.size() / box.extent(axis)));
        List<Box> blocks = new ArrayList<>();
        for (long from = box.lower(axis); from < box.upper(axis); from += step) {
            blocks.addAll(blocks(box.with(axis, (int) from, (int) Math.min(box.upper(axis), from + step)), most));
        }
        return blocks;
    }

    Rows of(int process) {
        return new Rows(firstRows[process], firstRows[process + 1]);
    }
}
