package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.bytecode.Values.arrayOf;
import static dev.heddle.processor.jvm.bytecode.Values.callStatic;
import static dev.heddle.processor.jvm.bytecode.Values.either;
import static dev.heddle.processor.jvm.bytecode.Values.literal;
import static dev.heddle.processor.jvm.bytecode.Values.number;
import static dev.heddle.processor.jvm.bytecode.Values.primitive;
import static dev.heddle.runtime.format.FailureReport.axisCode;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.jvm.bytecode.JvmClass;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.KernelFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The small methods that hold an array parameter's checks and boundaries, which keeps a body under the size at which the
 * JIT compiler gives up. Each takes the array, a place in it and a site, and is added to its class when first asked for.
 */
final class Accessors {
    private static final Local GRID = new Local("array", Gather.class);
    private static final Local SITE = new Local("site", int.class);
    private static final Local NEAR = new Local("near", boolean.class);
    private static final Local ORIGIN = new Local("origin", int.class);

    private final JvmClass type;
    private final Array.Parameter array;

    Accessors(JvmClass type, Array.Parameter array) {
        this.type = type;
        this.array = array;
    }

    /** Fails where a read would. */
    JvmMethod checker() {
        String name = "check" + array.position();
        return type.method(name, () -> {
            JvmMethod checker = JvmMethod.helper(void.class, name, parameters(subscripts()));
            guard(checker, checker::finish, true);
            return checker;
        });
    }

    JvmMethod reader(boolean checked) {
        String name = readerName(checked);
        return type.method(name, () -> {
            JvmMethod reader = JvmMethod.helper(primitive(array.type()), name, parameters(subscripts()));
            guard(reader, () -> reader.give(literal(array.fill())), checked);
            read(reader);
            return reader;
        });
    }

    /**
     * Reads a cell of a grid of one chunk from locals, which the JIT compiler would otherwise load again at every read.
     * It makes no call even at a plain edge, since one call in a loop keeps all of that loop's checks in it. Its place is
     * whether the grid is near, its cells and its origin, and for each axis a length, a stride and a subscript.
     */
    JvmMethod nearReader(boolean checked) {
        String name = readerName(checked) + "Near";
        return type.method(name, () -> {
            List<Local> place = new ArrayList<>(List.of(NEAR, cells(), ORIGIN));
            for (int axis = 0; axis < array.rank(); axis++) {
                place.addAll(List.of(length(axis), stride(axis), subscript(axis)));
            }
            JvmMethod near = JvmMethod.helper(primitive(array.type()), name, parameters(place));
            Runnable fallBack = () -> near.give(reader(checked).call(parameters(subscripts())));
            near.when(NEAR.not(), fallBack);
            for (int axis = 0; axis < array.rank(); axis++) {
                if (!array.edges().get(axis).arePlain()) {
                    near.when(isOutside(axis), fallBack);
                }
            }
            readNear(near, checked);
            return near;
        });
    }

    /** The comparisons are written out, so that the JIT compiler profiles them for this array alone. */
    private void readNear(JvmMethod near, boolean checked) {
        int last = array.rank() - 1;
        for (int axis = 0; axis <= last; axis++) {
            if (array.edges().get(axis).areBoth(Edge.CONSTANT)) {
                near.when(isOutside(axis), () -> near.give(literal(array.fill())));
            }
        }
        for (int axis = 0; axis <= last; axis++) {
            resolveNear(near, axis, checked);
            if (axis < last) {
                near.assign(ORIGIN, ORIGIN.plus(subscript(axis).times(stride(axis))));
            }
        }
        near.when(stride(last).isEqual(number(1)), () -> near.give(cells().at(ORIGIN.plus(subscript(last)))));
        near.give(cells().at(ORIGIN.plus(subscript(last).times(stride(last)))));
    }

    private void resolveNear(JvmMethod near, int axis, boolean checked) {
        Sides sides = array.edges().get(axis);
        // Under other rules, as under a constant edge, the subscript is inside by now.
        Edge edge = sides.arePlain() ? sides.lower() : Edge.CONSTANT;
        Local subscript = subscript(axis);
        Local length = length(axis);
        if (edge == Edge.THROW && checked) {
            near.when(isOutside(axis), () -> near.raise(outOfBounds(axis, length)));
        } else if (edge == Edge.CLAMP && axis < array.rank() - 1) {
            // Dearer than a branch, but it can be lifted out of a loop along the row.
            near.assign(subscript, rule(edge, axis, length));
        } else if (edge == Edge.CLAMP) {
            Value end = new Value.Select(
                    subscript.isLess(number(0)), number(0), length.apply(BinaryOp.SUBTRACT, number(1)));
            near.when(isOutside(axis), () -> near.assign(subscript, end));
        } else if (edge != Edge.THROW && edge != Edge.CONSTANT) {
            near.when(isOutside(axis), () -> near.assign(subscript, rule(edge, axis, length)));
        }
    }

    private void read(JvmMethod reader) {
        Value[] subscripts = new Value[array.rank()];
        for (int axis = 0; axis < array.rank(); axis++) {
            Edge edge = array.edges().get(axis).lower();
            if (array.edges().get(axis).arePlain()) {
                subscripts[axis] =
                        edge == Edge.THROW || edge == Edge.CONSTANT ? subscript(axis) : rule(edge, axis, extent(axis));
            } else {
                subscripts[axis] = underSides("locate", axis);
            }
        }
        Value cell = reader.declare("cell", GRID.call("cell", subscripts));
        Value value = reader.declare(
                "value", GRID.call("chunk", cell).as(arrayOf(array.type())).at(GRID.call("position", cell)));
        for (int axis = 0; axis < array.rank(); axis++) {
            if (array.edges().get(axis).include(Edge.REFLECT_ODD)) {
                Expr half = Exprs.cast(array.type().promoted(), array.fill());
                Value twice = literal((Const) Exprs.add(half, half));
                Value flipped =
                        twice.apply(BinaryOp.SUBTRACT, value.as(twice.type())).as(value.type());
                Value count = underSides("flips", axis);
                reader.block(new Label("flips"), () -> {
                    Local flips = reader.declare("flips", count);
                    reader.count(
                            flips, flips.apply(BinaryOp.GREATER, number(0)), -1, () -> reader.assign(value, flipped));
                });
            }
        }
        reader.give(value);
    }

    /** A constant edge comes first, since it wins at a corner. */
    private void guard(JvmMethod accessor, Runnable beyondConstant, boolean checked) {
        for (int axis = 0; axis < array.rank(); axis++) {
            if (array.edges().get(axis).areBoth(Edge.CONSTANT)) {
                accessor.when(isInside(axis).not(), beyondConstant);
            } else if (array.edges().get(axis).include(Edge.CONSTANT)) {
                accessor.when(underSides("locate", axis).isEqual(number(Edges.FILLED)), beyondConstant);
            }
        }
        for (int axis = 0; checked && axis < array.rank(); axis++) {
            Sides sides = array.edges().get(axis);
            if (!sides.areBoth(Edge.CONSTANT)) {
                Value exists = sides.areBoth(Edge.THROW)
                        ? isInside(axis)
                        : sides.include(Edge.THROW)
                                ? underSides("locate", axis).isAtLeast(number(0))
                                : extent(axis).apply(BinaryOp.GREATER, number(0));
                Value fault = outOfBounds(axis, extent(axis));
                accessor.when(exists.not(), () -> accessor.raise(fault));
            }
        }
    }

    private Value outOfBounds(int axis, Value length) {
        return callStatic(
                KernelFault.class,
                "outOfBounds",
                SITE,
                number(axisCode(array.position(), axis)),
                subscript(axis),
                length);
    }

    /** A call of one of the methods of {@link Edges} that take both rules of an axis. */
    private Value underSides(String function, int axis) {
        Value text = new Value.Strings(List.of(array.edges().get(axis).toString()), false);
        Value sides =
                type.constant("sides" + array.position() + "x" + axis, () -> callStatic(Sides.class, "parse", text));
        return callStatic(Edges.class, function, sides, subscript(axis), extent(axis));
    }

    private String readerName(boolean checked) {
        return (checked ? "read" : "fetch") + array.position();
    }

    private List<Local> subscripts() {
        List<Local> subscripts = new ArrayList<>();
        for (int axis = 0; axis < array.rank(); axis++) {
            subscripts.add(subscript(axis));
        }
        return subscripts;
    }

    private Local cells() {
        return new Local("cells", arrayOf(array.type()));
    }

    private static List<Local> parameters(List<Local> place) {
        List<Local> parameters = new ArrayList<>(List.of(GRID));
        parameters.addAll(place);
        parameters.add(SITE);
        return parameters;
    }

    private static Value rule(Edge edge, int axis, Value length) {
        return callStatic(Edges.class, edge.name().toLowerCase(Locale.ROOT), subscript(axis), length);
    }

    private static Value isInside(int axis) {
        return callStatic(Edges.class, "inside", subscript(axis), extent(axis));
    }

    private static Value isOutside(int axis) {
        return either(subscript(axis).isLess(number(0)), subscript(axis).isAtLeast(length(axis)));
    }

    private static Value extent(int axis) {
        return GRID.call("length", number(axis));
    }

    private static Local subscript(int axis) {
        return new Local("i" + axis, int.class);
    }

    private static Local length(int axis) {
        return new Local("length" + axis, int.class);
    }

    private static Local stride(int axis) {
        return new Local("stride" + axis, int.class);
    }
}
