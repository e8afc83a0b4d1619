package dev.heddle.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.generated.IdiomWriter.Idiom;
import dev.heddle.it.support.Devices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.Tag;

/**
 * Random kernels of every idiom give their methods' answers and failures on every device. They are numbered:
 * {@code -Dheddle.test.seed=S} is the first, and {@code -Dheddle.test.kernels=N} says how many.
 * {@code -Dheddle.test.idiom=NAME} passes over those of other idioms.
 */
class IdiomsTest {
    private static final int ROUND = Idiom.values().length;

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
        Optional<Idiom> only =
                Optional.ofNullable(System.getProperty("heddle.test.idiom")).map(Idiom::valueOf);
        long[] seeds = LongStream.iterate(FIRST, seed -> seed + 1)
                .filter(seed -> only.isEmpty() || only.get() == Idiom.of(seed))
                .limit(COUNT)
                .toArray();
        for (int first = 0; first < COUNT; first += BATCH_SIZE) {
            List<Program> programs = Arrays.stream(seeds, first, Math.min(COUNT, first + BATCH_SIZE))
                    .mapToObj(IdiomWriter::program)
                    .toList();
            differences.addAll(new Batch(programs).differences(Devices.names()));
        }
        assertThat(differences)
                .withFailMessage(() -> String.join("\n", differences))
                .isEmpty();
    }
}
