package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.I;
import static dev.heddle.processor.jvm.Rows.ROW;
import static dev.heddle.processor.jvm.bytecode.Values.arrayOf;
import static dev.heddle.processor.jvm.bytecode.Values.number;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.processor.lowering.StraightLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A row kernel that the JIT compiler vectorises by itself. It does that only for short loops of simple
 * arithmetic whose arrays all take the same subscript. So shifted taps are first copied into line, and a long
 * expression is split into {@link Stage}s. An interleaved row needs no copies, since offsets of whole vectors are allowed.
 */
final class AlignedRows {
    private static final int STAGE_BUDGET = 19;

    /** For fewer elements the copies cost more than they save. */
    private static final int MIN_COUNT = 48;

    private static final int WIDEST_VECTOR_BYTES = 64;

    private static final Local START = new Local("start", int.class);

    private final Form form;
    private final StraightLine line;
    private final TapLines lines;

    /** The distance between neighbours in an interleaved row, or 0 for a plain row. */
    private final int spacing;

    private AlignedRows(Form form, StraightLine line, int spacing) {
        this.spacing = spacing;
        this.form = form;
        this.line = line;
        this.lines = new TapLines(form.kernel());
    }

    static boolean suits(KernelForms forms, StraightLine line) {
        List<Var> indices = forms.general().indices();
        Var lastIndex = indices.get(indices.size() - 1);
        return line.passesTapsOnly()
                || (!line.results().contains(lastIndex)
                        && line.operations().stream()
                                .map(Stmt.Let::value)
                                .allMatch(value ->
                                        isSimple(value) && !value.operands().contains(lastIndex))
                        && line.operations().stream()
                                        .map(let -> let.target().type())
                                        .distinct()
                                        .count()
                                == 1);
    }

    static void write(Form form, StraightLine line) {
        JvmMethod oneByOne = JvmMethod.helper(void.class, "oneByOne", List.of(ROW));
        ScalarRows.write(form, oneByOne, form.kernel().interior(), true);
        JvmMethod run = JvmMethod.overriding(void.class, "run", ROW);
        run.when(ROW.field("count").isLess(number(MIN_COUNT)), () -> {
            run.run(oneByOne.call(List.of(ROW)));
            run.finish();
        });
        new AlignedRows(form, line, 0).stages(run);
    }

    /** All lines and results of its rows must start at the same position of their arrays. */
    static void writeInterleaved(Form form, StraightLine line) {
        int lanes =
                WIDEST_VECTOR_BYTES / line.operations().get(0).target().type().bytes();
        form.answer("lanes", number(lanes));
        new AlignedRows(form, line, lanes).stages(JvmMethod.overriding(void.class, "run", ROW));
    }

    private void stages(JvmMethod run) {
        run.declare(START, ROW.call("commonStart"));
        List<Stage> stages = Stage.split(line, STAGE_BUDGET);
        int firstFreeSlot = Stage.firstFreeSlot(stages);
        for (int i = 0; i < stages.size(); i++) {
            Value call = stage("stage" + i, stages.get(i), firstFreeSlot).call(List.of(ROW, START));
            // What fails here is the same for the whole row.
            Rows.atPosition(run, number(0), line.invariant(), () -> run.run(call));
        }
        lines.pass(run, line.results(), Math.max(1, spacing));
        form.type().add(run);
    }

    private static boolean isSimple(Expr operation) {
        if (operation instanceof Expr.Binary binary) {
            return switch (binary.op()) {
                case ADD, SUBTRACT, MULTIPLY, AND, OR, XOR -> binary.type() != Type.BOOLEAN;
                case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> binary.right() instanceof Const;
                case DIVIDE -> binary.type().isFloating();
                default -> false;
            };
        }
        if (operation instanceof Expr.Call call) {
            return switch (call.function()) {
                case ABS, SQRT, FMA -> true;
                case MIN, MAX -> call.type().isFloating();
                default -> false;
            };
        }
        return operation instanceof Expr.Unary && operation.type() != Type.BOOLEAN;
    }

    private JvmMethod stage(String name, Stage stage, int firstFreeSlot) {
        JvmMethod method = JvmMethod.helper(void.class, name, List.of(ROW, START));
        Map<Expr, Value> cells = new HashMap<>();
        int slot = firstFreeSlot;
        for (Expr input : stage.inputs()) {
            if (input instanceof Tap tap && spacing > 0) {
                Value array = Rows.array(method, ROW.field("lines"), lines.line(tap), tap.type());
                cells.put(tap, array.at(I.plus(number(TapLines.offset(tap) * spacing))));
            } else if (input instanceof Tap tap) {
                Value array = ROW.call(
                        "tapAt",
                        START,
                        number(lines.line(tap)),
                        number(TapLines.offset(tap)),
                        Rows.elementType(tap.type()),
                        number(slot));
                cells.put(tap, aligned(method, array, tap.type(), slot++).at(I));
            }
        }
        stage.loads()
                .forEach((value, from) -> cells.put(
                        value, Stage.scratch(method, value.type(), from).at(I)));
        List<Map.Entry<Value, Expr>> stores = new ArrayList<>();
        stage.spills().forEach((value, to) -> stores.add(Map.entry(Stage.scratch(method, value.type(), to), value)));
        List<Value> deliveries = new ArrayList<>();
        for (Map.Entry<Integer, Expr> result : stage.results().entrySet()) {
            Type type = result.getValue().type();
            Value place = ROW.call("resultAt", START, number(result.getKey()), Rows.elementType(type), number(slot));
            Value array = aligned(method, place, type, slot++);
            stores.add(Map.entry(array, result.getValue()));
            deliveries.add(ROW.call("deliver", START, number(result.getKey()), array));
        }
        ScalarWriter writer = new ScalarWriter(form, method, (user, leaf) -> cells.get(leaf));
        writer.write(line.invariantFor(stage.inputs()));
        method.declare(I, START);
        method.count(I, I.isLess(method.declare("end", START.plus(ROW.field("count")))), 1, () -> {
            writer.write(stage.operations());
            stores.forEach(store -> method.assign(store.getKey().at(I), writer.value(store.getValue())));
        });
        deliveries.forEach(method::run);
        form.type().add(method);
        return method;
    }

    private static Value aligned(JvmMethod method, Value array, Type type, int slot) {
        return method.fetch("aligned" + slot, array.as(arrayOf(type)));
    }
}
