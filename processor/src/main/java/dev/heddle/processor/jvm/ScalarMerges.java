package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The loop that merges a run of a scatter's elements into its outputs. */
final class ScalarMerges {
    private static final String PARAMETERS = "(Strip elements, int count, Gather[] outputs, int firstRow)";

    /** How an output's cells are found. */
    private enum Layout {
        /** Side by side along one axis, in one array. */
        DENSE,
        /** In one array. */
        NEAR,
        CHUNKED
    }

    private final JavaMethod method;
    private final ScalarPrinter printer;
    private final Gathering.Merge merge;
    private final Layout layout;

    private ScalarMerges(JavaClass type, KernelForms forms, Gathering.Merge merge, Layout layout) {
        this.merge = merge;
        this.layout = layout;
        method = new JavaMethod("private void merge" + layout + PARAMETERS);
        printer = new ScalarPrinter(type, method, forms, (user, leaf) -> null);
    }

    static void write(JavaClass type, KernelForms forms, Gathering.Merge merge) {
        JavaMethod choice = new JavaMethod("public void merge" + PARAMETERS);
        choice.line("boolean near = true, dense = true;");
        choice.line("for (Gather output : outputs) { near &= output.isNear(); dense &= output.nearStride(0) == 1; }");
        for (Layout layout : Layout.values()) {
            if (layout == Layout.DENSE && merge.coordinates() > 1) {
                continue;
            }
            ScalarMerges loop = new ScalarMerges(type, forms, merge, layout);
            loop.method.block("for (int i = 0; i < count; i++)", loop::element);
            type.add(loop.method);
            String test =
                    switch (layout) {
                        case DENSE -> "if (near && dense) ";
                        case NEAR -> "if (near) ";
                        case CHUNKED -> "";
                    };
            choice.line(test + "{ merge" + layout + "(elements, count, outputs, firstRow); return; }");
        }
        type.add(choice);
    }

    private void element() {
        for (int axis = 0; axis < merge.coordinates(); axis++) {
            String at = "at" + axis;
            method.line("int " + at + " = " + method.cell("elements", axis, Type.INT, "i")
                    + (axis == 0 ? " - firstRow;" : ";"));
            String length = method.fetch("int", "length" + axis, "outputs[0].length(" + axis + ")");
            method.line("if (" + at + " < 0 || " + at + " >= " + length + ") continue;");
        }
        List<String> cells = new ArrayList<>();
        List<Expr> left = new ArrayList<>();
        List<Expr> right = new ArrayList<>();
        for (Var component : merge.operator().left()) {
            String cell = cell(cells.size(), component.type());
            left.add(loaded(component, cell));
            right.add(loaded(
                    component, method.cell("elements", merge.coordinates() + cells.size(), component.type(), "i")));
            cells.add(cell);
        }
        Builder code = new Builder();
        List<Expr> merged = Combiner.apply(code, merge.operator(), left, right);
        printer.printOutlined(new Body(code.statements(), merged));
        for (int i = 0; i < cells.size(); i++) {
            method.line(cells.get(i) + " = " + printer.text(merged.get(i)) + ";");
        }
    }

    private Var loaded(Var component, String cell) {
        Var loaded = component.twin();
        printer.declare(loaded, cell);
        return loaded;
    }

    private String cell(int component, Type type) {
        String output = method.fetch("Gather", "output" + component, "outputs[" + component + "]");
        String arrayType = type.javaName() + "[]";
        String place = "place" + component;
        if (layout == Layout.CHUNKED) {
            StringJoiner position = new StringJoiner(", ");
            for (int axis = 0; axis < merge.coordinates(); axis++) {
                position.add("at" + axis);
            }
            method.line("long " + place + " = " + output + ".cell(" + position + ");");
            return "((" + arrayType + ") " + output + ".chunk(" + place + "))[" + output + ".position(" + place + ")]";
        }
        StringJoiner sum =
                new StringJoiner(" + ").add(method.fetch("int", output + "Origin", output + ".nearOrigin()"));
        for (int axis = 0; axis < merge.coordinates(); axis++) {
            sum.add(
                    layout == Layout.DENSE
                            ? "at0"
                            : "at" + axis + " * "
                                    + method.fetch(
                                            "int", output + "Stride" + axis, output + ".nearStride(" + axis + ")"));
        }
        method.line("int " + place + " = " + sum + ";");
        return method.fetch(arrayType, output + "Cells", "(" + arrayType + ") " + output + ".nearChunk()") + "[" + place
                + "]";
    }
}
