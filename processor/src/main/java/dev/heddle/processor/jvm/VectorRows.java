package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.processor.passes.range.IntWidth;
import dev.heddle.runtime.format.CpuForm;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A row kernel for the Vector API. A grid's row that does not end on a vector gets one more, which overlaps the last. A
 * time tile's rows are whole vectors long, and where they are interleaved {@link Carries} stay in registers from each vector to the next.
 */
final class VectorRows {
    /** A larger method outgrows the JIT compiler's inlining, and its vectors become objects. */
    private static final int STAGE_BUDGET = 64;

    private final JavaClass type;
    private final KernelForms forms;
    private final StraightLine line;
    private final TapLines lines;
    private final VectorSpecies species;
    private final CpuForm form;
    private final boolean interleaved;

    /** The values that wait for their next stage in a result's own cells, which are aligned and soon to be written anyway. */
    private final Map<Expr, Integer> running = new HashMap<>();

    private VectorRows(JavaClass type, KernelForms forms, StraightLine line, CpuForm form) {
        this.type = type;
        this.forms = forms;
        this.line = line;
        this.form = form;
        this.interleaved = form == CpuForm.VECTOR_INTERLEAVED;
        this.lines = new TapLines(forms);
        boolean storesInts = line.results().stream().anyMatch(result -> result.type() == Type.INT);
        this.species = new VectorSpecies(
                type,
                form == CpuForm.VECTOR_SMALL_BYTES
                        ? Type.BYTE
                        : storesInts ? Type.INT : IntWidth.of(line.invariant(), line.operations()));
    }

    static void write(JavaClass type, KernelForms forms, StraightLine line, CpuForm form) {
        VectorRows rows = new VectorRows(type, forms, line, form);
        JavaMethod run = new JavaMethod("public void run(Row row)");
        List<Stage> stages = Stage.split(line, STAGE_BUDGET);
        if (form != CpuForm.VECTOR_ROWS) {
            rows.running.putAll(Stage.heldInResults(stages));
        }
        for (int number = 0; number < stages.size(); number++) {
            rows.new Loop("stage" + number, stages.get(number)).write();
            run.line("stage" + number + "(row);");
        }
        rows.lines.pass(run, line.results(), rows.interleaved ? "LANES" : "1");
        type.add(run);
        rows.species.declare();
    }

    /** The method of one stage. */
    private final class Loop {
        private final Stage stage;
        private final JavaMethod method;
        private final VectorPrinter vectors;
        private final Map<Expr, Stmt.Let> definitions = new HashMap<>();
        private final Set<Expr> inHand = new HashSet<>();

        Loop(String name, Stage stage) {
            this.stage = stage;
            method = new JavaMethod("private static void " + name + "(Row row)");
            ScalarPrinter scalars = new ScalarPrinter(type, method, forms, leaf -> null);
            vectors = new VectorPrinter(method, species, scalars);
            scalars.print(line.invariantFor(stage.inputs()));
            stage.operations().forEach(let -> definitions.put(let.target(), let));
        }

        void write() {
            if (form == CpuForm.VECTOR_ROWS) {
                overlapping();
            } else {
                carrying();
            }
            type.add(method);
        }

        private void overlapping() {
            method.line("int last = row.count - LANES;");
            method.block("for (int i = 0; ; i = last)", () -> {
                body();
                method.line("if (i == last) break;");
            });
            vectors.forget();
            inHand.clear();
            String aligned = "CacheLines.toNextVector(" + method.start("row.results", 0) + ", "
                    + line.results().get(0).type().bytes() + ", LANES)";
            method.block("for (int i = " + aligned + "; i < last; i += LANES)", this::body);
        }

        private void carrying() {
            Map<Expr, Expr> carried = interleaved ? Carries.of(stage, line, lines) : new HashMap<>();
            Set<Expr> used = new HashSet<>();
            outputs().forEach(value -> use(value, carried, used));
            carried.keySet().retainAll(used);
            carried.keySet().forEach(value -> need(value, "0"));
            carried.keySet().forEach(vectors::separate);
            inHand.retainAll(carried.keySet());
            method.block("for (int i = 0, count = row.count; i < count; i += LANES)", () -> {
                carried.values().forEach(ahead -> need(ahead, "i"));
                body();
                carried.forEach(vectors::assign);
            });
        }

        /** Collects the values that the loop needs for this one: what it is made of, or else what it takes over from. */
        private void use(Expr value, Map<Expr, Expr> carried, Set<Expr> used) {
            Expr ahead = carried.get(value);
            Stmt.Let let = definitions.get(value);
            if (used.add(value)) {
                (ahead != null ? List.of(ahead) : let != null ? let.value().operands() : List.<Expr>of())
                        .forEach(source -> use(source, carried, used));
            }
        }

        private List<Expr> outputs() {
            return Stream.concat(stage.spills().keySet().stream(), stage.results().values().stream())
                    .toList();
        }

        private void body() {
            outputs().forEach(value -> need(value, "i"));
            stage.spills().forEach((value, slot) -> vectors.store(value, scratch(value, slot), place(value, "i")));
            stage.results()
                    .forEach((result, value) -> vectors.store(
                            value,
                            method.array("row.results", result, value.type()),
                            method.start("row.results", result) + " + i"));
        }

        private void need(Expr atom, String position) {
            if (!line.varies(atom) || !inHand.add(atom)) {
                return;
            }
            Stmt.Let let = definitions.get(atom);
            Integer slot = stage.loads().get(atom);
            if (let != null) {
                let.value().operands().forEach(operand -> need(operand, position));
                vectors.print(let);
            } else if (slot != null) {
                vectors.load(atom, scratch(atom, slot), place(atom, position));
            } else if (atom instanceof Tap tap) {
                int number = lines.line(tap);
                // Fewer arrays leave more registers for the positions.
                int holder = form == CpuForm.VECTOR_ROWS ? number : lines.firstOf(tap.array());
                vectors.load(
                        tap,
                        method.array("row.lines", holder, tap.type()),
                        method.start("row.lines", number) + " + " + position + " + " + TapLines.offset(tap)
                                + (interleaved ? " * LANES" : ""));
            } else {
                int last = forms.general().indices().size() - 1;
                vectors.count(atom, method.fetch("int", "first", "row.index[" + last + "]") + " + " + position);
            }
        }

        private String scratch(Expr value, int slot) {
            return running.containsKey(value)
                    ? method.array("row.results", running.get(value), value.type())
                    : Stage.scratch(method, species.held(value), slot);
        }

        private String place(Expr value, String position) {
            return running.containsKey(value)
                    ? method.start("row.results", running.get(value)) + " + " + position
                    : position;
        }
    }
}
