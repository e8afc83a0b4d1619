package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.ROW;
import static dev.heddle.processor.jvm.bytecode.Values.arrayOf;
import static dev.heddle.processor.jvm.bytecode.Values.callStatic;
import static dev.heddle.processor.jvm.bytecode.Values.literal;
import static dev.heddle.processor.jvm.bytecode.Values.number;
import static dev.heddle.runtime.format.FailureReport.NO_PARAMETER;
import static dev.heddle.runtime.format.FailureReport.axisCode;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.runtime.spi.cpu.KernelFault;
import dev.heddle.runtime.spi.cpu.Primitives;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/** Writes the accesses of one method to parameters, tables and local arrays. */
final class ArrayWriter {
    /** Under the limit of a string constant. */
    private static final int PIECE = 60_000;

    /** A near read takes twice the bytecode, so only a method's first ones are. */
    private static final int MAX_NEAR_READS = 64;

    private final Form form;
    private final JvmMethod method;
    private final Frame frame;
    private int nearReads;

    ArrayWriter(Form form, JvmMethod method, Frame frame) {
        this.form = form;
        this.method = method;
        this.frame = frame;
    }

    Value length(Array.Parameter array, int axis) {
        return method.fetch(
                "length" + array.position() + "x" + axis, gather(array).call("length", number(axis)));
    }

    void clear(Array.Local array) {
        method.run(callStatic(Arrays.class, "fill", storage(array), literal(Const.zero(array.type()))));
    }

    /**
     * One cell, which for a local array can be assigned to.
     *
     * @param site the failure of a subscript that is out of range, if one can be
     */
    Value cell(Array array, List<Value> subscripts, OptionalInt site) {
        if (array instanceof Array.Parameter parameter) {
            Accessors accessors = new Accessors(form.type(), parameter);
            return nearReads++ < MAX_NEAR_READS
                    ? call(
                            accessors.nearReader(site.isPresent()),
                            parameter,
                            near(parameter, subscripts),
                            site.orElse(-1))
                    : call(accessors.reader(site.isPresent()), parameter, subscripts, site.orElse(-1));
        }
        Array.Fixed fixed = (Array.Fixed) array;
        Value position = number(0);
        for (int axis = 0; axis < subscripts.size(); axis++) {
            Value extent = number(fixed.shape().get(axis));
            Value subscript = site.isEmpty()
                    ? subscripts.get(axis)
                    : callStatic(
                            KernelFault.class,
                            "checked",
                            subscripts.get(axis),
                            extent,
                            number(site.getAsInt()),
                            number(axisCode(NO_PARAMETER, axis)));
            position = axis == 0 ? subscript : position.times(extent).plus(subscript);
        }
        return storage(fixed).at(position);
    }

    /** Fails where a read of this cell would. */
    void check(Array.Parameter array, List<Value> subscripts, int site) {
        method.run(call(new Accessors(form.type(), array).checker(), array, subscripts, site));
    }

    private Value call(JvmMethod accessor, Array.Parameter array, List<Value> place, int site) {
        List<Value> arguments = new ArrayList<>(List.of(gather(array)));
        arguments.addAll(place);
        arguments.add(number(site));
        return accessor.call(arguments);
    }

    /** What {@link Accessors#nearReader} takes in place of subscripts. */
    private List<Value> near(Array.Parameter array, List<Value> subscripts) {
        Local grid = gather(array);
        List<Value> arguments = new ArrayList<>(List.of(
                method.fetch(grid.name() + "Near", grid.call("isNear")),
                method.fetch(grid.name() + "Cells", grid.call("nearChunk").as(arrayOf(array.type()))),
                method.fetch(grid.name() + "Origin", grid.call("nearOrigin"))));
        for (int axis = 0; axis < array.rank(); axis++) {
            arguments.add(length(array, axis));
            arguments.add(method.fetch(grid.name() + "Stride" + axis, grid.call("nearStride", number(axis))));
            arguments.add(subscripts.get(axis));
        }
        return arguments;
    }

    private Local gather(Array.Parameter array) {
        return method.fetch("array" + array.position(), ROW.field("arrays").at(number(array.position())));
    }

    private Value storage(Array.Fixed array) {
        String name = form.nameOf(array);
        Class<?> type = arrayOf(array.type());
        if (array instanceof Array.Table table) {
            return form.type()
                    .constant(
                            name,
                            () -> callStatic(Primitives.class, "decode", Rows.elementType(table.type()), pieces(table))
                                    .as(type));
        }
        Value created = new Value.NewArray(type, array.size());
        return frame.holds(array) ? frame.field(name, type, created) : method.fetch(name, created);
    }

    private static Value pieces(Array.Table table) {
        String text =
                Primitives.encode(table.values().stream().mapToLong(Const::bits).toArray());
        List<String> pieces = new ArrayList<>();
        for (int at = 0; at < text.length(); at += PIECE) {
            pieces.add(text.substring(at, Math.min(text.length(), at + PIECE)));
        }
        return new Value.Strings(pieces, true);
    }
}
