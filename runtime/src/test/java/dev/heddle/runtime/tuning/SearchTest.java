package dev.heddle.runtime.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.backend.DeviceMemoryException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The search on made-up devices, whose clock moves only by the runs' times. */
class SearchTest {
    private static final long SECOND = 1_000_000_000;
    private static final List<String> SCHEDULES = List.of("direct", "temporal", "bricks", "resident");

    private final List<String> progress = new ArrayList<>();

    /** It has tiles of up to 48 steps, which it takes by default, and no schedule {@code resident}. */
    private static final class Device implements Search.Bench {
        private final ToDoubleFunction<Choice> milliseconds;
        private long clock;

        Device(ToDoubleFunction<Choice> milliseconds) {
            this.milliseconds = milliseconds;
        }

        @Override
        public Search.Run run(Choice choice) {
            if (choice.schedule().equals("bricks")) {
                throw new DeviceMemoryException("no room for bricks", null);
            }
            Choice taken = choice.schedule().equals("direct")
                    ? Choice.of("direct")
                    : tile(
                            Math.min(48, choice.sizes().getOrDefault(Knob.DEPTH, 4)),
                            choice.sizes().getOrDefault(Knob.COLUMNS, 2048));
            long nanos = (long) (1e6 * milliseconds.applyAsDouble(taken));
            clock += nanos;
            return new Search.Run(taken, nanos);
        }

        @Override
        public long now() {
            return clock;
        }
    }

    @Test
    void findsTheBestOfSeveralSizesAndShowsProgress() {
        Search.Result result = search(new Device(SearchTest::bowl), 60).orElseThrow();

        assertThat(result.winner().taken()).isEqualTo(tile(16, 256));
        assertThat(result.standard().taken()).isEqualTo(tile(4, 2048));
        assertThat(result.finished()).isTrue();
        assertThat(progress).isNotEmpty().allMatch(line -> line.contains("candidates so far"));
    }

    @Test
    void findsABetterScheduleAndStopsAtALimit() {
        assertThat(winner(choice -> choice.sizes().isEmpty() ? 5 : 9)).isEqualTo(Choice.of("direct"));
        assertThat(winner(choice -> 100.0 / choice.sizes().getOrDefault(Knob.DEPTH, 1)))
                .isEqualTo(tile(48, 2048));
    }

    @Test
    void noiseNeverMakesAClearlySlowerChoiceWin() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Choice winner =
                    winner(choice -> (choice.equals(tile(4, 2048)) ? 20 : 23) * (1 + 0.4 * random.nextDouble()));
            assertThat(winner).as("seed %d", seed).isEqualTo(tile(4, 2048));
        }
    }

    @Test
    void aScheduleIsTimedOnlyOnceItIsWarm() {
        int[] runs = {0};
        Device device = new Device(choice -> choice.sizes().isEmpty() ? (runs[0]++ < 10 ? 40 : 5) : 9);

        assertThat(search(device, 60).orElseThrow().winner().taken()).isEqualTo(Choice.of("direct"));
    }

    @Test
    void keepsToItsBudget() {
        Device device = new Device(choice -> 3 * bowl(choice));
        Search.Result result = search(device, 10).orElseThrow();

        assertThat(device.now()).isBetween(5 * SECOND, 10 * SECOND);
        assertThat(result.finished()).isFalse();
        assertThat(result.winner().nanos())
                .isLessThanOrEqualTo(result.standard().nanos());
    }

    @Test
    void givesUpAfterOneRunThatIsLongerThanTheBudget() {
        Device device = new Device(choice -> 3000);

        assertThat(search(device, 2)).isEmpty();
        assertThat(device.now()).isEqualTo(3 * SECOND);
    }

    private Choice winner(ToDoubleFunction<Choice> milliseconds) {
        return search(new Device(milliseconds), 60).orElseThrow().winner().taken();
    }

    private Optional<Search.Result> search(Device device, int seconds) {
        return new Search(device, seconds * SECOND, SECOND / 2, new HashSet<>(), progress::add).among(SCHEDULES);
    }

    /** Least at 16 steps and 256 columns. */
    private static double bowl(Choice choice) {
        return choice.sizes().isEmpty()
                ? 300
                : 50
                        + 20 * Math.abs(Math.log(choice.sizes().getOrDefault(Knob.DEPTH, 1) / 16.0))
                        + 20 * Math.abs(Math.log(choice.sizes().getOrDefault(Knob.COLUMNS, 1) / 256.0));
    }

    private static Choice tile(int depth, int columns) {
        return Choice.of("temporal").with(Knob.DEPTH, depth).with(Knob.COLUMNS, columns);
    }
}
