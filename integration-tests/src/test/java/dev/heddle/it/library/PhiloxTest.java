package dev.heddle.it.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.library.Philox;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PhiloxTest {
    private static final int DRAWS = 20_000_000;

    /** In standard errors. */
    private static final double TOLERANCE = 4;

    /** The counter, key and result of each line for philox4x32-10 in {@code kat_vectors}, from D. E. Shaw Research's Random123. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "00000000 00000000 00000000 00000000 00000000 00000000 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
                "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd",
                "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1"
            })
    void givesThePublishedAnswers(String line) {
        String[] words = line.split(" ", -1);
        long[] pairs = IntStream.range(0, 5)
                .mapToLong(i -> Long.parseUnsignedLong(words[2 * i + 1] + words[2 * i], 16))
                .toArray();
        long index = pairs[0], stream = pairs[1], seed = pairs[2];
        assertThat(Philox.bits(seed, stream, index)).isEqualTo(pairs[3]);
        assertThat(Philox.uniform(seed, stream, index)).isEqualTo((double) (pairs[3] >>> 11) / 0x1p53);
        double first = ((double) (pairs[3] >>> 12) + 0.5) / 0x1p52,
                second = ((double) (pairs[4] >>> 12) + 0.5) / 0x1p52;
        assertThat(Philox.normal(seed, stream, index))
                .isCloseTo(Math.sqrt(-2 * Math.log(first)) * Math.sin(Math.PI * (second - 0.5)), within(2e-15));
    }

    @Test
    void uniformsFillTheUnitIntervalEvenly() {
        int[] counts = new int[1000];
        for (int i = 0; i < DRAWS / 10; i++) {
            counts[(int) (counts.length * Philox.uniform(1, 2, i))]++;
        }
        double expected = DRAWS / 10.0 / counts.length;
        double chiSquared = Arrays.stream(counts)
                .mapToDouble(count -> (count - expected) * (count - expected) / expected)
                .sum();
        assertThat(chiSquared).isCloseTo(999, within(TOLERANCE * Math.sqrt(2 * 999)));
    }

    @Test
    void normalsHaveTheMomentsAndTailsOfTheDistribution() {
        double[] sums = new double[7];
        int[] above = new int[9], below = new int[9];
        for (int i = 0; i < DRAWS; i++) {
            double normal = Philox.normal(3, i >> 12, i & 4095), power = 1;
            for (int order = 1; order < sums.length; order++) {
                power *= normal;
                sums[order] += power;
            }
            (normal > 0 ? above : below)[(int) Math.abs(normal)]++;
        }
        for (int order = 1; order < sums.length; order++) {
            double variance = moment(2 * order) - moment(order) * moment(order);
            assertThat(sums[order] / DRAWS)
                    .as("moment %s", order)
                    .isCloseTo(moment(order), within(TOLERANCE * Math.sqrt(variance / DRAWS)));
        }
        double[] shareBeyond = {0.5, 0.158655254, 0.0227501319, 1.34989803e-3, 3.16712418e-5, 2.86651572e-7};
        for (int[] side : new int[][] {above, below}) {
            for (int sigma = 0; sigma < shareBeyond.length; sigma++) {
                double expected = DRAWS * shareBeyond[sigma];
                assertThat((double) Arrays.stream(side, sigma, side.length).sum())
                        .as("beyond %s", sigma)
                        .isCloseTo(expected, within(TOLERANCE * Math.sqrt(expected * (1 - shareBeyond[sigma]))));
            }
        }
    }

    @Test
    void neighbouringArgumentsGiveUncorrelatedNormals() {
        assertUncorrelated(i -> Philox.normal(i, 0, 0));
        assertUncorrelated(i -> Philox.normal(0, i, 0));
        assertUncorrelated(i -> Philox.normal(0, 0, i));
    }

    /** The digest is of the first release's own results. */
    @Test
    void normalsNeverChange() {
        double[] normals = IntStream.range(0, 100_000)
                .mapToDouble(i -> Philox.normal(5, -i, i))
                .toArray();
        assertThat(Arrays.hashCode(normals)).isEqualTo(1163280075);
    }

    private static void assertUncorrelated(IntToDoubleFunction draw) {
        double[] normals = IntStream.rangeClosed(0, 1_000_000).mapToDouble(draw).toArray();
        double correlation = IntStream.range(1, normals.length)
                .mapToDouble(i -> normals[i - 1] * normals[i])
                .average()
                .orElseThrow();
        assertThat(correlation).isCloseTo(0, within(TOLERANCE / 1000));
    }

    private static double moment(int order) {
        return order == 0 ? 1 : order == 1 ? 0 : (order - 1) * moment(order - 2);
    }
}
