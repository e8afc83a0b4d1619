package dev.heddle.it.generated;

import static java.util.stream.Collectors.joining;

import dev.heddle.annotations.Op;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Operators;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.it.support.Reflection;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kind of a generated kernel: its annotation, and what that makes of the elements, by plain loops. */
sealed interface Gathering {
    String annotation();

    /** The types of the components that a kernel of this kind returns. */
    List<Primitive> results(Dice dice, int count);

    /** The indices that are the axes of its outputs. */
    default List<Integer> kept(int rank) {
        return Plan.axes(rank);
    }

    /** Of an output whose cells the elements name, for which the launcher asks. */
    default List<Integer> extents() {
        return List.of();
    }

    /** Whether each element is a cell of the output, so that it may have states. */
    default boolean isStencilOrSweep() {
        return this instanceof Stencil || this instanceof Sweep;
    }

    /** The outputs, from an array of elements for each component, of which only a box counts. */
    List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper);

    /** For a kernel of at most two results, of which the first may be a bin. */
    static Gathering random(Dice dice, int rank) {
        return random(dice, rank, false);
    }

    static Gathering random(Dice dice, int rank, boolean ofAnyKind) {
        Op op = dice.oneOf(Op.SUM, Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR);
        Operator operator = new Operator.BuiltIn(op);
        int axis = dice.below(rank);
        return switch (dice.below(10)) {
            case 0 -> new Reduce(operator, Plan.axes(rank));
            case 1 ->
                new Reduce(
                        operator,
                        IntStream.range(0, rank)
                                .filter(other -> other == axis || dice.percent(30))
                                .boxed()
                                .toList());
            case 2 -> new Scan(operator, axis, dice.percent(40));
            case 3 -> new Histogram(op);
            case 4 ->
                ofAnyKind
                        ? new Scatter(
                                op,
                                Stream.generate(() -> dice.between(2, 6))
                                        .limit(dice.oneOf(1, 1, 2, 2, 3, 4))
                                        .toList())
                        : new Stencil();
            case 5, 6 -> ofAnyKind && rank == 1 ? new Filter() : new Stencil();
            default -> new Stencil();
        };
    }

    /** What a generated kernel folds with. An operand is the list of its components, and the owner is the oracle's class. */
    sealed interface Operator {
        /** How an annotation names it. */
        String attributes();

        /** The types of its components, of which there are as many as wished if it has the choice. */
        List<Primitive> operands(Dice dice, int count);

        BinaryOperator<List<Object>> combiner(Class<?> owner);

        List<Object> identity(Class<?> owner, List<Primitive> types);

        record BuiltIn(Op op) implements Operator {
            @Override
            public String attributes() {
                return "value = Op." + op;
            }

            @Override
            public List<Primitive> operands(Dice dice, int count) {
                boolean bitwise = op == Op.AND || op == Op.OR || op == Op.XOR;
                return IntStream.range(0, count)
                        .mapToObj(i -> dice.type())
                        .map(type -> (bitwise ? type.isFloating() : type == Primitive.BOOLEAN) ? Primitive.INT : type)
                        .toList();
            }

            @Override
            public BinaryOperator<List<Object>> combiner(Class<?> owner) {
                return (left, right) -> IntStream.range(0, left.size())
                        .mapToObj(i -> Operators.combine(op, left.get(i), right.get(i)))
                        .toList();
            }

            @Override
            public List<Object> identity(Class<?> owner, List<Primitive> types) {
                return types.stream().map(type -> Operators.identity(op, type)).toList();
            }
        }

        /**
         * An operator on the record {@code Out}.
         *
         * @param members the source of {@code combine} and {@code none}, and of {@code operand}, which makes an {@code Out}
         *     of a number and an element's serial number
         */
        record Custom(List<Primitive> components, String members) implements Operator {
            @Override
            public String attributes() {
                return "combine = \"combine\", identity = \"none\"";
            }

            @Override
            public List<Primitive> operands(Dice dice, int count) {
                return components;
            }

            @Override
            public BinaryOperator<List<Object>> combiner(Class<?> owner) {
                Method combine = Reflection.method(owner, "combine");
                Class<?> record = combine.getReturnType();
                return (left, right) -> Reflection.components(Reflection.invoke(
                        combine,
                        null,
                        List.of(Reflection.construct(record, left), Reflection.construct(record, right))));
            }

            @Override
            public List<Object> identity(Class<?> owner, List<Primitive> types) {
                return Reflection.components(Reflection.invoke(Reflection.method(owner, "none"), null, List.of()));
            }
        }
    }

    /** A stencil that returns an array. The extent after those of the indices is its length. */
    record Components(int count, boolean last) implements Gathering {
        @Override
        public String annotation() {
            return "@Stencil @Components(value = " + count + ", last = " + last + ")";
        }

        @Override
        public List<Primitive> results(Dice dice, int wished) {
            return List.of(dice.number());
        }

        @Override
        public List<Integer> kept(int rank) {
            return inserted(rank, Plan.axes(rank));
        }

        @Override
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
            return elements;
        }

        /** One value for each axis of the output. */
        <T> List<T> inserted(T ofComponents, List<T> ofIndices) {
            List<T> all = new ArrayList<>(ofIndices);
            all.add(last ? all.size() : 0, ofComponents);
            return all;
        }

        int[] inserted(int ofComponents, int[] ofIndices) {
            return inserted(ofComponents, IntStream.of(ofIndices).boxed().toList()).stream()
                    .mapToInt(value -> value)
                    .toArray();
        }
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
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
            return elements;
        }
    }

    /** The oracle has taken its elements in their order. */
    record Sweep(int along, boolean reverse) implements Gathering {
        static Sweep random(Dice dice, int rank) {
            return new Sweep(dice.percent(35) ? rank - 1 : dice.below(rank), dice.percent(50));
        }

        @Override
        public String annotation() {
            return "@Sweep(along = \"" + Plan.index(along) + "\", reverse = " + reverse + ")";
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return new Stencil().results(dice, count);
        }

        @Override
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
            return elements;
        }
    }

    record Reduce(Operator operator, List<Integer> along) implements Gathering {
        @Override
        public String annotation() {
            return along.stream()
                    .map(Plan::index)
                    .collect(joining("\", \"", "@Reduce(" + operator.attributes() + ", along = {\"", "\"})"));
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return operator.operands(dice, count);
        }

        @Override
        public List<Integer> kept(int rank) {
            return Plan.axes(rank).stream()
                    .filter(axis -> !along.contains(axis))
                    .toList();
        }

        @Override
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
            BinaryOperator<List<Object>> combiner = operator.combiner(owner);
            List<Integer> kept = kept(lower.length);
            if (kept.isEmpty()) {
                return PromisedOrder.fold(along, lower, upper, lower.clone(), at -> get(elements, at), combiner);
            }
            int[] shape = Plan.select(Cells.shape(elements.get(0)), kept);
            List<Object> totals = elements.stream()
                    .map(Cells::type)
                    .map(type -> Cells.filled(type, shape, at -> type.cast(0)))
                    .toList();
            int[] firsts = upper.clone();
            along.forEach(axis -> firsts[axis] = lower[axis] + 1);
            Cells.forEach(
                    lower,
                    firsts,
                    first -> set(
                            totals,
                            Plan.select(first, kept),
                            PromisedOrder.fold(along, lower, upper, first.clone(), at -> get(elements, at), combiner)));
            return totals;
        }
    }

    record Scan(Operator operator, int along, boolean exclusive) implements Gathering {
        @Override
        public String annotation() {
            return "@Scan(" + operator.attributes() + ", along = \"" + Plan.index(along) + "\", exclusive = "
                    + exclusive + ")";
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return operator.operands(dice, count);
        }

        @Override
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
            BinaryOperator<List<Object>> combiner = operator.combiner(owner);
            List<Object> identity =
                    operator.identity(owner, elements.stream().map(Cells::type).toList());
            List<Object> scanned = elements.stream().map(Cells::copy).toList();
            int length = upper[along] - lower[along];
            int[] firsts = upper.clone();
            firsts[along] = lower[along] + 1;
            Cells.forEach(lower, firsts, first -> {
                List<List<Object>> totals = PromisedOrder.scan(length, i -> get(elements, after(first, i)), combiner);
                if (exclusive) {
                    totals.add(0, identity);
                }
                for (int i = 0; i < length; i++) {
                    set(scanned, after(first, i), totals.get(i));
                }
            });
            return scanned;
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

        @Override
        public List<Integer> extents() {
            return List.of(BINS);
        }

        /** No order is promised for floats, so they go only where it makes no difference. */
        @Override
        public List<Primitive> results(Dice dice, int count) {
            Primitive value = new Operator.BuiltIn(operator).operands(dice, 1).get(0);
            boolean rounds = value.isFloating() && operator != Op.MIN && operator != Op.MAX;
            return List.of(Primitive.INT, rounds ? Primitive.LONG : value);
        }

        @Override
        public List<Integer> kept(int rank) {
            return List.of();
        }

        @Override
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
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

    record Scatter(Op operator, List<Integer> extents) implements Gathering {
        @Override
        public String annotation() {
            return "@Scatter(Op." + operator + ")";
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return Stream.concat(
                            extents.stream().map(extent -> Primitive.INT),
                            new Operator.BuiltIn(operator).operands(dice, 1).stream())
                    .toList();
        }

        @Override
        public List<Integer> kept(int rank) {
            return List.of();
        }

        @Override
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
            Object values = elements.get(extents.size());
            int[] shape = extents.stream().mapToInt(Integer::intValue).toArray();
            Object cells =
                    Cells.filled(Cells.type(values), shape, at -> Operators.identity(operator, Cells.type(values)));
            Cells.forEach(lower, upper, at -> {
                int[] position = IntStream.range(0, shape.length)
                        .map(axis -> (Integer) Cells.get(elements.get(axis), at))
                        .toArray();
                if (IntStream.range(0, shape.length)
                        .allMatch(axis -> position[axis] >= 0 && position[axis] < shape[axis])) {
                    Cells.set(
                            cells,
                            position,
                            Operators.combine(operator, Cells.get(cells, position), Cells.get(values, at)));
                }
            });
            return List.of(cells);
        }
    }

    record Filter() implements Gathering {
        @Override
        public String annotation() {
            return "@Filter";
        }

        @Override
        public List<Primitive> results(Dice dice, int count) {
            return List.of(Primitive.BOOLEAN);
        }

        @Override
        public List<Integer> kept(int rank) {
            return List.of();
        }

        @Override
        public List<Object> gather(Class<?> owner, List<Object> elements, int[] lower, int[] upper) {
            boolean[] passed = (boolean[]) elements.get(0);
            return List.of(
                    IntStream.range(lower[0], upper[0]).filter(i -> passed[i]).toArray());
        }
    }

    private static List<Object> get(List<Object> arrays, int[] at) {
        return arrays.stream().map(array -> Cells.get(array, at)).toList();
    }

    private static void set(List<Object> arrays, int[] at, List<Object> components) {
        for (int i = 0; i < arrays.size(); i++) {
            Cells.set(arrays.get(i), at, components.get(i));
        }
    }
}
