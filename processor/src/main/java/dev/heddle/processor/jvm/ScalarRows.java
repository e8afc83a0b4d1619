package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.I;
import static dev.heddle.processor.jvm.Rows.ROW;
import static dev.heddle.processor.jvm.bytecode.Values.number;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.processor.jvm.bytecode.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row kernel that takes one element at a time through a body of any form. */
final class ScalarRows implements ScalarWriter.Context {
    private static final Value LINES = ROW.field("lines");
    private static final Value RESULTS = ROW.field("results");
    private static final Value CARRIES = ROW.field("carries");
    private static final Local PLACE = new Local("place", int.class);

    private final JvmMethod method;
    private final ScalarWriter writer;
    private final boolean optimised;
    private final TapLines lines;
    private final List<Var> indices;
    private final List<Var> carried;

    /** Whether it is a sweep whose line is the row, which then has one carry for all its elements. */
    private final boolean sweepsRow;

    private ScalarRows(Form form, JvmMethod method, boolean optimised) {
        KernelForms forms = form.kernel();
        this.method = method;
        lines = new TapLines(forms);
        indices = forms.general().indices();
        carried = forms.general().gathering().carried();
        sweepsRow = forms.general().gathering() instanceof Gathering.Sweep sweep && sweep.along() == indices.size() - 1;
        writer = new ScalarWriter(form, method, this);
        this.optimised = optimised;
    }

    /** Fills and adds a method whose one parameter is {@link Rows#ROW}. */
    static void write(Form form, JvmMethod method, Body body, boolean optimised) {
        ScalarRows rows = new ScalarRows(form, method, optimised);
        Gathering gathering =
                (optimised ? form.kernel().general() : form.kernel().written()).gathering();
        Runnable element = () -> Rows.atPosition(method, I, body.statements(), () -> rows.element(body, gathering));
        if (rows.sweepsRow && gathering instanceof Gathering.Sweep sweep && sweep.reverse()) {
            method.declare(I, ROW.field("count").apply(BinaryOp.SUBTRACT, number(1)));
            method.count(I, I.isAtLeast(number(0)), -1, element);
        } else {
            method.declare(I, number(0));
            method.count(I, I.isLess(method.declare("count", ROW.field("count"))), 1, element);
        }
        form.type().add(method);
    }

    @Override
    public @Nullable Value leaf(JvmMethod user, Expr leaf) {
        int last = indices.size() - 1;
        if (leaf instanceof Tap tap) {
            return Rows.cell(user, LINES, lines.line(tap), tap.type(), I, number(TapLines.offset(tap)));
        } else if (leaf instanceof Var variable && carried.contains(variable)) {
            return carry(user, carried.indexOf(variable));
        }
        return indices.get(last).equals(leaf)
                ? user.fetch("first", ROW.field("index").at(number(last))).plus(I)
                : null;
    }

    @Override
    public List<Local> locals() {
        return List.of(ROW, I);
    }

    private void element(Body body, Gathering gathering) {
        write(body);
        List<Expr> results = body.results();
        if (gathering instanceof Gathering.Histogram histogram) {
            // The array's own length, so that the JIT compiler needs no second check.
            Value length = new Value.Length(
                    Rows.array(method, RESULTS, 0, results.get(1).type()));
            place(results.get(0), length, () -> merge(histogram.operator(), results.subList(1, results.size())));
        } else if (gathering instanceof Gathering.Scatter) {
            place(
                    results.get(0),
                    method.fetch("length", ROW.field("length")),
                    () -> scatter(results.subList(1, results.size())));
        } else {
            for (int i = 0; i < results.size(); i++) {
                method.assign(result(i, results.get(i).type(), I), writer.value(results.get(i)));
            }
            for (int i = 0; i < carried.size(); i++) {
                method.assign(carry(method, i), result(i, results.get(i).type(), I));
            }
        }
    }

    /** The reference device checks the other forms, so it shares as little with them as it can. */
    private void write(Body body) {
        if (optimised) {
            writer.writeOutlined(body);
        } else {
            writer.write(body.statements());
        }
    }

    private void place(Expr position, Value length, Runnable store) {
        method.declare(PLACE, writer.value(position));
        method.when(Values.both(PLACE.isAtLeast(number(0)), PLACE.isLess(length)), store);
    }

    private void merge(Operator operator, List<Expr> values) {
        List<Expr> operands = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Var bin = Var.value("bin", values.get(i).type());
            writer.declare(bin, bin(i, bin.type()));
            operands.add(bin);
        }
        Builder code = new Builder();
        List<Expr> merged = Combiner.apply(code, operator, operands, values);
        write(new Body(code.statements(), merged));
        for (int i = 0; i < merged.size(); i++) {
            method.assign(bin(i, merged.get(i).type()), writer.value(merged.get(i)));
        }
    }

    private void scatter(List<Expr> values) {
        for (int i = 0; i < values.size(); i++) {
            Expr value = values.get(i);
            Value cell = result(i, value.type(), PLACE);
            method.when(
                    new Value.IsPresent(Rows.array(method, RESULTS, i, value.type())),
                    () -> method.assign(cell, writer.value(value)));
        }
    }

    private Value carry(JvmMethod user, int component) {
        return Rows.cell(user, CARRIES, component, carried.get(component).type(), sweepsRow ? number(0) : I);
    }

    private Value bin(int component, Type type) {
        return Rows.array(method, RESULTS, component, type).at(PLACE);
    }

    private Value result(int component, Type type, Value position) {
        return Rows.cell(method, RESULTS, component, type, position);
    }
}
