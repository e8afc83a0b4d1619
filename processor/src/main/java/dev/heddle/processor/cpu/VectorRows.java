package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A row kernel for the Vector API. A row that does not end on a vector gets one more, which overlaps the last. */
final class VectorRows {
    /** A larger method outgrows the JIT compiler's inlining, and its vectors become objects. */
    private static final int STAGE_BUDGET = 64;

    private final JavaClass type;
    private final KernelForms forms;
    private final StraightLine line;
    private final TapLines lines;
    private final VectorSpecies species;

    private VectorRows(JavaClass type, KernelForms forms, StraightLine line) {
        this.type = type;
        this.forms = forms;
        this.line = line;
        this.lines = new TapLines(forms);
        this.species = new VectorSpecies(type);
    }

    static void write(JavaClass type, KernelForms forms, StraightLine line) {
        VectorRows rows = new VectorRows(type, forms, line);
        JavaMethod run = new JavaMethod("public void run(Row row)");
        List<Stage> stages = Stage.split(line, STAGE_BUDGET);
        for (int number = 0; number < stages.size(); number++) {
            rows.stage("stage" + number, stages.get(number));
            run.line("stage" + number + "(row);");
        }
        type.add(run);
        rows.species.declare();
    }

    private void stage(String name, Stage stage) {
        JavaMethod method = new JavaMethod("private static void " + name + "(Row row)");
        ScalarPrinter scalars = new ScalarPrinter(type, method, forms, leaf -> null);
        VectorPrinter vectors = new VectorPrinter(method, species, scalars);
        scalars.print(line.invariantFor(stage.inputs()));
        method.line("int last = row.count - LANES;");
        method.block("for (int i = 0; ; i = last)", () -> {
            body(stage, method, vectors, "i");
            method.line("if (i == last) break;");
        });
        String aligned = "CacheLines.toNextVector(" + method.start("row.results", 0) + ", "
                + line.results().get(0).type().bytes() + ", LANES)";
        method.block("for (int i = " + aligned + "; i < last; i += LANES)", () -> body(stage, method, vectors, "i"));
        type.add(method);
    }

    private void body(Stage stage, JavaMethod method, VectorPrinter vectors, String position) {
        vectors.forget();
        Set<Expr> pending = stage.inputs();
        Consumer<Expr> need = atom -> {
            if (pending.remove(atom) && line.varies(atom)) {
                load(stage, method, vectors, atom, position);
            }
        };
        for (Stmt.Let let : stage.operations()) {
            let.value().operands().forEach(need);
            vectors.print(let);
        }
        stage.results().values().forEach(need);
        stage.spills()
                .forEach((value, slot) -> vectors.store(value, Stage.scratch(method, value.type(), slot), position));
        stage.results()
                .forEach((result, value) -> vectors.store(
                        value,
                        method.array("row.results", result, value.type()),
                        method.start("row.results", result) + " + " + position));
    }

    private void load(Stage stage, JavaMethod method, VectorPrinter vectors, Expr atom, String position) {
        Integer slot = stage.loads().get(atom);
        if (slot != null) {
            vectors.load(atom, Stage.scratch(method, atom.type(), slot), position);
        } else if (atom instanceof Tap tap) {
            int number = lines.line(tap);
            vectors.load(
                    tap,
                    method.array("row.lines", number, tap.type()),
                    method.start("row.lines", number) + " + " + position + " + " + TapLines.offset(tap));
        } else {
            int last = forms.general().indices().size() - 1;
            vectors.count(atom, method.fetch("int", "first", "row.index[" + last + "]") + " + " + position);
        }
    }
}
