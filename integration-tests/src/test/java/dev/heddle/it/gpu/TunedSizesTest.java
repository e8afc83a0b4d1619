package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.IdleGpu;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.TunedDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever sizes a tuning file asks for, the bits stay the same. */
class TunedSizesTest {
    private static final int ROUNDS = Integer.getInteger("heddle.test.sizes", 2);
    private static final List<String> STEPPERS = List.of("swirl", "cube");
    private static final List<String> PROBES = List.of("mark", "total", "greatest", "running", "before", "count");

    private final Inputs inputs = new Inputs();

    @TempDir
    private Path directory;

    @OnEveryGpu
    @Tag("large")
    void randomSizesAgreeWithPlainLoops(Device gpu) throws IOException {
        List<String> log = new ArrayList<>();
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder("format=1\n");
            STEPPERS.forEach(kernel -> text.append(entry(Steppers.class, kernel, random)));
            PROBES.forEach(kernel -> text.append(entry(Probes.class, kernel, random)));
            text.append(entry(Products.class, "folded", random));
            Path file = Files.writeString(directory.resolve("tuning.txt"), text);
            try {
                log.addAll(TunedDevice.run(gpu.name().split(" ", 2)[0], this::runAll, "tuning=" + file));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With the tuning file\n" + text, e);
            }
        }
        assertThat(log).as("some sizes are past a limit").isNotEmpty().allMatch(line -> line.contains(" runs as "));
    }

    @OnEveryGpu
    void aScanDownColumnsHasRoomForTheCarriesOfItsWidestTile(Device gpu) throws IOException {
        int[][] expected = new int[19][1100];
        for (int y = 0; y < expected.length; y++) {
            for (int x = 0; x < expected[y].length; x++) {
                expected[y][x] = (y > 0 ? expected[y - 1][x] : 0) + Probes.ranks(1100, y, x);
            }
        }
        Consumer<Device> scan = tuned -> assertThat(ProbesKernels.on(tuned)
                        .within(Region.of(19, 1100))
                        .ranks(1100)
                        .toArray())
                .isEqualTo(expected);
        for (int segment : new int[] {256, 512}) {
            Path file = Files.writeString(
                    directory.resolve("tuning.txt"),
                    "format=1\nkernel=" + Probes.class.getName() + "/ranks-0\nsegment=" + segment);
            List<String> refusals = TunedDevice.run(gpu.name().split(" ", 2)[0], scan, "tuning=" + file);
            assertThat(refusals).hasSize(segment > 256 ? 1 : 0);
        }
    }

    @OnEveryGpu
    void oneBlockMayFoldEveryTileOfAProductInRunsOfAnyLength(Device gpu) throws IOException {
        ProbeCase folded = ProbeCase.folded(inputs.floats(65, 523), inputs.floats(523, 2));
        Consumer<Device> product =
                tuned -> assertThat(Forcing.used("", () -> folded.check(tuned))).contains("tiled");
        for (int segment : new int[] {32, 1024}) {
            Path file = Files.writeString(
                    directory.resolve("tuning.txt"),
                    "format=1\nkernel=" + Products.class.getName() + "/folded-0\nschedule=tiled\nblocks=1\nsegment="
                            + segment);
            assertThat(TunedDevice.run(gpu.name().split(" ", 2)[0], product, "tuning=" + file))
                    .isEmpty();
        }
    }

    @Test
    void theDepthThatIsAskedForSetsTheNumberOfLaunches() throws IOException {
        Path file = Files.writeString(
                directory.resolve("tuning.txt"),
                "format=1\nkernel=" + Steppers.class.getName() + "/plate-0\nschedule=temporal\ndepth=3");
        IdleGpu gpu = new IdleGpu();
        System.setProperty("heddle.tuning", file.toString());
        try (Backend backend = gpu.backend()) {
            View u = View.dense(backend.allocate(ElementType.FLOAT, new int[] {4096, 4096}, false), 4096, 4096);
            Box space = new Box(new int[2], u.shape());
            backend.steps(
                    new Launch(IdleGpu.kernel(Steppers.class, "plate"), List.of(u), new long[0], List.of(u), space),
                    30);
        } finally {
            System.clearProperty("heddle.tuning");
        }
        assertThat(gpu.launches).isEqualTo(10);
    }

    private void runAll(Device gpu) {
        new StepsCase("swirl", 37, 521).steps(7).check(gpu, "temporal", "resident");
        new StepsCase("cube", 11, 29, 20).steps(3).check(gpu, "temporal", "stream", "shuffle");
        check(gpu, ProbeCase.mark(inputs.bytes(5, 19, 80)), "general", "strided", "direct");
        float[][][] rows = inputs.floats(3, 5, 1100);
        check(gpu, ProbeCase.total(rows), "tree");
        check(gpu, ProbeCase.running(rows[0]), "two-pass");
        float[][] columns = inputs.floats(131, 300);
        check(gpu, ProbeCase.greatest(columns), "tree", "atomic");
        check(gpu, ProbeCase.before(inputs.ints(67, 133)), "two-pass", "look-back");
        check(gpu, ProbeCase.folded(columns, inputs.floats(300, 67)), "tiled");
        check(gpu, ProbeCase.count(37, inputs.ints(20_001, -1, 40)), "shared-bins", "global-bins");
    }

    private static void check(Device gpu, ProbeCase probe, String... strategies) {
        for (String strategy : strategies) {
            Forcing.used(strategy, () -> probe.check(gpu));
        }
    }

    private static String entry(Class<?> owner, String kernel, Random random) {
        return String.join(
                "\n",
                "kernel=" + owner.getName() + "/" + kernel + "-0",
                "depth=" + (1 + random.nextInt(12)),
                "planes=" + (1 + random.nextInt(20)),
                "block-width=" + (1 << random.nextInt(11)),
                "block-height=" + (1 << random.nextInt(9)),
                "tile-cells=" + (128 << random.nextInt(8)),
                "segment=" + (1 << random.nextInt(14)),
                "blocks=" + (1 + random.nextInt(40)),
                "copies=" + (1 << random.nextInt(6)),
                "");
    }
}
