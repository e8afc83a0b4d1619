package dev.heddle.it.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.heddle.it.support.Devices;
import dev.heddle.it.support.Forcing;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.Tag;

/** Random solvers' stencils give their methods' answers with every schedule forced in turn. */
public class SteppingKernelsTest {
    private static final int COUNT = Integer.getInteger("heddle.test.kernels", 2);
    private static final int BATCH_SIZE = Math.min(COUNT, 20);

    private static final int CPU_BATCH_SIZE = 6;
    private static final int CPU_COUNT = Integer.getInteger("heddle.test.kernels", CPU_BATCH_SIZE);

    /** How many more may be drawn until every schedule has run, and a state has been a grid of records. */
    private static final int SPARE = 30;

    /** Like the other generated kernels, these need javac, and so stay out of the GPU kit, which takes Jupiter's tests. */
    @Example
    @Tag("device")
    void everyScheduleAgreesWithTheMethods() {
        Forcing.gpuNames().forEach(SteppingKernelsTest::check);
    }

    @Example
    @Tag("device")
    void everyScheduleOfTheCpuAgreesWithTheMethods() throws IOException, ClassNotFoundException {
        Assume.that(Devices.names().contains("cpu"));
        Random random = new Random(Long.getLong("heddle.test.seed", 1));
        for (int drawn = 0; drawn < CPU_COUNT; drawn += CPU_BATCH_SIZE) {
            Batch batch = new Batch(random.longs(CPU_BATCH_SIZE)
                    .mapToObj(SteppingWriter::program)
                    .toList());
            assertThat(batch.differences(List.of("cpu")).stream().findFirst()).isEmpty();
        }
    }

    private static void check(String device) {
        Random random = new Random(Long.getLong("heddle.test.seed", 1));
        Set<String> used = new HashSet<>();
        boolean records = false;
        for (int drawn = 0;
                drawn < COUNT + (records && used.containsAll(Trial.SOLVERS_SCHEDULES) ? 0 : SPARE);
                drawn += BATCH_SIZE) {
            Batch batch = new Batch(
                    random.longs(BATCH_SIZE).mapToObj(SteppingWriter::program).toList());
            records |= batch.programs().stream()
                    .anyMatch(program -> program.packing().states());
            used.addAll(Forcing.used(
                    "",
                    () -> assertThat(assertDoesNotThrow(() -> batch.differences(List.of(device))).stream()
                                    .findFirst())
                            .isEmpty()));
        }
        assertThat(used).containsAll(Trial.SOLVERS_SCHEDULES);
    }
}
