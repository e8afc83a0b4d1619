package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scans one aligned run in the promised order. The totals at the ends of its blocks are a scan of the blocks' own
 * totals, one level up; the other totals of a block then follow from the one before it. Where order is free, a running total
 * does.
 */
final class RunScanner {
    private final Job job;
    private final Workspace workspace;
    private final Folds folds;
    private final Strip identity;
    private final List<Level> levels = new ArrayList<>();

    /**
     * What one level of the recursion works in.
     *
     * @param carries the carry into the run, and then the total at the end of each block
     * @param ends the same arrays, one cell on
     */
    private record Level(Strip blocks, Strip carries, Strip ends, Strip source, Strip target) {}

    RunScanner(Job job, Workspace workspace) {
        this.job = job;
        this.workspace = workspace;
        this.folds = job.kernel.folds();
        identity = Strips.allocate(job.resultTypes, 1);
        Strips.fillWithIdentity(job.descriptor, identity, 1);
    }

    /** As {@link Operator#scan}. */
    void scan(Strip source, int count, @Nullable Strip carry, Strip target) {
        if (job.descriptor.order() == KernelDescriptor.Order.FIXED) {
            scan(0, source, count, carry, target);
        } else {
            folds.scanRun(source, carry == null ? identity : carry, target, count);
        }
    }

    private void scan(int depth, Strip source, int count, @Nullable Strip carry, Strip target) {
        if (count == 0) {
            return;
        }
        int width = count >= 4 * folds.blockWidth() ? folds.blockWidth() : 2;
        int blocks = count / width;
        Level level = level(depth);
        if (width == 2) {
            folds.foldPairs(source, 0, level.blocks, 0, blocks);
        } else {
            folds.foldBlocks(source, 0, level.blocks, 0, blocks);
        }
        scan(depth + 1, level.blocks, blocks, carry, level.ends);
        int first = 0;
        if (carry != null) {
            Strips.copy(carry, 0, level.carries, 0, 1);
        } else if (width > 2) {
            scan(depth + 1, source, width, null, target);
            first = 1;
        } else {
            Strips.copy(source, 0, target, 0, 1);
            Strips.copy(level.ends, 0, target, 1, Math.min(1, blocks));
            first = 1;
        }
        if (width == 2) {
            folds.scanPairs(source, 2 * first, level.carries, first, target, blocks - first);
        } else {
            folds.scanBlocks(source, width * first, level.carries, first, target, blocks - first);
        }
        if (blocks >= first && blocks * width < count) {
            scanRest(depth, source, blocks * width, count, target, blocks);
        }
    }

    /** The values after the last whole block. */
    private void scanRest(int depth, Strip source, int from, int count, Strip target, int blocks) {
        Level level = level(depth);
        Strips.copy(level.carries, blocks, level.carries, 0, 1);
        if (count - from == 1) {
            Strips.copy(source, from, level.blocks, 0, 1);
            folds.combine(level.carries, level.blocks, level.blocks, 1);
            Strips.copy(level.blocks, 0, target, from, 1);
        } else {
            scan(
                    depth + 1,
                    Strips.shifted(source, from, level.source),
                    count - from,
                    level.carries,
                    Strips.shifted(target, from, level.target));
        }
    }

    private Level level(int depth) {
        if (depth == levels.size()) {
            int components = job.resultTypes.size();
            Strip carries = workspace.take(job.resultTypes);
            Strip ends = Strips.shifted(carries, 1, new Strip(components));
            levels.add(new Level(
                    workspace.take(job.resultTypes), carries, ends, new Strip(components), new Strip(components)));
        }
        return levels.get(depth);
    }
}
