package dev.heddle.runtime.cpu.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.runtime.tuning.Steering;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkersTest {
    private final Helpers helpers = new Helpers(2);

    @AfterEach
    void stopHelpers() {
        helpers.close();
    }

    @Test
    void theOnlyHelperServesASecondCallWhileTheFirstGoesOnAndThenComesBack() {
        AtomicBoolean enough = new AtomicBoolean();
        AtomicLong helpedTasks = new AtomicLong();
        Set<Thread> helping = ConcurrentHashMap.newKeySet();
        CompletableFuture<Void> endless =
                CompletableFuture.runAsync(() -> workers().run(2, Long.MAX_VALUE, workspace -> task -> {
                    if (enough.get()) {
                        throw new CancellationException();
                    } else if (workspace.seat() > 0) {
                        helping.add(Thread.currentThread());
                        helpedTasks.incrementAndGet();
                    }
                }));
        awaitGrowth(helpedTasks);

        Phaser bothAtOnce = new Phaser(2);
        workers().run(2, 2, workspace -> task -> {
            helping.add(Thread.currentThread());
            bothAtOnce.arriveAndAwaitAdvance();
        });

        awaitGrowth(helpedTasks);
        enough.set(true);
        assertThatThrownBy(endless::join).hasCauseInstanceOf(CancellationException.class);
        assertThat(helping).hasSize(2).contains(Thread.currentThread());
    }

    @Test
    void aHelperWithoutMemoryLeavesItsTasksToTheCaller() {
        Phaser helperTried = new Phaser(2);
        AtomicLong sum = new AtomicLong();
        workers().run(2, 100, workspace -> {
            helperTried.arriveAndAwaitAdvance();
            if (workspace.seat() > 0) {
                throw new OutOfMemoryError();
            }
            return sum::addAndGet;
        });
        assertThat(sum).hasValue(4950);
    }

    @Test
    void noTaskRunsIfTheCallerHasNoMemory() {
        Phaser helperReady = new Phaser(2);
        AtomicLong tasks = new AtomicLong();
        assertThatThrownBy(() -> workers().run(2, 100, workspace -> {
                    helperReady.arriveAndAwaitAdvance();
                    if (workspace.seat() == 0) {
                        throw new OutOfMemoryError();
                    }
                    return task -> tasks.incrementAndGet();
                }))
                .isInstanceOf(OutOfMemoryError.class);
        assertThat(tasks).hasValue(0);
    }

    private Workers workers() {
        return new Workers(2, new Steering(), helpers);
    }

    private static void awaitGrowth(AtomicLong count) {
        for (long before = count.get(); count.get() == before; ) {
            Thread.onSpinWait();
        }
    }
}
