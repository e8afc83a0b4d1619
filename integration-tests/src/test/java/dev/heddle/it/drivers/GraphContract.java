package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What graphs do alike under CUDA and HIP, and what the doubles refuse. */
class GraphContract {
    private final Vendor vendor = Vendor.underTest();
    private final Context context = vendor.driver().open(0);
    private final GraphQueue queue = (GraphQueue) context.openQueue();
    private final EntryPoint append =
            context.load(HandWritten.kernel(vendor, "contract")).entryPoint("append");
    private final Buffer number = Transfers.upload(context, queue, new byte[Integer.BYTES]);

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void nodesRunInOrderAndAnUpdateReachesOnlyLaterLaunches() {
        GraphQueue.Graph graph = queue.instantiate(List.of(appending(1), appending(2), appending(3)));
        graph.launch();
        CompletableFuture.runAsync(
                        () -> {
                            graph.update(1, appending(7));
                            graph.launch();
                        },
                        task -> new Thread(task).start())
                .join();
        graph.launch();
        assertThat(Transfers.ints(queue, number)).containsExactly(123_173_173);
    }

    @Test
    void aNodeIsCheckedLikeALaunchAndItsGraphIsNotLeftBehind() {
        int live = DriverDouble.liveObjects();
        KernelLaunch wrong = new KernelLaunch(append, Dim3.of(1), Dim3.of(1), new Arguments().addBuffer(number));
        assertThatThrownBy(() -> queue.instantiate(List.of(appending(1), wrong)))
                .isInstanceOf(DriverException.class);
        assertThat(DriverDouble.reason()).contains("8 bytes of arguments for a function that takes 12");
        assertThat(DriverDouble.liveObjects()).isEqualTo(live);
    }

    @Test
    void onlyCudaLetsAQueuedGraphBeDestroyed() {
        GraphQueue.Graph graph = queue.instantiate(List.of(appending(4)));
        graph.launch();
        if (vendor == Vendor.CUDA) {
            graph.destroy();
        } else {
            assertThatThrownBy(graph::destroy).hasMessageContaining("hipGraphExecDestroy");
        }
        assertThat(Transfers.ints(queue, number)).containsExactly(4);
        assertThatThrownBy(() -> graph.update(0, appending(5))).isInstanceOf(DriverException.class);
    }

    private KernelLaunch appending(int digit) {
        return new KernelLaunch(
                append,
                Dim3.of(1),
                Dim3.of(1),
                new Arguments().addBuffer(number).addInt(digit));
    }
}
