package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.StraightLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A row kernel in plain Java that the JIT compiler vectorises by itself. It does that only for short loops of simple
 * arithmetic whose arrays all take the same subscript. So shifted taps are first copied into line, and a long
 * expression is split into {@link Stage}s. An interleaved row needs no copies, since offsets of whole vectors are allowed.
 */
final class AlignedRows {
    private static final int STAGE_BUDGET = 19;

    /** For fewer elements the copies cost more than they save. */
    private static final int MIN_COUNT = 48;

    private static final int WIDEST_VECTOR_BYTES = 64;

    private final JavaClass type;
    private final KernelForms forms;
    private final StraightLine line;
    private final TapLines lines;

    /** The distance between neighbours in an interleaved row, or 0 for a plain row. */
    private final int spacing;

    private AlignedRows(JavaClass type, KernelForms forms, StraightLine line, int spacing) {
        this.spacing = spacing;
        this.type = type;
        this.forms = forms;
        this.line = line;
        this.lines = new TapLines(forms);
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

    static void write(JavaClass type, KernelForms forms, StraightLine line) {
        ScalarRows.write(type, "private static void oneByOne(Row row)", forms, forms.interior(), true);
        JavaMethod run = new JavaMethod("public void run(Row row)");
        run.block("if (row.count < " + MIN_COUNT + ")", () -> run.line("oneByOne(row); return;"));
        new AlignedRows(type, forms, line, 0).stages(run);
    }

    /** All lines and results of its rows must start at the same position of their arrays. */
    static void writeInterleaved(JavaClass type, KernelForms forms, StraightLine line) {
        int lanes =
                WIDEST_VECTOR_BYTES / line.operations().get(0).target().type().bytes();
        type.member("lanes", () -> "public int lanes() { return " + lanes + "; }");
        new AlignedRows(type, forms, line, lanes).stages(new JavaMethod("public void run(Row row)"));
    }

    private void stages(JavaMethod run) {
        run.line("int start = row.commonStart();");
        List<Stage> stages = Stage.split(line, STAGE_BUDGET);
        int firstFreeSlot = Stage.firstFreeSlot(stages);
        for (int number = 0; number < stages.size(); number++) {
            stage("stage" + number, stages.get(number), firstFreeSlot);
            String call = "stage" + number + "(row, start);";
            // What fails here is the same for the whole row.
            run.atPosition("0", line.invariant(), () -> run.line(call));
        }
        lines.pass(run, line.results(), Integer.toString(Math.max(1, spacing)));
        type.add(run);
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

    private void stage(String name, Stage stage, int firstFreeSlot) {
        JavaMethod method = new JavaMethod("private static void " + name + "(Row row, int start)");
        Map<Expr, String> cells = new HashMap<>();
        int slot = firstFreeSlot;
        for (Expr input : stage.inputs()) {
            if (input instanceof Tap tap && spacing > 0) {
                cells.put(
                        tap,
                        method.array("row.lines", lines.line(tap), tap.type()) + "[i + "
                                + TapLines.offset(tap) * spacing + "]");
            } else if (input instanceof Tap tap) {
                cells.put(
                        tap,
                        aligned(method, "tapAt", lines.line(tap) + ", " + TapLines.offset(tap), tap.type(), slot++)
                                + "[i]");
            }
        }
        stage.loads().forEach((value, from) -> cells.put(value, Stage.scratch(method, value.type(), from) + "[i]"));
        Map<String, Expr> stores = new LinkedHashMap<>();
        stage.spills().forEach((value, to) -> stores.put(Stage.scratch(method, value.type(), to), value));
        List<String> deliveries = new ArrayList<>();
        for (Map.Entry<Integer, Expr> result : stage.results().entrySet()) {
            String array = aligned(
                    method,
                    "resultAt",
                    result.getKey().toString(),
                    result.getValue().type(),
                    slot++);
            stores.put(array, result.getValue());
            deliveries.add("row.deliver(start, " + result.getKey() + ", " + array + ");");
        }
        ScalarPrinter printer = new ScalarPrinter(type, method, forms, (user, leaf) -> cells.get(leaf));
        printer.print(line.invariantFor(stage.inputs()));
        method.block("for (int i = start, end = start + row.count; i < end; i++)", () -> {
            printer.print(List.copyOf(stage.operations()));
            stores.forEach((array, value) -> method.line(array + "[i] = " + printer.text(value) + ";"));
        });
        deliveries.forEach(method::line);
        type.add(method);
    }

    private static String aligned(JavaMethod method, String getter, String what, Type type, int slot) {
        String arrayType = type.javaName() + "[]";
        return method.fetch(
                arrayType,
                "aligned" + slot,
                "(" + arrayType + ") row." + getter + "(start, " + what + ", ElementType." + type.name() + ", " + slot
                        + ")");
    }
}
