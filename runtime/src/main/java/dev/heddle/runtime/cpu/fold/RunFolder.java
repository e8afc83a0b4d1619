package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.Strip;

/**
 * Folds a run of values by the promised tree, level by level. Pairing neighbours, and passing an odd last value up as
 * it is, builds that very tree, and any aligned block of a power of two is a part of it.
 */
final class RunFolder {
    private final Folds folds;
    private final int blockWidth;
    private final Strip work;
    private final Strip rest;

    RunFolder(Job job, Workspace workspace) {
        folds = job.kernel.folds();
        blockWidth = folds.blockWidth();
        work = workspace.take(job.resultTypes);
        rest = workspace.take(job.resultTypes);
    }

    /** Folds the first values of a strip, which it leaves unchanged, into one cell of another. */
    void fold(Strip source, int count, Strip target, int at) {
        Strip values = source;
        int left = count;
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
