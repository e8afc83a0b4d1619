package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a term stands for while it is lowered. */
public sealed interface Value {
    /** The same value with each of its expressions replaced. {@code change} also gets a name for the expression. */
    Value map(String name, BiFunction<String, Expr, Expr> change);

    default Value map(UnaryOperator<Expr> change) {
        return map("", (name, leaf) -> change.apply(leaf));
    }

    /** The expressions that it is made of, in order. */
    default List<Expr> leaves() {
        List<Expr> leaves = new ArrayList<>();
        map(leaf -> {
            leaves.add(leaf);
            return leaf;
        });
        return leaves;
    }

    /** The same shape, made of other expressions. */
    default Value withLeaves(List<? extends Expr> leaves) {
        Iterator<? extends Expr> next = leaves.iterator();
        return map(leaf -> next.next());
    }

    /** Two values can share variables if their zeros are equal. */
    default Value zero() {
        return map(leaf -> Const.zero(leaf.type()));
    }

    /** The arrays that it refers to. */
    default Stream<View> views() {
        return Stream.empty();
    }

    /** The same value with each of its arrays replaced. */
    default Value mapViews(UnaryOperator<View> change) {
        return this;
    }

    /** Throws a silent refusal for anything but a primitive, which only a refused term gives in its place. */
    default Expr scalar() {
        throw Refusal.silent();
    }

    /** As {@link #scalar}, for an array. */
    default View view() {
        throw Refusal.silent();
    }

    record Scalar(Expr value) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> change) {
            return new Scalar(change.apply(name, value));
        }

        @Override
        public Expr scalar() {
            return value;
        }
    }

    record Struct(List<String> names, List<Value> parts) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> change) {
            return new Struct(
                    names,
                    IntStream.range(0, parts.size())
                            .mapToObj(i ->
                                    parts.get(i).map(name.isEmpty() ? names.get(i) : name + "_" + names.get(i), change))
                            .toList());
        }

        @Override
        public Stream<View> views() {
            return parts.stream().flatMap(Value::views);
        }

        @Override
        public Value mapViews(UnaryOperator<View> change) {
            return new Struct(
                    names, parts.stream().map(part -> part.mapViews(change)).toList());
        }
    }

    /**
     * An array or one of its rows. Which array it is, is always known at compile time.
     *
     * @param cell the zero of a cell
     * @param arrays one per leaf of the cell, all of one shape
     * @param subscripts those already applied
     */
    record View(Value cell, List<Array> arrays, List<Expr> subscripts) implements Value {
        @Override
        public View map(String name, BiFunction<String, Expr, Expr> change) {
            return new View(
                    cell,
                    arrays,
                    subscripts.stream()
                            .map(subscript -> change.apply(name, subscript))
                            .toList());
        }

        @Override
        public Stream<View> views() {
            return Stream.of(this);
        }

        @Override
        public Value mapViews(UnaryOperator<View> change) {
            return change.apply(this);
        }

        @Override
        public View view() {
            return this;
        }

        Array first() {
            return arrays.get(0);
        }

        String name() {
            return first() instanceof Array.Parameter parameter ? parameter.parameter() : first().name();
        }

        /** How many subscripts are still to come. */
        int rank() {
            return first().rank() - subscripts.size();
        }

        View at(Expr subscript) {
            return new View(
                    cell,
                    arrays,
                    Stream.concat(subscripts.stream(), Stream.of(subscript)).toList());
        }

        Expr extent(int axis) {
            return first() instanceof Array.Fixed fixed
                    ? Const.of(fixed.shape().get(axis))
                    : new Expr.Length((Array.Parameter) first(), axis);
        }

        Expr length() {
            return extent(subscripts.size());
        }
    }

    /** A lambda or a method reference. Which one it is, is always known at compile time. */
    record Closure(Function function, List<Value> captured) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> change) {
            return new Closure(
                    function,
                    captured.stream().map(part -> part.map(name, change)).toList());
        }

        @Override
        public Stream<View> views() {
            return captured.stream().flatMap(Value::views);
        }

        @Override
        public Value mapViews(UnaryOperator<View> change) {
            return new Closure(
                    function,
                    captured.stream().map(part -> part.mapViews(change)).toList());
        }
    }

    /** The result of a term that gives no value, or that was refused. */
    enum Missing implements Value {
        VALUE;

        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> change) {
            return this;
        }
    }
}
