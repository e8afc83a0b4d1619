package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.I;
import static dev.heddle.processor.jvm.bytecode.Values.arrayOf;
import static dev.heddle.processor.jvm.bytecode.Values.either;
import static dev.heddle.processor.jvm.bytecode.Values.literal;
import static dev.heddle.processor.jvm.bytecode.Values.number;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.processor.jvm.bytecode.Values;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.List;

/** The loop that merges a run of a scatter's elements into its outputs. */
final class ScalarMerges {
    private static final Local ELEMENTS = new Local("elements", Strip.class);
    private static final Local COUNT = new Local("count", int.class);
    private static final Local OUTPUTS = new Local("outputs", Gather[].class);
    private static final Local FIRST_ROW = new Local("firstRow", int.class);
    private static final List<Local> PARAMETERS = List.of(ELEMENTS, COUNT, OUTPUTS, FIRST_ROW);

    /** How an output's cells are found. */
    private enum Layout {
        /** Side by side along one axis, in one array. */
        DENSE,
        /** In one array. */
        NEAR,
        CHUNKED
    }

    private final JvmMethod method;
    private final ScalarWriter writer;
    private final Gathering.Merge merge;
    private final Layout layout;

    private ScalarMerges(Form form, Gathering.Merge merge, Layout layout) {
        this.merge = merge;
        this.layout = layout;
        method = JvmMethod.helper(void.class, "merge" + layout, PARAMETERS);
        writer = new ScalarWriter(form, method, (user, leaf) -> null);
    }

    static void write(Form form, Gathering.Merge merge) {
        JvmMethod choice = JvmMethod.overriding(void.class, "merge", ELEMENTS, COUNT, OUTPUTS, FIRST_ROW);
        Value always = literal(Const.TRUE);
        Value near = choice.declare("near", always);
        Value dense = choice.declare("dense", always);
        Rows.upTo(choice, new Value.Length(OUTPUTS), () -> {
            Value output = OUTPUTS.at(I);
            choice.assign(near, near.apply(BinaryOp.AND, output.call("isNear")));
            choice.assign(
                    dense,
                    dense.apply(
                            BinaryOp.AND, output.call("nearStride", number(0)).isEqual(number(1))));
        });
        for (Layout layout : Layout.values()) {
            if (layout == Layout.DENSE && merge.coordinates() > 1) {
                continue;
            }
            ScalarMerges loop = new ScalarMerges(form, merge, layout);
            Label element = new Label("element");
            Rows.upTo(loop.method, COUNT, () -> loop.method.block(element, () -> loop.element(element)));
            form.type().add(loop.method);
            Value suits =
                    switch (layout) {
                        case DENSE -> Values.both(near, dense);
                        case NEAR -> near;
                        case CHUNKED -> always;
                    };
            choice.when(suits, () -> {
                choice.run(loop.method.call(PARAMETERS));
                choice.finish();
            });
        }
        form.type().add(choice);
    }

    private void element(Label element) {
        Value[] position = new Value[merge.coordinates()];
        for (int axis = 0; axis < position.length; axis++) {
            Value given = Rows.cell(method, ELEMENTS, axis, Type.INT, I);
            Value at = method.declare("at" + axis, axis == 0 ? given.apply(BinaryOp.SUBTRACT, FIRST_ROW) : given);
            Value length = method.fetch("length" + axis, OUTPUTS.at(number(0)).call("length", number(axis)));
            method.when(either(at.isLess(number(0)), at.isAtLeast(length)), () -> method.leave(element));
            position[axis] = at;
        }
        List<Value> cells = new ArrayList<>();
        List<Expr> left = new ArrayList<>();
        List<Expr> right = new ArrayList<>();
        for (Var component : merge.operator().left()) {
            Value cell = cell(cells.size(), component.type(), position);
            left.add(loaded(component, cell));
            right.add(loaded(
                    component, Rows.cell(method, ELEMENTS, position.length + cells.size(), component.type(), I)));
            cells.add(cell);
        }
        Builder code = new Builder();
        List<Expr> merged = Combiner.apply(code, merge.operator(), left, right);
        writer.writeOutlined(new Body(code.statements(), merged));
        for (int i = 0; i < cells.size(); i++) {
            method.assign(cells.get(i), writer.value(merged.get(i)));
        }
    }

    private Var loaded(Var component, Value cell) {
        Var loaded = component.twin();
        writer.declare(loaded, cell);
        return loaded;
    }

    private Value cell(int component, Type type, Value[] position) {
        Local output = method.fetch("output" + component, OUTPUTS.at(number(component)));
        if (layout == Layout.CHUNKED) {
            Value place = method.declare("place" + component, output.call("cell", position));
            return output.call("chunk", place).as(arrayOf(type)).at(output.call("position", place));
        }
        Value sum = method.fetch(output.name() + "Origin", output.call("nearOrigin"));
        for (int axis = 0; axis < position.length; axis++) {
            sum = sum.plus(
                    layout == Layout.DENSE
                            ? position[0]
                            : position[axis].times(method.fetch(
                                    output.name() + "Stride" + axis, output.call("nearStride", number(axis)))));
        }
        Value place = method.declare("place" + component, sum);
        return method.fetch(output.name() + "Cells", output.call("nearChunk").as(arrayOf(type)))
                .at(place);
    }
}
