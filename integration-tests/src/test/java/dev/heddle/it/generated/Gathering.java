package dev.heddle.it.generated;

import static java.util.stream.Collectors.joining;

import dev.heddle.annotations.Op;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Operators;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.PromisedOrder;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The kind of a generated kernel: its annotation, and what that makes of the elements, by plain loops. */
sealed interface Gathering {
    String annotation();

    /** The types of the components that a kernel of this kind returns. */
    List<Primitive> results(Dice dice, int count);

    /** The outputs, from an array of elements for each component, of which only a box counts. */
    List<Object> gather(List<Object> elements, int[] lower, int[] upper);

    static Gathering random(Dice dice, int rank) {
        Op operator = dice.oneOf(Op.SUM, Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR);
        int axis = dice.below(rank);
        return switch (dice.below(10)) {
            case 0 -> new Reduce(operator, IntStream.range(0, rank).boxed().toList());
            case 1 ->
                new Reduce(
                        operator,
                        IntStream.range(0, rank)
                                .filter(other -> other == axis || dice.percent(30))
                                .boxed()
                                .toList());
            case 2 -> new Scan(operator, axis, dice.percent(40));
            case 3 -> new Histogram(operator);
            default -> new Stencil();
        };
    }

    record Stencil() implements Gathering {
        @Override
        public String annotation() {
            return "@Stencil";
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return IntStream.range(0, count).mapToObj(i -> dice.type()).toList();
        }

        @Override
        public List<Object> gather(List<Object> elements, int[] lower, int[] upper) {
            return elements;
        }
    }

    record Reduce(Op operator, List<Integer> along) implements Gathering {
        @Override
        public String annotation() {
            return along.stream()
                    .map(Plan::index)
                    .collect(joining("\", \"", "@Reduce(value = Op." + operator + ", along = {\"", "\"})"));
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return operands(dice, operator, count);
        }

        @Override
        public List<Object> gather(List<Object> elements, int[] lower, int[] upper) {
            return each(
                    elements,
                    cells -> along.size() == lower.length
                            ? fold(cells, lower, upper, lower.clone())
                            : foldSegments(cells, lower, upper));
        }

        private Object foldSegments(Object cells, int[] lower, int[] upper) {
            Primitive type = Cells.type(cells);
            Object totals = Cells.filled(type, kept(Cells.shape(cells)), at -> type.cast(0));
            int[] firsts = upper.clone();
            along.forEach(axis -> firsts[axis] = lower[axis] + 1);
            Cells.forEach(lower, firsts, at -> Cells.set(totals, kept(at), fold(cells, lower, upper, at.clone())));
            return totals;
        }

        private Object fold(Object cells, int[] lower, int[] upper, int[] start) {
            return PromisedOrder.fold(
                    along,
                    lower,
                    upper,
                    start,
                    at -> Cells.get(cells, at),
                    (a, b) -> Operators.combine(operator, a, b));
        }

        private int[] kept(int[] perAxis) {
            return IntStream.range(0, perAxis.length)
                    .filter(axis -> !along.contains(axis))
                    .map(axis -> perAxis[axis])
                    .toArray();
        }
    }

    record Scan(Op operator, int along, boolean exclusive) implements Gathering {
        @Override
        public String annotation() {
            return "@Scan(value = Op." + operator + ", along = \"" + Plan.index(along) + "\", exclusive = " + exclusive
                    + ")";
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return operands(dice, operator, count);
        }

        @Override
        public List<Object> gather(List<Object> elements, int[] lower, int[] upper) {
            int[] firsts = upper.clone();
            firsts[along] = lower[along] + 1;
            return each(elements, cells -> {
                Object scanned = Cells.copy(cells);
                Cells.forEach(lower, firsts, first -> scan(scanned, first, upper[along] - lower[along]));
                return scanned;
            });
        }

        private void scan(Object cells, int[] first, int length) {
            List<Object> totals = PromisedOrder.scan(
                    length, i -> Cells.get(cells, after(first, i)), (a, b) -> Operators.combine(operator, a, b));
            if (exclusive) {
                totals.add(0, Operators.identity(operator, Cells.type(cells)));
            }
            for (int i = 0; i < length; i++) {
                Cells.set(cells, after(first, i), totals.get(i));
            }
        }

        private int[] after(int[] first, int distance) {
            int[] at = first.clone();
            at[along] += distance;
            return at;
        }
    }

    record Histogram(Op operator) implements Gathering {
        static final int BINS = 7;

        @Override
        public String annotation() {
            return "@Histogram(Op." + operator + ")";
        }

        /** No order is promised for floats, so they go only where it makes no difference. */
        @Override
        public List<Primitive> results(Dice dice, int count) {
            Primitive value = operands(dice, operator, 1).get(0);
            boolean rounds = value.isFloating() && operator != Op.MIN && operator != Op.MAX;
            return List.of(Primitive.INT, rounds ? Primitive.LONG : value);
        }

        @Override
        public List<Object> gather(List<Object> elements, int[] lower, int[] upper) {
            Primitive type = Cells.type(elements.get(1));
            Object bins = type.array(BINS, bin -> Operators.identity(operator, type));
            Cells.forEach(lower, upper, at -> {
                int bin = (Integer) Cells.get(elements.get(0), at);
                if (bin >= 0 && bin < BINS) {
                    Object value = Cells.get(elements.get(1), at);
                    Array.set(bins, bin, Operators.combine(operator, Array.get(bins, bin), value));
                }
            });
            return List.of(bins);
        }
    }

    private static List<Object> each(List<Object> elements, Function<Object, Object> gatherer) {
        return elements.stream().map(gatherer).toList();
    }

    private static List<Primitive> operands(Dice dice, Op operator, int count) {
        boolean bitwise = operator == Op.AND || operator == Op.OR || operator == Op.XOR;
        return IntStream.range(0, count)
                .mapToObj(i -> dice.type())
                .map(type -> (bitwise ? type.isFloating() : type == Primitive.BOOLEAN) ? Primitive.INT : type)
                .toList();
    }
}
