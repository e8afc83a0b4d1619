package dev.heddle.it.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;

/** Sixteen threads launch, copy and close at once, and are interrupted all the while. */
class Crowd {
    private static final int THREADS = 16;
    private static final int ROUNDS = Tools.LONG ? 200 : 6;

    @Test
    void platformThreadsGetTheirOwnAnswers() throws InterruptedException, ExecutionException {
        run(Executors.defaultThreadFactory());
    }

    @Test
    void soDoVirtualThreads() throws InterruptedException, ExecutionException, ReflectiveOperationException {
        Tools.require(Runtime.version().feature() >= 21, "a JDK with virtual threads, in HEDDLE_NEWER_JDK");
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        run((ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
    }

    private static void run(ThreadFactory factory) throws InterruptedException, ExecutionException {
        try (Device shared = Device.open()) {
            List<FutureTask<?>> tasks = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                int number = i;
                tasks.add(new FutureTask<>(() -> work(shared, number), null));
            }
            List<Thread> threads = tasks.stream().map(factory::newThread).toList();
            threads.forEach(Thread::start);
            while (!tasks.stream().allMatch(FutureTask::isDone)) {
                threads.forEach(Thread::interrupt);
                Thread.sleep(2);
            }
            for (FutureTask<?> task : tasks) {
                task.get();
            }
        }
    }

    /** Some grids are large enough for the CPU to share among its own threads. Every fourth thread sums elsewhere. */
    private static void work(Device shared, int number) {
        ChoresKernels kernels = ChoresKernels.on(shared);
        try (Device own = Device.open()) {
            Device summing = number % 4 == 0 ? own : shared;
            for (int round = 0; round < ROUNDS; round++) {
                boolean large = (round + number) % THREADS == 0;
                byte[][][] cells = Chores.random(1000L * number + round, 3, 2 + number, large ? 12_000 : 40 + round);
                byte[][][] expected = Chores.spreadByLoop(Chores.spreadByLoop(cells));
                try (Grid<byte[][][]> u = shared.copyOf(cells);
                        Grid<byte[][][]> next = kernels.spread(u)) {
                    kernels.spreadSteps(1, next);
                    u.copyFrom(next);
                    assertThat(ChoresKernels.on(summing).total(summing.copyOf(u)))
                            .isEqualTo(Chores.totalByLoop(expected));
                    assertThat(u.toArray()).isEqualTo(expected);
                }
            }
        }
    }
}
