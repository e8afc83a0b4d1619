package dev.heddle.it.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.heddle.it.cells.Waters.Ground;
import dev.heddle.it.cells.Waters.Site;
import dev.heddle.it.cells.Waters.Water;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.Heap;
import java.nio.DoubleBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which records a grid takes from the host, and what it says of the others. No back end has a part in that. */
class HostRecordsTest {
    private static final Water CALM = new Water(1, 0, 0);

    private record Every(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

    private record Positive(int n) {
        @SuppressWarnings("UnusedMethod") // Heddle calls it.
        Positive {
            if (n <= 0) {
                throw new IllegalArgumentException(n + " is not positive");
            }
        }
    }

    private record Small(float f, byte b) {}

    private record Tile(float height, Ground ground) {}

    private record Named(int id, String name) {}

    private record Chain(int value, Chain next) {}

    private record Nothing() {}

    private final Device device = Device.open("cpu");

    @AfterEach
    void close() {
        device.close();
    }

    @Test
    void privateAndLocalRecordsOfEveryPrimitiveGoThereAndBack() {
        record Twice(Every first, Every second) {}
        Every low = new Every(false, Byte.MIN_VALUE, Short.MIN_VALUE, 'a', -1, Long.MIN_VALUE, -0f, Double.NaN);
        Every high = new Every(true, Byte.MAX_VALUE, Short.MAX_VALUE, '\uffff', 2, Long.MAX_VALUE - 1, 3, 4);
        Twice[][][][] cells = {{{{new Twice(low, high)}, {new Twice(high, low)}}}};
        assertThat(device.copyOf(cells).toArray()).isEqualTo(cells);
    }

    @Test
    void otherComponentsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.zeros(Named[].class, 1))
                .withMessageStartingWith("A grid cannot hold Named: its component name is a java.lang.String");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(new Chain[0]))
                .withMessageContaining("Chain contains itself");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.zeros(Nothing[].class, 1))
                .withMessageContaining("it has no components");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(new Record[] {CALM}))
                .withMessageContaining("primitives or records");
    }

    @Test
    void aBadArrayIsNamedAndChangesNothing() {
        Site dry = new Site(Ground.SAND, CALM, false);
        Grid<Site[][]> grid = device.copyOf(new Site[][] {{dry}, {dry}});
        Site wet = new Site(Ground.CLAY, CALM, true);
        assertThatNullPointerException()
                .isThrownBy(() -> grid.copyFrom(new Site[][] {{wet}, {null}}))
                .withMessage("array[1][0] is null");
        assertThatNullPointerException()
                .isThrownBy(() -> grid.copyFrom(new Site[][] {{wet}, {new Site(Ground.CLAY, null, true)}}))
                .withMessage("array[1][0] has null in place of water.h");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(new Site[][] {{wet}, {}}))
                .withMessage("array is jagged: array[1] has length 0, not 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> grid.copyFrom(DoubleBuffer.allocate(2)))
                .withMessageContaining("Copy each component");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.copyOf(Water[].class, new double[3], 1))
                .withMessage("cells is a double[], but a grid of Water[] takes a Water[]");
        assertThat(grid.toArray()).isDeepEqualTo(new Site[][] {{dry}, {dry}});
    }

    @Test
    void aFillMustSuitEveryComponent() {
        Grid<Small[]> small = device.zeros(Small[].class, 1);
        small.fill(3);
        assertThatIllegalArgumentException().isThrownBy(() -> small.fill(0.5)).withMessageContaining("byte");
        assertThat(small.toArray()).containsExactly(new Small(3, (byte) 3));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.zeros(Tile[].class, 1).fill(3))
                .withMessageContaining("no ordinal of Ground");
    }

    @Test
    void aWrongComponentIsNamed() {
        Grid<Site[]> grid = device.zeros(Site[].class, 2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> grid.component(double[].class, "h"))
                .withMessage("Site has no component h, only ground, water, water.h, water.hu, water.hv, wet");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> grid.component(double[].class, "water.hv"))
                .withMessageEndingWith("is a float[], not a double[]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> grid.component(boolean[][].class, "wet"))
                .withMessageEndingWith("is a boolean[], not a boolean[][]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.zeros(int[].class, 1).component(int[].class, "h"))
                .withMessageContaining("holds no records");
    }

    @Test
    void cellsThatAreNoRecordsFailOnTheirWayBack() {
        assertThatIllegalArgumentException()
                .isThrownBy(device.zeros(Positive[].class, 1)::toArray)
                .withMessage("0 is not positive");
        Grid<Tile[]> tiles = device.zeros(Tile[].class, 2);
        tiles.component(int[].class, "ground").copyFrom(new int[] {2, 3});
        assertThatIllegalStateException()
                .isThrownBy(tiles::toArray)
                .withMessage("Cannot build array[1]: its ground is 3, which is no ordinal of Ground");
    }

    @Test
    void anOverlappingCopyThatRunsOutOfMemoryChangesNoComponent() {
        Water[] cells = {new Water(1, 2, 3), new Water(4, 5, 6), new Water(7, 8, 9)};
        Grid<Water[]> grid = device.copyOf(cells);
        AtomicInteger allocations = new AtomicInteger();
        Heap.watch(bytes -> {
            if (allocations.incrementAndGet() > 1) {
                throw new OutOfMemoryError("as planned");
            }
        });
        try {
            assertThatIllegalStateException()
                    .isThrownBy(() -> grid.slice(0, 1, 3).copyFrom(grid.slice(0, 0, 2)));
        } finally {
            Heap.watch(null);
        }
        assertThat(grid.toArray()).isEqualTo(cells);
    }

    @Test
    void noThreadSeesHalfOfAWrite() {
        Grid<Water[]> grid = device.zeros(Water[].class, 1);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int value = 0; value < 5000; value++) {
                grid.fill(value);
            }
        });
        do {
            Water seen = grid.toArray()[0];
            assertThat(seen).isEqualTo(new Water(seen.h(), seen.h(), (float) seen.h()));
        } while (!writer.isDone());
        writer.join();
    }
}
