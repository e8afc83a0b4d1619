package dev.heddle.it.generated;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The calls to try on a generated kernel. The limits keep the oracle quick.
 *
 * @param extents of the indices, and then of the arrays' other axes
 * @param sized whether the arrays give every index its extent. If not, a call has to.
 * @param edgePercents for each call, the share of values that are extreme
 */
record Usage(
        List<Extent> extents, boolean sized, int maxElements, int maxSteps, Habits habits, List<Integer> edgePercents) {
    /** How often in a hundred a call has a thin region, an argument is a view, and an output overlaps an argument. */
    record Habits(int thin, int view, int inPlace) {
        static final Habits USUAL = new Habits(15, 25, 10);
    }

    /** Draws an extent, given those before it. */
    interface Extent {
        int draw(Random random, int[] earlier);

        static Extent among(Integer... lengths) {
            return (random, earlier) -> lengths[random.nextInt(lengths.length)];
        }
    }

    private static final List<Integer> FEW_CALLS = List.of(0, 5, 60);

    static Usage small(int rank) {
        List<Extent> extents =
                extents(rank, Extent.among(1, 2, 3, 5, 6, 8, 9), Extent.among(1, 2, 3, 7, 19, 32, 41, 64, 75, 132));
        return new Usage(extents, true, 2500, 5, Habits.USUAL, FEW_CALLS);
    }

    /** Past one tile along any axis, and past the deepest launch. */
    static Usage tiled(int rank) {
        List<Extent> extents = extents(rank, Extent.among(5, 7, 10, 19, 37), Extent.among(8, 12, 23, 32, 80, 131, 528));
        return new Usage(extents, true, 6000, 10, new Habits(5, 25, 10), FEW_CALLS);
    }

    static List<Extent> extents(int rank, Extent others, Extent last) {
        return IntStream.range(0, rank)
                .mapToObj(axis -> axis == rank - 1 ? last : others)
                .toList();
    }

    /** All the extents of one call, with something left inside the margin. */
    int[] draw(Random random, int rank, int margin) {
        while (true) {
            int[] drawn = new int[extents.size()];
            long elements = 1;
            for (int i = 0; i < drawn.length; i++) {
                drawn[i] = extents.get(i).draw(random, drawn);
                if (i < rank) {
                    drawn[i] = Math.max(drawn[i], 2 * margin + 1);
                    elements *= drawn[i];
                }
            }
            if (elements <= maxElements) {
                return drawn;
            }
        }
    }
}
