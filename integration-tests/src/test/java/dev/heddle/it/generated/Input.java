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
import java.util.stream.IntStream;

/**
 * The arguments of one call of a generated kernel.
 *
 * @param box the elements that it computes
 * @param scalars the step included
 * @param steps how many to take, or 0 for a single call
 * @param outputs what the grids of {@code Into} hold beforehand; none for another call
 */
@SuppressWarnings("ArrayRecordComponent") // Inputs are never compared.
record Input(
        int[] shape,
        Optional<Region> region,
        Region box,
        List<Laid> arrays,
        List<Object> carry,
        List<Object> scalars,
        int steps,
        List<Laid> outputs,
        Optional<Overlap> overlap) {
    /** An array, and how it lies on the device. */
    record Laid(Object cells, Layout layout) {}

    /** The first output is the same memory as an array, moved along an axis. */
    record Overlap(int array, int axis, int shift) {}

    /** @param call its position among the kernel's calls */
    static Input random(Plan plan, Random random, int call) {
        return new Drawer(plan, random, call).input();
    }

    Input overlapping(Overlap shared, List<Laid> newOutputs) {
        return new Input(shape, region, box, arrays, carry, scalars, steps, newOutputs, Optional.of(shared));
    }

    @Override
    public String toString() {
        return "shape " + Arrays.toString(shape)
                + region.map(within -> ", " + within).orElse("") + ", arrays "
                + describe(arrays) + ", carry " + carry + ", scalars " + scalars + ", steps " + steps
                + (outputs.isEmpty() ? "" : ", into " + describe(outputs))
                + overlap.map(shared -> ", " + shared).orElse("");
    }

    private static List<String> describe(List<Laid> arrays) {
        return arrays.stream()
                .map(array -> array.layout() + Arrays.toString(Cells.shape(array.cells())))
                .toList();
    }

    private static final class Drawer {
        private final Plan plan;
        private final Usage usage;
        private final Random random;
        private final int call;
        private final int[] extents;
        private final int[] shape;

        Drawer(Plan plan, Random random, int call) {
            this.plan = plan;
            this.random = random;
            this.call = call;
            usage = plan.usage();
            extents = usage.draw(random, plan.rank(), plan.margin());
            shape = Arrays.copyOf(extents, plan.rank());
        }

        Input input() {
            List<Laid> arrays = plan.arrays().stream()
                    .map(array -> laid(array.type(), array.axes()))
                    .toList();
            Optional<Region> region = region();
            Region box = insideMargin(region.orElse(Region.of(shape)));
            List<Object> scalars = new ArrayList<>();
            plan.scalars().forEach(scalar -> scalars.add(scalar(scalar, box)));
            if (plan.stepped()) {
                scalars.add(random.nextInt(7) - 3);
            }
            List<Integer> kept = plan.gathering().kept(plan.rank());
            Optional<Overlap> overlap = percent(usage.habits().inPlace()) ? overlap(kept) : Optional.empty();
            int steps = plan.states() == 0 || overlap.isPresent() ? 0 : random.nextInt(usage.maxSteps() + 1);
            List<Laid> outputs = List.of();
            if (steps == 0 && !kept.isEmpty() && (overlap.isPresent() || !usage.sized() || percent(40))) {
                outputs = plan.results().stream().map(type -> laid(type, kept)).toList();
            }
            if (overlap.isPresent()) {
                share(arrays.get(overlap.get().array()).cells(), outputs.get(0).cells(), overlap.get());
            }
            List<Object> carry = plan.carried().stream().map(this::value).toList();
            return new Input(shape, region, box, arrays, carry, scalars, steps, outputs, overlap);
        }

        private Laid laid(Primitive type, List<Integer> axes) {
            int[] lengths = axes.stream().mapToInt(axis -> extents[axis]).toArray();
            Layout[] any = Layout.values();
            return new Laid(
                    Cells.filled(type, lengths, at -> value(type)),
                    percent(usage.habits().view()) ? any[random.nextInt(any.length)] : Layout.WHOLE);
        }

        private Object value(Primitive type) {
            if (!percent(usage.edgePercents().get(call))) {
                return type.ordinary(random);
            }
            return percent(20) ? type.any(random) : type.edge(random);
        }

        private Optional<Region> region() {
            int[] lower = new int[shape.length];
            int[] upper = shape.clone();
            boolean inner = percent(20);
            for (int axis = 0; inner && axis < shape.length; axis++) {
                lower[axis] += random.nextInt(shape[axis] / 3 + 1);
                upper[axis] -= random.nextInt(shape[axis] / 3 + 1);
            }
            boolean thin = percent(usage.habits().thin());
            if (thin) {
                int axis = random.nextInt(shape.length);
                int room = shape[axis] - 2 * plan.margin();
                int width = Math.min(room, oneOf(1, 1, 1, 2, 3, 10));
                lower[axis] = plan.margin() + random.nextInt(room - width + 1);
                upper[axis] = lower[axis] + width;
            }
            return inner || thin || !usage.sized() ? Optional.of(Region.between(lower, upper)) : Optional.empty();
        }

        private Region insideMargin(Region region) {
            return Region.between(
                    Arrays.stream(region.lower())
                            .map(bound -> Math.max(bound, plan.margin()))
                            .toArray(),
                    IntStream.range(0, shape.length)
                            .map(axis -> Math.min(region.upper()[axis], shape[axis] - plan.margin()))
                            .toArray());
        }

        private Object scalar(Plan.Scalar scalar, Region box) {
            return switch (scalar.role()) {
                case ANY -> value(scalar.type());
                case OFFSET -> percent(85) ? random.nextInt(9) - 4 : oneOf(-70, -17, -16, 15, 16, 33, 1 << 20);
                case COUNT -> oneOf(0, 1, 1, 2, 2, 3, 4, 5);
                case DIVISOR -> oneOf(1, 2, 2, 3, 4, 7, 16, 19);
                case TRAP -> Plan.serialNumber(trap(box));
            };
        }

        /** An element of the box, or one just beside it, which only a lane that should be idle reaches. */
        private int[] trap(Region box) {
            int[] lower = box.lower();
            int[] upper = box.upper();
            int[] at = IntStream.range(0, shape.length)
                    .map(axis -> percent(30) ? upper[axis] - 1 : random.nextInt(lower[axis], upper[axis]))
                    .toArray();
            if (call != 1 && percent(call == 0 ? 100 : 75)) {
                int axis = percent(50) ? shape.length - 1 : random.nextInt(shape.length);
                at[axis] = percent(75) ? upper[axis] : lower[axis] - 1;
            }
            return at;
        }

        private Optional<Overlap> overlap(List<Integer> kept) {
            return IntStream.range(0, plan.arrays().size())
                    .filter(position -> plan.arrays().get(position).axes().equals(kept))
                    .filter(position ->
                            plan.arrays().get(position).type() == plan.results().get(0))
                    .mapToObj(position ->
                            new Overlap(position, random.nextInt(kept.size()), percent(70) ? 0 : oneOf(-2, -1, 1, 3)))
                    .findFirst();
        }

        private static void share(Object array, Object output, Overlap overlap) {
            int[] lengths = Cells.shape(array);
            Cells.forEach(new int[lengths.length], lengths, at -> {
                int[] from = at.clone();
                from[overlap.axis()] += overlap.shift();
                if (from[overlap.axis()] >= 0 && from[overlap.axis()] < lengths[overlap.axis()]) {
                    Cells.set(output, at, Cells.get(array, from));
                }
            });
        }

        private boolean percent(int chance) {
            return random.nextInt(100) < chance;
        }

        private int oneOf(int... choices) {
            return choices[random.nextInt(choices.length)];
        }
    }
}
