package dev.heddle.it.generated;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The arguments of one call of a generated kernel.
 *
 * @param layouts how each array lies on the device
 * @param scalars the step included
 * @param steps how many to take, or 0 for a plain call
 */
@SuppressWarnings("ArrayRecordComponent") // Inputs are never compared.
record Input(
        int[] shape,
        Optional<Region> region,
        List<Object> arrays,
        List<Layout> layouts,
        List<Object> scalars,
        int steps) {
    /** What to draw from: the lengths of the last axis and of the others. The limits keep the oracle quick. */
    record Sizes(List<Integer> rows, List<Integer> others, int maxCells, int maxSteps) {
        static final Sizes SMALL =
                new Sizes(List.of(1, 2, 3, 7, 19, 32, 41, 64, 75, 132), List.of(1, 2, 3, 5, 6, 8, 9), 2500, 5);

        /** Past one tile along any axis, and past the deepest launch. */
        static final Sizes TILED = new Sizes(List.of(8, 12, 23, 32, 80, 131, 528), List.of(5, 7, 10, 19, 37), 6000, 10);
    }

    /** @param edgePercent the share of values that are extreme */
    static Input random(Plan plan, Sizes sizes, Random random, int edgePercent) {
        int[] shape = shape(plan, sizes, random);
        Function<Primitive, Object> value = type -> random.nextInt(100) >= edgePercent
                ? type.ordinary(random)
                : random.nextInt(5) == 0 ? type.any(random) : type.edge(random);
        List<Object> arrays = plan.arrays().stream()
                .map(array -> Cells.filled(
                        array.type(),
                        array.axes().stream().mapToInt(index -> shape[index]).toArray(),
                        at -> value.apply(array.type())))
                .toList();
        List<Object> scalars =
                new ArrayList<>(plan.scalars().stream().map(value).toList());
        if (plan.stepped()) {
            scalars.add(random.nextInt(7) - 3);
        }
        Optional<Region> region = random.nextInt(4) > 0
                ? Optional.empty()
                : Optional.of(Region.between(
                        Arrays.stream(shape)
                                .map(extent -> random.nextInt(extent / 3 + 1))
                                .toArray(),
                        Arrays.stream(shape)
                                .map(extent -> extent - random.nextInt(extent / 3 + 1))
                                .toArray()));
        List<Layout> any = List.of(Layout.values());
        List<Layout> layouts = arrays.stream()
                .map(array -> random.nextInt(4) > 0 ? Layout.WHOLE : any.get(random.nextInt(any.size())))
                .toList();
        return new Input(
                shape, region, arrays, layouts, scalars, plan.states() == 0 ? 0 : random.nextInt(sizes.maxSteps() + 1));
    }

    /** Small enough for the oracle, with something left inside the margin. */
    private static int[] shape(Plan plan, Sizes sizes, Random random) {
        while (true) {
            int[] shape = IntStream.range(0, plan.rank())
                    .mapToObj(axis -> axis == plan.rank() - 1 ? sizes.rows() : sizes.others())
                    .mapToInt(lengths -> Math.max(lengths.get(random.nextInt(lengths.size())), 2 * plan.margin() + 1))
                    .toArray();
            if (Arrays.stream(shape).reduce(1, Math::multiplyExact) <= sizes.maxCells()) {
                return shape;
            }
        }
    }

    @Override
    public String toString() {
        return "shape " + Arrays.toString(shape) + region.map(box -> ", " + box).orElse("") + ", layouts " + layouts
                + ", scalars " + scalars + ", steps " + steps;
    }
}
