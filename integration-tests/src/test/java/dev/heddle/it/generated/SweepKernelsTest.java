package dev.heddle.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Devices;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.Tag;

/**
 * Each writer's kernels, as sweeps, give their methods' answers and failures on every device. They are numbered as in
 * {@link IdiomsTest}, and consecutive ones take the writers in turn.
 */
class SweepKernelsTest {
    private static final int COUNT = Integer.getInteger(
            "heddle.test.kernels", List.of("cpu", "reference").containsAll(Devices.names()) ? 9 : 2);
    private static final int BATCH_SIZE = 30;
    private static final long FIRST = Long.getLong("heddle.test.seed", 0);

    @Example
    @Tag("device")
    void devicesAgreeWithTheMethods() throws IOException, ClassNotFoundException {
        for (int done = 0; done < COUNT; done += BATCH_SIZE) {
            Batch batch = new Batch(LongStream.range(FIRST + done, FIRST + Math.min(COUNT, done + BATCH_SIZE))
                    .mapToObj(SweepKernelsTest::program)
                    .toList());
            assertThat(batch.differences(Devices.names()).stream().findFirst()).isEmpty();
        }
    }

    /** Four has no factor in common with the number of idioms, so each has its turn. */
    private static Program program(long seed) {
        return switch (Math.floorMod(seed, 4)) {
            case 0 -> SteppingWriter.program(seed, true);
            case 1 -> Program.of(seed, true);
            default -> IdiomWriter.program(seed, true);
        };
    }
}
