package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Runs a filter. Its tests are computed like a stencil's cells, a byte each, into a strip that stays in cache. They are then
 * packed 64 to a word, and only the bits that are set cost anything more.
 */
public final class Filters {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Moves the low bits of eight bytes into the top byte. */
    private static final long GATHERING = 0x0102040810204080L;

    /** Native calls are dear enough to repay a longer run in a large job. */
    private static final int LONG_RUN = 1 << 14;

    /** So many indices of each word are written whether it has them or not, which spares a branch that nothing predicts. */
    private static final int BLIND = 4;

    private static final int LONGEST_PAGE = 1 << 16;

    private final Job job;
    private final int run;

    /** Some of the indices that passed. */
    private static final class Page {
        final int[] indices;
        int count;

        Page(int room) {
            indices = new int[room];
        }
    }

    private Filters(Job job) {
        this.job = job;
        run = job.isNative && job.space.size() >= 16L * LONG_RUN ? LONG_RUN : Scratch.MAX_RUN;
    }

    public static void run(Workers workers, Job job, IntFunction<View> result) {
        Filters filter = new Filters(job);
        long elements = job.space.size();
        int threads = workers.threadsFor(Effort.of(job));
        long share = Runs.divideUp(Runs.divideUp(elements, Runs.tasksFor(threads)), Long.SIZE) * Long.SIZE;
        List<List<Page>> found = new ArrayList<>();
        for (long first = 0; first < elements; first += share) {
            found.add(new ArrayList<>());
        }
        workers.run(threads, found.size(), workspace -> filter.sieve(workspace, share, found));
        deliver(workers, found.stream().flatMap(List::stream).toList(), result);
    }

    private Workers.Worker sieve(Workspace workspace, long share, List<List<Page>> found) {
        RowRunner runner = new RowRunner(job, workspace);
        Strip tests = run > Scratch.MAX_RUN ? Strips.aligned(job.resultTypes, run) : workspace.take(job.resultTypes);
        byte[] bytes = (byte[]) tests.arrays[0];
        int[] index = new int[1];
        return task -> {
            long end = Math.min(job.space.upper(0), job.space.lower(0) + (task + 1) * share);
            for (long first = job.space.lower(0) + task * share; first < end; first += run) {
                int count = (int) Math.min(run, end - first);
                index[0] = (int) first;
                runner.computeInto(tests, index, count);
                int padded = (count + Long.SIZE - 1) & -Long.SIZE;
                Arrays.fill(bytes, tests.at[0] + count, tests.at[0] + padded, (byte) 0);
                compress(bytes, tests.at[0], padded, (int) first, found.get((int) task));
            }
        };
    }

    /** Pages double in length, so that memory follows what passes. */
    private static void compress(byte[] tests, int at, int count, int firstIndex, List<Page> pages) {
        for (int done = 0; done < count; ) {
            Page page = pages.isEmpty() ? null : pages.get(pages.size() - 1);
            if (page == null || page.count > page.indices.length - Long.SIZE) {
                page = new Page(page == null ? 4 * Long.SIZE : Math.min(LONGEST_PAGE, 2 * page.indices.length));
                pages.add(page);
            }
            done += fill(page, tests, at + done, count - done, firstIndex + done);
        }
    }

    /** Takes words of tests while the page has room for a whole one, and says how many tests that was. */
    private static int fill(Page page, byte[] tests, int at, int count, int firstIndex) {
        int[] indices = page.indices;
        int found = page.count;
        int done = 0;
        for (; done < count && found <= indices.length - Long.SIZE; done += Long.SIZE) {
            long word = 0;
            for (int first = 0; first < Long.SIZE; first += Long.BYTES) {
                word |= ((long) LONGS.get(tests, at + done + first) * GATHERING) >>> (Long.SIZE - Byte.SIZE) << first;
            }
            int next = found;
            found += Long.bitCount(word);
            do {
                for (int i = 0; i < BLIND; i++) {
                    indices[next + i] = firstIndex + done + Long.numberOfTrailingZeros(word);
                    word &= word - 1;
                }
                next += BLIND;
            } while (word != 0);
        }
        page.count = found;
        return done;
    }

    private static void deliver(Workers workers, List<Page> pages, IntFunction<View> result) {
        int[] starts = new int[pages.size() + 1];
        for (int page = 0; page < pages.size(); page++) {
            starts[page + 1] = starts[page] + pages.get(page).count;
        }
        View indices = result.apply(starts[pages.size()]);
        HeapStorage.admit(indices);
        HeapView cells = new HeapView(indices);
        workers.run(workers.threadsFor(indices.size() / Long.BYTES), pages.size(), workspace -> task -> {
            Page page = pages.get((int) task);
            if (page.count > 0) {
                cells.write(cells.cell(new int[] {starts[(int) task]}), page.indices, 0, page.count);
            }
        });
    }
}
