package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row kernel that takes one element at a time through a body of any form. */
final class ScalarRows implements ScalarPrinter.Context {
    private final JavaMethod method;
    private final ScalarPrinter printer;
    private final boolean optimised;
    private final TapLines lines;
    private final List<Var> indices;
    private final List<Var> carried;

    /** Whether it is a sweep whose line is the row, which then has one carry for all its elements. */
    private final boolean sweepsRow;

    private ScalarRows(JavaClass type, JavaMethod method, KernelForms forms, boolean optimised) {
        this.method = method;
        lines = new TapLines(forms);
        indices = forms.general().indices();
        carried = forms.general().gathering().carried();
        sweepsRow = forms.general().gathering() instanceof Gathering.Sweep sweep && sweep.along() == indices.size() - 1;
        printer = new ScalarPrinter(type, method, forms, this);
        this.optimised = optimised;
    }

    /** Adds a method with this header, whose one parameter is {@code Row row}. */
    static void write(JavaClass type, String header, KernelForms forms, Body body, boolean optimised) {
        JavaMethod method = new JavaMethod(header);
        ScalarRows rows = new ScalarRows(type, method, forms, optimised);
        Gathering gathering = (optimised ? forms.general() : forms.written()).gathering();
        boolean backwards = rows.sweepsRow && gathering instanceof Gathering.Sweep sweep && sweep.reverse();
        method.block(
                backwards
                        ? "for (int i = row.count - 1; i >= 0; i--)"
                        : "for (int i = 0, count = row.count; i < count; i++)",
                () -> method.atPosition("i", body.statements(), () -> rows.element(body, gathering)));
        type.add(method);
    }

    @Override
    public @Nullable String leaf(JavaMethod user, Expr leaf) {
        if (leaf instanceof Tap tap) {
            return user.cell("row.lines", lines.line(tap), tap.type(), "i + " + TapLines.offset(tap));
        } else if (leaf instanceof Var variable && carried.contains(variable)) {
            return carry(user, carried.indexOf(variable));
        }
        return leaf.equals(indices.get(indices.size() - 1))
                ? "(" + user.fetch("int", "first", "row.index[" + (indices.size() - 1) + "]") + " + i)"
                : null;
    }

    @Override
    public List<String> locals() {
        return List.of("Row row", "int i");
    }

    private void element(Body body, Gathering gathering) {
        print(body);
        List<Expr> results = body.results();
        if (gathering instanceof Gathering.Histogram histogram) {
            // The array's own length, so that the JIT compiler needs no second check.
            String length = method.array("row.results", 0, results.get(1).type()) + ".length";
            place(results.get(0), length, () -> merge(histogram.operator(), results.subList(1, results.size())));
        } else if (gathering instanceof Gathering.Scatter) {
            place(
                    results.get(0),
                    method.fetch("int", "length", "row.length"),
                    () -> scatter(results.subList(1, results.size())));
        } else {
            for (int i = 0; i < results.size(); i++) {
                method.line(result(i, results.get(i).type(), "i") + " = " + printer.text(results.get(i)) + ";");
            }
            for (int i = 0; i < carried.size(); i++) {
                method.line(carry(method, i) + " = " + result(i, results.get(i).type(), "i") + ";");
            }
        }
    }

    /** The reference device checks the other forms, so it shares as little with them as it can. */
    private void print(Body body) {
        if (optimised) {
            printer.printOutlined(body);
        } else {
            printer.print(body.statements());
        }
    }

    private void place(Expr position, String length, Runnable store) {
        method.line("int place = " + printer.text(position) + ";");
        method.block("if (place >= 0 && place < " + length + ")", store);
    }

    private void merge(Operator operator, List<Expr> values) {
        List<Expr> operands = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Var bin = Var.value("bin", values.get(i).type());
            printer.declare(bin, bin(i, bin.type()));
            operands.add(bin);
        }
        Builder code = new Builder();
        List<Expr> merged = Combiner.apply(code, operator, operands, values);
        print(new Body(code.statements(), merged));
        for (int i = 0; i < merged.size(); i++) {
            method.line(bin(i, merged.get(i).type()) + " = " + printer.text(merged.get(i)) + ";");
        }
    }

    private void scatter(List<Expr> values) {
        for (int i = 0; i < values.size(); i++) {
            Type type = values.get(i).type();
            method.line("if (" + method.array("row.results", i, type) + " != null) " + result(i, type, "place") + " = "
                    + printer.text(values.get(i)) + ";");
        }
    }

    private String carry(JavaMethod user, int component) {
        return user.cell("row.carries", component, carried.get(component).type(), sweepsRow ? "0" : "i");
    }

    private String bin(int component, Type type) {
        return method.array("row.results", component, type) + "[place]";
    }

    private String result(int component, Type type, String position) {
        return method.cell("row.results", component, type, position);
    }
}
