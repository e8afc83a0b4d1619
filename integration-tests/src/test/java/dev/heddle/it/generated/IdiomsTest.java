package dev.heddle.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Devices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.Tag;

/**
 * Random kernels of every idiom give their methods' answers and failures on every device. They are numbered:
 * {@code -Dheddle.test.seed=S} is the first, and {@code -Dheddle.test.kernels=N} says how many.
 */
class IdiomsTest {
    private static final int ROUND = IdiomWriter.Idiom.values().length;

    /** A GPU's compiler takes seconds over each kernel. The dialects share their schedules, so CUDA stands for all in the second style. */
    private static final int USUAL_COUNT = ROUND
            * (List.of("cpu", "reference").containsAll(Devices.names())
                    ? 3
                    : Devices.names().contains("cuda") ? 2 : 1);

    private static final int COUNT = Integer.getInteger("heddle.test.kernels", USUAL_COUNT);
    private static final int BATCH_SIZE = 50;
    private static final long FIRST = Long.getLong("heddle.test.seed", 0);

    @Example
    @Tag("device")
    void devicesAgreeWithTheMethods() throws IOException, ClassNotFoundException {
        List<String> differences = new ArrayList<>();
        for (long first = FIRST, end = FIRST + COUNT; first < end; first += BATCH_SIZE) {
            List<Program> programs = LongStream.range(first, Math.min(end, first + BATCH_SIZE))
                    .mapToObj(IdiomWriter::program)
                    .toList();
            differences.addAll(new Batch(programs).differences(Devices.names()));
        }
        assertThat(differences)
                .withFailMessage(() -> String.join("\n", differences))
                .isEmpty();
    }
}
