package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import dev.heddle.runtime.spi.cpu.VectorFolds;
import org.jspecify.annotations.Nullable;

/**
 * Folds a run of values by the promised tree, level by level. Pairing neighbours, and passing an odd last value up as
 * it is, builds that very tree, and any aligned block of a power of two is a part of it.
 */
final class RunFolder {
    private final Folds folds;
    private final @Nullable VectorFolds vectors;
    private final int blockWidth;
    private final int lanes;
    private final boolean anyOrder;
    private final Strip work;
    private final Strip rest;
    private final Strip subtree;
    private final Strip subtotals;
    private final Strip piece;
    private final Strip pieceTotals;

    RunFolder(Job job, Workspace workspace) {
        folds = job.kernel.folds();
        vectors = job.kernel.vectorFolds();
        blockWidth = folds.blockWidth();
        anyOrder = job.descriptor.order() == KernelDescriptor.Order.ANY;
        lanes = vectors == null ? 0 : vectors.lanes();
        work = workspace.take(job.resultTypes);
        rest = workspace.take(job.resultTypes);
        subtree = new Strip(job.resultTypes.size());
        subtotals = workspace.take(job.resultTypes);
        piece = new Strip(job.resultTypes.size());
        pieceTotals = workspace.take(job.resultTypes);
    }

    /** Folds the first values of a strip, which it leaves unchanged, into one cell of another. */
    void fold(Strip source, int count, Strip target, int at) {
        if (vectors == null || anyOrder || count < lanes * lanes) {
            foldByLevels(source, count, target, at);
            return;
        }
        int found = 0;
        for (int done = 0, size; done < count; done += size, found++) {
            Strips.shifted(source, done, subtree);
            size = Integer.highestOneBit(count - done);
            if (size < lanes * lanes) {
                size = count - done;
                foldByLevels(subtree, size, subtotals, found);
            } else {
                foldByLanes(vectors, subtree, size, subtotals, found);
            }
        }
        for (int left = found - 2; left >= 0; left--) {
            folds.foldPairs(subtotals, left, subtotals, left, 1);
        }
        Strips.copy(subtotals, 0, target, at, 1);
    }

    /** Folds a power of two of values. Memory is read in two long streams, a piece of each at a time. */
    private void foldByLanes(VectorFolds by, Strip source, int count, Strip target, int at) {
        int pieces = Math.max(1, count / Scratch.MAX_RUN);
        int length = count / 2 / pieces;
        for (int number = 0; number < pieces; number++) {
            foldTwo(by, Strips.shifted(source, number * length, piece), count / 2, length);
            Strips.copy(work, 0, pieceTotals, number, 1);
            Strips.copy(work, 1, pieceTotals, pieces + number, 1);
        }
        foldByLevels(pieceTotals, 2 * pieces, target, at);
    }

    /**
     * Folds two pieces into the first two cells of {@link #work}. Merging halves at the distances 1, 2, 4 and so on totals
     * each vector, and leaves each lane the totals of one part of the values: that whose number has the lane's bits in
     * reverse. So neighbouring parts end up half a vector apart.
     */
    private void foldTwo(VectorFolds by, Strip source, int apart, int length) {
        by.mergeHalves(source, apart, work, length, 1);
        int half = length / 2;
        for (int distance = 2; distance < lanes; distance *= 2, half /= 2) {
            by.mergeHalves(work, half, work, half, distance);
        }
        for (; half >= lanes; half /= 2) {
            by.mergeNeighbours(work, work, half);
        }
        for (; half > 1; half /= 2) {
            Strips.copy(work, half, rest, 0, half);
            folds.combine(work, rest, work, half);
        }
    }

    private void foldByLevels(Strip source, int count, Strip target, int at) {
        Strip values = source;
        int left = count;
        if (vectors != null && anyOrder && count >= 4 * lanes) {
            int quarter = count / (4 * lanes) * lanes;
            vectors.foldQuarters(source, work, quarter);
            Strips.copy(source, 4 * quarter, work, lanes, count - 4 * quarter);
            values = work;
            left = lanes + count - 4 * quarter;
        }
        while (left > 1) {
            boolean blocks = left >= blockWidth && left % blockWidth == 0;
            int width = blocks || left > 4 * blockWidth ? blockWidth : 2;
            int whole = left / width;
            int others = foldBy(values, whole * width, left - whole * width, width);
            if (width == 2) {
                folds.foldPairs(values, 0, work, 0, whole);
            } else {
                folds.foldBlocks(values, 0, work, 0, whole);
            }
            if (others > 0) {
                Strips.copy(rest, 0, work, whole, others);
            }
            values = work;
            left = whole + others;
        }
        Strips.copy(values, 0, target, at, 1);
    }

    /** Folds values in blocks, of which the last may be short, into {@link #rest}; returns how many blocks. */
    private int foldBy(Strip source, int from, int count, int width) {
        Strip values = source;
        int start = from;
        int left = count;
        for (int folded = 1; left > 0 && folded < width; folded *= 2) {
            folds.foldPairs(values, start, rest, 0, left / 2);
            if (left % 2 == 1) {
                Strips.copy(values, start + left - 1, rest, left / 2, 1);
            }
            values = rest;
            start = 0;
            left = (left + 1) / 2;
        }
        return left;
    }
}
