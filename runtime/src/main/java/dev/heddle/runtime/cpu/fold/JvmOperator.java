package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.Ranking;
import dev.heddle.runtime.spi.cpu.Strip;
import org.jspecify.annotations.Nullable;

/** The operator as the kernel's JVM class. */
final class JvmOperator implements Operator {
    private static final int FOURS = 4;

    private final Job job;
    private final Folds folds;
    private final RunFolder folder;
    private final RunScanner scanner;
    private final @Nullable BestKey bestKey;
    private final TreeStack columns;
    private final Strip column;
    private final int[] rowLength = new int[1];

    JvmOperator(Job job, Workspace workspace) {
        this.job = job;
        folds = job.kernel.folds();
        folder = new RunFolder(job, workspace);
        scanner = new RunScanner(job, workspace);
        Ranking ranking = folds.ranking();
        bestKey = ranking == null ? null : new BestKey(ranking, job.resultTypes);
        columns = new TreeStack(this, () -> workspace.take(job.resultTypes));
        column = workspace.take(job.resultTypes);
    }

    /** Null unless the operator merely picks the operand with the better key. */
    @Nullable
    BestKey bestKey() {
        return bestKey;
    }

    @Override
    public void combine(Strip left, Strip right, Strip target, int count) {
        folds.combine(left, right, target, count);
    }

    @Override
    public void foldRows(Strip values, int distance, int rows, int width, Strip target, int at) {
        if (rows == 1) {
            fold(values, width, target, at);
            return;
        }
        rowLength[0] = width;
        columns.start(rowLength, rows);
        for (int x = 0; x < width; x++) {
            Strips.gather(job.resultTypes, values, x, distance, columns.next(), rows);
            columns.push();
        }
        Strips.copy(columns.top(), 0, target, at, rows);
    }

    @Override
    public void foldColumns(Strip values, int distance, int rows, int width, Strip target) {
        if (rows == FOURS && job.kernel.isOptimised()) {
            folds.foldFours(values, distance, target, width);
            return;
        }
        for (int x = 0; x < width; x++) {
            Strips.gather(job.resultTypes, values, x, distance, column, rows);
            fold(column, rows, target, x);
        }
    }

    @Override
    public int rowsAtOnce() {
        return FOURS;
    }

    @Override
    public void scan(Strip source, int count, @Nullable Strip carry, Strip target, int next) {
        scanner.scan(source, count, carry, target);
    }

    private void fold(Strip values, int count, Strip target, int at) {
        int best = bestKey == null ? BestKey.UNDECIDED : bestKey.find(values, count);
        if (best == BestKey.UNDECIDED) {
            folder.fold(values, count, target, at);
        } else {
            Strips.copy(values, best, target, at, 1);
        }
    }
}
