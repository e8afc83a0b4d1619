package dev.heddle.processor.ir;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.format.Slicing;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Something rectangular that a body can subscript. */
public sealed interface Array {
    String name();

    Type type();

    int rank();

    /**
     * A grid that the launcher passes. Kernels only read it.
     *
     * @param position its place among the kernel's array parameters
     * @param edges one per axis. A subscript that ends up beyond a {@code CONSTANT} edge gives {@code fill} whatever the others
     *     say. Otherwise an empty axis fails under any rule.
     * @param first where it holds a later primitive of an array of records, the array with the first one
     * @param part where it is a hidden array of a kernel with {@code @Components}, what it is of which other
     */
    record Parameter(
            int position,
            String name,
            Type type,
            List<Sides> edges,
            Const fill,
            @Nullable Parameter first,
            @Nullable Part part)
            implements Array {
        /** As {@link Slicing.Slice}. */
        public record Part(Parameter whole, int axis, int component) {
            public Slicing.Slice describe() {
                return new Slicing.Slice(whole.position, axis, component);
            }
        }

        public Parameter(
                int position, String name, Type type, List<Sides> edges, Const fill, @Nullable Parameter first) {
            this(position, name, type, edges, fill, first, null);
        }

        public Parameter {
            edges = List.copyOf(edges);
        }

        /** Taps are the keys of many maps, and within a kernel the position tells their arrays apart. */
        @Override
        public int hashCode() {
            return position;
        }

        @Override
        public int rank() {
            return edges.size();
        }

        /** The array that speaks for its extents, which all those of one array of records share. */
        public Parameter shaping() {
            return first == null ? this : first;
        }

        /** An extent as the kernel's source names it. Where a slice is read it exists, and has those of its array. */
        public Expr.Length length(int axis) {
            return part == null
                    ? new Expr.Length(shaping(), axis)
                    : part.whole.length(part.describe().axisInArray(axis));
        }

        /** Whether it stands for an array where a slice of that is missing. */
        public boolean isRest() {
            return part != null && part.describe().isRest();
        }

        /** As the kernel's source has it: {@code q} for {@code q.h}. */
        public String parameter() {
            return name.split("\\.", 2)[0];
        }

        public boolean has(Edge edge) {
            return edges.stream().anyMatch(sides -> sides.include(edge));
        }

        /** What one reflection at a {@code REFLECT_ODD} edge makes of a value. Beside a constant edge, it leaves the fill as it is. */
        public Expr flipped(Expr value) {
            Expr half = Exprs.cast(type.promoted(), fill);
            return Exprs.cast(type, Exprs.subtract(Exprs.add(half, half), Exprs.cast(type.promoted(), value)));
        }
    }

    /** An array whose shape is known at compile time. */
    abstract sealed class Fixed implements Array {
        private final String name;
        private final Type type;
        private final List<Integer> shape;

        Fixed(String name, Type type, List<Integer> shape) {
            this.name = name;
            this.type = type;
            this.shape = List.copyOf(shape);
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Type type() {
            return type;
        }

        @Override
        public int rank() {
            return shape.size();
        }

        public List<Integer> shape() {
            return shape;
        }

        public int size() {
            return shape.stream().reduce(1, Math::multiplyExact);
        }

        /** The place of a cell in row-major order, or nothing unless every subscript is a constant in range. */
        public OptionalInt position(List<? extends Expr> subscripts) {
            int position = 0;
            for (int axis = 0; axis < rank(); axis++) {
                int subscript = subscripts.get(axis) instanceof Const constant ? constant.asInt() : -1;
                if (subscript < 0 || subscript >= shape.get(axis)) {
                    return OptionalInt.empty();
                }
                position = position * shape.get(axis) + subscript;
            }
            return OptionalInt.of(position);
        }
    }

    /** The contents of a {@code static final} array, in row-major order. It is equal only to itself. */
    final class Table extends Fixed {
        private final List<Const> values;

        public Table(String name, Type type, List<Integer> shape, List<Const> values) {
            super(name, type, shape);
            this.values = List.copyOf(values);
        }

        public List<Const> values() {
            return values;
        }
    }

    /** An array private to one element, declared by {@link Stmt.Declare}. It is equal only to itself. */
    final class Local extends Fixed {
        public Local(String name, Type type, List<Integer> shape) {
            super(name, type, shape);
        }

        /** Another array like this one. */
        public Local twin() {
            return new Local(name(), type(), shape());
        }
    }
}
